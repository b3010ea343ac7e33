// The context terms that the ranked lists share, and those that part them.

import { el } from "../dom.js";
import { figure } from "../wording.js";

const MOST = 8;

export function terms({ original, shared, phrase_only: own, perturbations_only: theirs }) {
  const groups = [
    ["Only around the phrase", own],
    ["Shared", shared],
    ["Only around its variants", theirs],
  ].map(([title, found]) => [title, found.slice(0, MOST)]);
  const weights = groups.flatMap(([, found]) => found.flatMap((t) => [t.phrase, t.perturbations]));
  if (!weights.length) return null;
  const bar = (weight, kind) =>
    weight > 0 && el("span", { class: kind, "--size": weight / Math.max(...weights) });
  function row({ term, phrase, perturbations }) {
    const description = `${figure(phrase)} for the phrase, ${figure(perturbations)} for its variants`;
    return el(
      "li",
      el("span", term),
      el(
        "span.weights",
        { role: "img", "aria-label": description, title: description },
        bar(phrase, "own"),
        bar(perturbations, "theirs"),
      ),
    );
  }
  return el(
    "figure.terms",
    el(
      "div",
      groups.map(([title, found]) =>
        el(
          "div",
          el("h4", title),
          found.length ? el("ul", { "aria-label": title }, found.map(row)) : el("p.hint", "None"),
        ),
      ),
    ),
    el(
      "figcaption.hint",
      "A bar is a term’s weight: ",
      el("span.weights.sample", el("span.own")),
      ` around “${original.phrase}”, and `,
      el("span.weights.sample", el("span.theirs")),
      " around its variants, on average.",
    ),
  );
}
