// How the corpus uses a phrase: its sentences, its company, and its variants.

import { concordanceLink } from "../address.js";
import { card, el, marked } from "../dom.js";
import { count, whole } from "../wording.js";
import { chip, group } from "./chips.js";
import { useBadge } from "./scale.js";

export const company = ({ evidence: { context_words: words } }) =>
  words.length > 0 &&
  group(
    "The company it keeps",
    "Commoner around the phrase than around its words alone.",
    words.map(({ word, count }) => el("span.chip", chip(word, count))),
  );

/** `variantLink` gives the attributes of the link to a variant. */
export function usage(result, variantLink) {
  const { examples } = result.evidence;
  const quote = (example) =>
    el(
      "li",
      el("blockquote", marked(example.text, [example])),
      el("div.origin", useBadge(example.literalness), el("cite.hint", example.document)),
    );
  const none = result.frequency
    ? "This service does not quote its corpus."
    : "The corpus never uses this phrase. A larger corpus may have it.";
  return card(
    "In the corpus",
    examples.length ? el("ul.examples", examples.map(quote)) : el("p.hint", none),
    examples.length > 0 &&
      el(
        "p",
        el(
          "a",
          { href: concordanceLink(result.phrase) },
          `See ${result.frequency > 1 ? `all ${whole(result.frequency)} uses` : "this use"} in the concordance`,
        ),
      ),
    el("div.pair", forms(result), variants(result, variantLink)),
  );
}

const forms = ({ evidence }) =>
  evidence.forms.length > 0 &&
  group(
    "Forms counted",
    "Inflections count as the same phrase.",
    evidence.forms.map(({ form, count }) => el("span.chip", chip(form, count))),
  );

function variants({ evidence: { substitutes, lin } }, variantLink) {
  if (!substitutes.length) return null;
  const found = substitutes.filter((other) => other.count).sort((a, b) => b.count - a.count);
  const share = `${found.length ? whole(found.length) : "none"} of the ${count(substitutes.length, "phrase")}`;
  return group(
    "With a similar word in place",
    [
      `The corpus has ${share} made with the nearest neighbours of its words. Idioms tend to resist such changes.`,
      lin?.substitutes.length > 0 &&
        " Lin’s table below tries other words, from the corpus’s thesaurus, and so may find others.",
    ],
    found.map((other) => el("a.chip", variantLink(other.phrase), chip(other.phrase, other.count))),
  );
}
