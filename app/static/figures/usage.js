// How the corpus uses a phrase: its sentences, its company, and its variants.

import { phrasesLink } from "../address.js";
import { card, el, marked } from "../dom.js";
import { count, whole } from "../wording.js";

const MOST = 10;

export function examples({ frequency, evidence }) {
  const quote = (example) =>
    el("li", el("blockquote", marked(example.text, [example])), el("cite.hint", example.document));
  const none = frequency
    ? "This service does not quote its corpus."
    : "The corpus never uses this phrase. Check the spelling, or try a larger corpus.";
  return card("In the corpus", evidence.examples.length ? el("ul.examples", evidence.examples.map(quote)) : el("p.hint", none));
}

const chip = (text, number) => [text, " ", el("span.hint", whole(number))];

const group = (title, hint, items) =>
  items.length > 0 &&
  el("div", el("h3", title), el("p.hint", hint), el("ul.chips", items.slice(0, MOST).map((item) => el("li", item))));

export function neighbours({ phrase, evidence }) {
  const found = evidence.substitutes.filter((other) => other.count).sort((a, b) => b.count - a.count);
  const tried = `The corpus has ${whole(found.length)} of ${count(evidence.substitutes.length, "variant")} tried.`;
  const groups = [
    group(
      "The company it keeps",
      "Words that are commoner around the phrase than around its words alone.",
      evidence.context_words.map(({ word, count }) => el("span.chip", chip(word, count))),
    ),
    group(
      "With a similar word in place",
      `${tried} Idioms tend to resist such changes.`,
      found.map((other) => el("a.chip", { href: phrasesLink(phrase, other.phrase) }, chip(other.phrase, other.count))),
    ),
    group(
      "Forms counted",
      "Inflections count as the same phrase.",
      evidence.forms.map(({ form, count }) => el("span.chip", chip(form, count))),
    ),
  ];
  return groups.some(Boolean) && el("section.card.stack", { "aria-label": "Related words" }, groups);
}
