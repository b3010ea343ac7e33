// Choosing or dropping a file, and sending it to the service.

import { Failure, askJson } from "./api.js";

const HEAD_BYTES = 4096;

/** Calls `take` with `{name, bytes}` for each file, also when the same one is chosen again. */
export function onFile(field, target, status, take) {
  async function read(file) {
    if (!file) return;
    const bytes = await file.arrayBuffer().catch(() => null);
    // A browser reports no change for the file that the field already names, even once edited.
    field.value = "";
    if (bytes) take({ name: file.name, bytes });
    else status.fail(`${file.name} cannot be opened. Choose a file that you may read.`);
  }
  field.addEventListener("change", () => read(field.files[0]));
  target.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    target.classList.add("over");
  });
  target.addEventListener("dragleave", () => target.classList.remove("over"));
  target.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    target.classList.remove("over");
    read(event.dataTransfer.files[0]);
  });
}

/** The service's answer for a file. */
export async function upload(route, { name, bytes }, query, { task, patience }) {
  const path = `${route}?${new URLSearchParams([["name", name], ...query])}`;
  try {
    return await askJson(path, { body: bytes, task, patience });
  } catch (error) {
    if (error.kind === "body_too_large") {
      // Smaller parts would not help a picture or a PDF, and its first bytes tell which it is.
      const head = await askJson(path, { body: bytes.slice(0, HEAD_BYTES), task }).catch((e) => e);
      if (head instanceof Failure && head.kind === "not_text") throw head;
    }
    throw error;
  }
}
