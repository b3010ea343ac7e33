// Concordance lines: each use in the middle, between the words on its two sides.

import { el } from "../dom.js";
import { useBadge } from "./scale.js";

/** Wide contexts are passages to read, and are not aligned. */
export function lines(uses, wide) {
  const line = ({ left, text, right, document, literalness, label }) =>
    el(
      "li",
      el(
        "p",
        el("span.left", el("bdi", left)),
        el("mark", { class: label }, text),
        el("span.right", el("bdi", right)),
      ),
      el("div.origin", useBadge(literalness), el("cite.hint", document)),
    );
  return el("ul.concordance", { class: !wide && "aligned" }, uses.map(line));
}
