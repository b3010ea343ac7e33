// How the corpus uses a phrase: its sentences, its company, and its variants.

import { phrasesLink } from "../address.js";
import { card, el, marked } from "../dom.js";
import { count, whole } from "../wording.js";

const MOST = 10;

const chip = (text, number) => [text, " ", el("span.hint", whole(number))];

const group = (title, hint, chips) =>
  el(
    "div",
    el("h3", title),
    el("p.hint", hint),
    el(
      "ul.chips",
      chips.slice(0, MOST).map((item) => el("li", item)),
    ),
  );

export const company = ({ evidence: { context_words: words } }) =>
  words.length > 0 &&
  group(
    "The company it keeps",
    "Commoner around the phrase than around its words alone.",
    words.map(({ word, count }) => el("span.chip", chip(word, count))),
  );

export function usage(result) {
  const { examples } = result.evidence;
  const quote = (example) =>
    el("li", el("blockquote", marked(example.text, [example])), el("cite.hint", example.document));
  const none = result.frequency
    ? "This service does not quote its corpus."
    : "The corpus never uses this phrase. Check the spelling, or try a larger corpus.";
  return card(
    "In the corpus",
    examples.length ? el("ul.examples", examples.map(quote)) : el("p.hint", none),
    el("div.pair", forms(result), variants(result)),
  );
}

const forms = ({ evidence }) =>
  evidence.forms.length > 0 &&
  group(
    "Forms counted",
    "Inflections count as the same phrase.",
    evidence.forms.map(({ form, count }) => el("span.chip", chip(form, count))),
  );

function variants({ phrase, evidence: { substitutes } }) {
  if (!substitutes.length) return null;
  const found = substitutes.filter((other) => other.count).sort((a, b) => b.count - a.count);
  const share = `${found.length ? whole(found.length) : "none"} of ${count(substitutes.length, "variant")}`;
  return group(
    "With a similar word in place",
    `The corpus has ${share} tried. Idioms tend to resist such changes.`,
    found.map((other) =>
      el("a.chip", { href: phrasesLink(phrase, other.phrase) }, chip(other.phrase, other.count)),
    ),
  );
}
