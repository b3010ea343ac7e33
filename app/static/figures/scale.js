// The scale from idiomatic (0) to literal (1), large and small.

import { concordanceLink } from "../address.js";
import { el } from "../dom.js";
import { VERDICTS, count, decimal } from "../wording.js";

/** The pin takes the verdict's colour, where there is a verdict. */
export function meter(value, label) {
  const pin = value != null && el("span.pin", { class: label, "--at": value });
  return el(
    "span.meter",
    el("span.track", { "aria-hidden": "true" }, pin),
    el("span.value", decimal(value)),
  );
}

export const badge = (label) => el("span.badge", { class: label }, VERDICTS[label][0]);

/** One use's literalness, where it was judged. */
export function useBadge(literalness) {
  if (literalness == null) return null;
  const label = literalness < 0.5 ? "idiomatic" : "literal";
  return el("span.badge", { class: label }, `${VERDICTS[label][0]} use · ${decimal(literalness)}`);
}

/** A row a phrase. The rows are radio buttons, so that arrow keys move between them. */
export function scale(results, chosen, choose) {
  function row(result, at) {
    const name = el("span.phrase", result.phrase);
    if (result.error)
      return el("div.row.refused", el("span.who", name), el("span.fault", result.error.message));
    const radio = el("input", {
      type: "radio",
      name: "show",
      checked: at === chosen,
      onchange: () => choose(at),
    });
    return el(
      "label.row",
      el("span.who", radio, name),
      meter(result.score, result.label),
      badge(result.label),
      result.score != null && el("span.hint.sure", `${result.confidence} confidence`),
      result.frequency > 0 &&
        el("a.hint.uses", { href: concordanceLink(result.phrase) }, count(result.frequency, "use")),
    );
  }
  const ends = el(
    "span.ends",
    el("span.idiomatic", "0 · Idiomatic"),
    el("span.literal", "Literal · 1"),
  );
  return el(
    "div.scale",
    { role: "radiogroup", "aria-label": "Phrase whose evidence is shown" },
    el("div.row.legend", { "aria-hidden": "true" }, ends),
    results.map(row),
  );
}
