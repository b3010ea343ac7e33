// Buttons that save one of the service's answers as a file.

import { askText } from "./api.js";
import { button, el } from "./dom.js";
import { save } from "./files.js";
import { Status } from "./status.js";

/** `node` is where the wait or a failure shows, or what `remark` has to say of a file's text. */
export function downloads(remark) {
  const node = el("div.status");
  const status = new Status(node);
  const run = (path, name, patience) =>
    status.run({
      message: "Making the file…",
      load: (task) => askText(path, { task, patience }),
      render(text) {
        save(name, text);
        status.rest(remark?.(text));
      },
    });
  return { node, button: (label, ...file) => button(label, () => run(...file)) };
}
