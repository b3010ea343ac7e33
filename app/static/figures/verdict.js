// One phrase's verdict in plain words, each word's part in it, and why.

import { el, warningList } from "../dom.js";
import { CONFIDENCE, VERDICTS, count, decimal, kindName, roundedToSum, signed, titled } from "../wording.js";
import { OF_LISTS } from "./ranked-lists.js";
import { meter } from "./scale.js";
import { company } from "./usage.js";

// Keeps slight evidence from filling the width.
const LEAST_REACH = 0.15;
const BY_WORDS = "so it is judged by its words alone.";
const DOUBTS = new Set(["phrase_not_english", "misspelt_idiom", "unknown_words", "no_content_word"]);
const SOURCES = new Map([
  ["idioms", "Dictionary of idioms"],
  ["wordnet", "WordNet"],
  ["wiktionary", "Wiktionary"],
]);

export function verdict(result) {
  const [name, meaning] = VERDICTS[result.label];
  const { pattern } = result.evidence;
  const doubt = result.warnings.find(({ code }) => DOUBTS.has(code));
  const counted = result.frequency
    ? `${count(result.frequency, "occurrence")} in ${count(result.documents, "document")}`
    : "Not in the corpus";
  const lacking = result.frequency == null ? "No dictionary" : "Neither a dictionary nor the corpus";
  const facts = [pattern !== "other" && titled(pattern), result.frequency != null && counted];
  return el(
    "section.card.verdict",
    { "aria-label": "Verdict" },
    el(
      "div.stack",
      el(
        "div",
        el("h2.phrase", result.phrase),
        el("p.hint", facts.filter(Boolean).join(" · ")),
      ),
      el(
        "div",
        el("p.answer", el("strong", { class: result.label }, `${name}.`), ` ${meaning}`),
        result.label === "unknown" && el("p", doubt?.message ?? `A ${result.frequency == null ? "" : "larger "}corpus may settle it.`),
        result.score != null &&
          el(
            "p",
            el("strong", `${titled(result.confidence)} confidence.`),
            ` ${result.frequency || result.entries.length ? CONFIDENCE[result.confidence] : `${lacking} has it, ${BY_WORDS}`}`,
          ),
      ),
      result.entries.map((entry) => meanings(entry, result.phrase)),
      words(result.words),
      company(result),
      warningList(result.warnings.filter((w) => w !== doubt && !OF_LISTS.has(w.code))),
    ),
    contributions(result),
  );
}

function meanings(entry, asked) {
  const { phrase, source, kind, labels, meanings: senses, plain, part_of_speech } = entry;
  const plainly = part_of_speech ? `Plainly (${part_of_speech}): ` : "Plainly: ";
  const samples = (of) =>
    entry.examples.filter(({ meaning }) => meaning === of).map(({ text }) => el("p.instance", text));
  const sense = (text) => el("li", text, samples(text));
  return el(
    "div.definition",
    el(
      "p.hint",
      [SOURCES.get(source) ?? source, part_of_speech, kindName(kind), ...labels]
        .filter(Boolean)
        .join(" · "),
      phrase.toLowerCase() !== asked.toLowerCase() && ` · as “${phrase}”`,
    ),
    el(senses.length > 1 ? "ol" : "ul", senses.map(sense)),
    samples(null).length > 0 && [el("p.hint", "Meant literally:"), samples(null)],
    plain.length > 0 && el("p", el("span.hint", plainly), el("strong", plain.join("; "))),
  );
}

function words(list) {
  const row = ({ word, literalness }) =>
    el(
      "li",
      el("span.phrase", word),
      literalness == null ? el("span.hint", "not rated") : meter(literalness),
    );
  return (
    list.some(({ literalness }) => literalness != null) &&
    el("div", el("h3", "How literal is each word?"), el("ul.words", list.map(row)))
  );
}

function contributions({ score, evidence }) {
  if (!evidence.contributions.length) return null;
  const parts = evidence.contributions.toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value));
  const reach = Math.max(LEAST_REACH, Math.abs(parts[0].value));
  // Each rounded alone, the printed figures would not add up to the printed score.
  const rounded = (value) => Number(decimal(value).replace("−", "-"));
  const printed = roundedToSum(
    parts.map(({ value }) => value),
    rounded(score) - rounded(evidence.baseline),
  );
  const bar = (value) =>
    el("span.push", {
      class: value < 0 ? "idiomatic" : "literal",
      "--size": Math.abs(value) / reach,
    });
  const row = ({ name, description, value }, at) =>
    el(
      "li",
      el("span", el("strong", titled(name)), el("span.hint", description)),
      el("span.balance", { "aria-hidden": "true" }, bar(value)),
      el("span.value", signed(printed[at])),
    );
  const total = (name, value, middle) =>
    el("li.total", el("span", name), middle, el("span.value", decimal(value)));
  const ends = el(
    "span.ends",
    { "aria-hidden": "true" },
    el("span.idiomatic", "← idiomatic"),
    el("span.literal", "literal →"),
  );
  return el(
    "div",
    el("h3", "Why this score"),
    el(
      "ul.why",
      total("Before any evidence", evidence.baseline, ends),
      parts.map(row),
      total("Score", score, el("span")),
    ),
  );
}
