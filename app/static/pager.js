// The steps between the pages of a long table.

import { button, el, fill } from "./dom.js";
import { whole } from "./wording.js";

export const PAGE = 50;

export const pageOf = (parameters) => Math.max(1, parseInt(parameters.get("page"), 10) || 1);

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

/** Items that are all at hand, a page at a time. `draw` makes one page's content. */
export function paged(items, draw) {
  const node = el("div");
  function turn(page) {
    const turned = node.hasChildNodes();
    fill(node, draw(items.slice((page - 1) * PAGE, page * PAGE)), pager(page, items.length, turn));
    if (turned) node.querySelector("a")?.focus();
  }
  turn(1);
  return node;
}
