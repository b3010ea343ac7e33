// The steps between the pages of a long table.

import { button, el } from "./dom.js";
import { whole } from "./wording.js";

export const PAGE = 50;

/** Pages count from 1. A table of one page has no pager. */
export function pager(page, total, turn) {
  const last = Math.min(page * PAGE, total);
  return (
    total > PAGE &&
    el(
      "div.pager",
      button("Previous", () => turn(page - 1), { disabled: page === 1 }),
      el("span.hint", `${whole((page - 1) * PAGE + 1)} to ${whole(last)} of ${whole(total)}`),
      button("Next", () => turn(page + 1), { disabled: last === total }),
    )
  );
}
