// Short lists of words with their counts.

import { el } from "../dom.js";
import { whole } from "../wording.js";

const MOST = 10;

export const chip = (text, number) => [text, " ", el("span.hint", whole(number))];

export const group = (title, hint, chips, level = "h3") =>
  el(
    "div",
    el(level, title),
    el("p.hint", hint),
    el(
      "ul.chips",
      chips.slice(0, MOST).map((item) => el("li", item)),
    ),
  );
