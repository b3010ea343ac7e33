// Phrases side by side, and the evidence for the chosen one.
// The address holds `q` for each phrase, `show` for the chosen one, and `sub=word:substitute`.

import { amend, current, go, link, shareButton } from "../address.js";
import { askJson } from "../api.js";
import { el, fill, heading } from "../dom.js";
import { intervals } from "../figures/intervals.js";
import { metricsTable } from "../figures/metrics.js";
import { rankedLists } from "../figures/ranked-lists.js";
import { scale } from "../figures/scale.js";
import { usage } from "../figures/usage.js";
import { verdict } from "../figures/verdict.js";
import { joinPhrases, onSubmit, pasteLinesAsCommas, splitPhrases } from "../forms.js";
import { viewParts } from "../status.js";
import { IN_GENERAL, VERDICTS } from "../wording.js";

const MOST = 10;
// The numbers of pieces, between commas, that one listed phrase may have.
const RUNS = [3, 2];
const MOST_PIECES = MOST * RUNS[0];
const WEIGHING = "Weighing the evidence…";
const SUGGESTIONS = [
  ["Same word, different sense", ["red tape", "red carpet", "red car"]],
  ["Verbs and their objects", ["kick the bucket", "make a difference", "read a book"]],
  ["Compounds", ["couch potato", "black market", "climate change"]],
  ["Lioma and Hansen’s paper, to the letter", ["red tape", "red car"], "paper"],
];

const { form, output, status } = viewParts("phrases");
let lists;
let choosingPreset = false;

pasteLinesAsCommas(form.elements.q);

onSubmit(form, () => {
  const pieces = splitPhrases(form.elements.q.value);
  const compare = (phrases) => void go(comparing([...new Set(phrases)], current().parameters));
  if (pieces.length > 1 && pieces.length <= MOST_PIECES) {
    status.run({ message: WEIGHING, load: (task) => rejoined(pieces, task), render: compare });
  } else {
    compare(pieces);
  }
  if (!pieces.length) status.rest("Type a phrase of two to ten words, or pick an example below.");
});

/** A comma parts no phrase that a dictionary lists with one, such as "easy come, easy go". */
async function rejoined(pieces, task) {
  const run = (at, length) => pieces.slice(at, at + length).join(", ");
  const phrases = [...new Set(pieces.slice(1).flatMap((_, at) => RUNS.map((n) => run(at, n))))];
  const body = { phrases, metrics: [] };
  const { results } = await askJson("compositionality", { body, task });
  const commas = (text) => text.split(",").length;
  const isListed = ({ phrase, entries }) =>
    entries.some((e) => [e.phrase, ...e.variants].some((as) => commas(as) >= commas(phrase)));
  const listed = new Set(results.filter(isListed).map(({ phrase }) => phrase));
  const whole = [];
  for (let at = 0; at < pieces.length; ) {
    const length = RUNS.find((n) => listed.has(run(at, n))) ?? 1;
    whole.push(run(at, length));
    at += length;
  }
  return whole;
}

/** The address of these phrases, with the earlier substitutes for the words that they still have. */
function comparing(phrases, earlier, chosen) {
  const words = new Set(phrases.flatMap((p) => p.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []));
  const stays = ([word]) => word.split(/[^\p{L}\p{N}]/u).every((part) => words.has(part));
  return link("phrases", [
    ...phrases.map((phrase) => ["q", phrase]),
    ...[...substitutesOf(earlier)].filter(stays).map((pair) => ["sub", pair.join(":")]),
    ...earlier.getAll("preset").map((name) => ["preset", name]),
    ...(chosen ? [["show", chosen]] : []),
  ]);
}

export function showPhrases(parameters) {
  const phrases = parameters.getAll("q");
  lists?.stop();
  // The old results stay in sight while new ones load, but a click on them must change nothing.
  output.querySelectorAll(":scope > :not(.suggestions)").forEach((old) => (old.inert = true));
  form.elements.q.value = joinPhrases(phrases);
  if (!phrases.length) {
    status.rest();
    fill(output, suggestions());
  } else if (phrases.length > MOST) {
    status.fail(`Compare up to ${MOST} phrases here. For more, upload them under List.`);
    fill(output);
  } else {
    status.run({
      message: WEIGHING,
      load: (task) => Promise.all([score(parameters, task), methodsOf(presetOf(parameters), task)]),
      render: ([answer, methods]) => render(parameters, answer, methods),
      failed: () => fill(output),
    });
  }
}

function suggestions() {
  const suggestion = ([title, phrases, preset]) =>
    el(
      preset ? "a.card.of-corpus" : "a.card",
      { href: comparing(phrases, new URLSearchParams(preset && { preset })) },
      el("span.hint", title),
      phrases.map((p) => el("span.phrase", p)),
    );
  return [
    el("h2.quiet", "Or try a comparison"),
    el("div.suggestions", SUGGESTIONS.map(suggestion)),
  ];
}

const substitutesOf = (parameters) =>
  new Map(parameters.getAll("sub").map((pair) => pair.match(/^([^:]*):?(.*)$/s).slice(1)));

const presetOf = (parameters) => (parameters.get("preset") === "paper" ? "paper" : "phrase");

const explained = new Map();

/** The body of `GET /methods` for a preset, which never changes. */
async function methodsOf(preset, task) {
  if (!explained.has(preset)) {
    explained.set(preset, await askJson(`methods?preset=${preset}`, { task }));
  }
  return explained.get(preset);
}

function score(parameters, task) {
  const body = {
    phrases: parameters.getAll("q"),
    explain: true,
    preset: presetOf(parameters),
    substitutes: Object.fromEntries(substitutesOf(parameters)),
  };
  return askJson("compositionality", { body, task });
}

/** An empty substitute gives the choice back to the corpus. */
function withSubstitutes(parameters, changes) {
  const changed = new URLSearchParams(parameters);
  changed.delete("sub");
  for (const [word, substitute] of new Map([...substitutesOf(parameters), ...changes])) {
    if (substitute) changed.append("sub", `${word}:${substitute}`);
  }
  return changed;
}

function render(parameters, answer, methods) {
  const details = el("div.details");
  const raw = el("div");
  const named = answer.results.findIndex((r) => !r.error && r.phrase === parameters.get("show"));
  let chosen = named < 0 ? answer.results.findIndex((result) => !result.error) : named;

  const substitution = {
    load: (changes, task) => score(withSubstitutes(parameters, changes), task),
    accept(changes, newer) {
      parameters = withSubstitutes(parameters, changes);
      answer = newer;
      showRaw();
      amend("phrases", parameters);
      return answer.results[chosen];
    },
  };

  const preset = {
    name: presetOf(parameters),
    choose(name) {
      const changed = new URLSearchParams(parameters);
      if (name === "paper") changed.set("preset", name);
      else changed.delete("preset");
      choosingPreset = true;
      go(link("phrases", changed));
    },
  };

  /** A variant joins the comparison, which is at the top of the page. */
  function variantLink(variant) {
    function address() {
      const [phrases, shown] = [parameters.getAll("q"), answer.results[chosen].phrase];
      const others = phrases.filter((phrase) => phrase !== variant);
      return comparing([...(others.length < MOST ? others : [shown]), variant], parameters, variant);
    }
    function onclick({ currentTarget, ctrlKey, metaKey, shiftKey }) {
      currentTarget.href = address();
      if (ctrlKey || metaKey || shiftKey) return;
      document.querySelector("#phrases-title").focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    return { href: address(), onclick };
  }

  function showRaw() {
    fill(
      raw,
      metricsTable(answer.results[chosen], methods.metrics),
      el("p.hint", el("code", answer.signature)),
    );
  }

  function explain() {
    const result = answer.results[chosen];
    lists?.stop();
    const hasCorpus = result.frequency != null;
    lists = hasCorpus ? rankedLists(result, methods, substitution, preset) : null;
    fill(
      details,
      verdict(result),
      hasCorpus && [usage(result, variantLink), intervals(result), lists.node],
      el("details.card", el("summary", "Every metric, and the signature to cite"), raw),
    );
    showRaw();
  }

  function choose(at) {
    chosen = at;
    parameters.set("show", answer.results[at].phrase);
    amend("phrases", parameters);
    explain();
  }

  const several = answer.results.filter((result) => !result.error).length > 1;
  fill(
    output,
    el(
      "section.card",
      heading("From idiomatic to literal", shareButton()),
      scale(answer.results, chosen, choose),
      el("p.hint", several && "Choose a phrase to see its evidence. ", IN_GENERAL),
    ),
    details,
  );
  if (chosen >= 0) explain();
  if (choosingPreset) details.querySelector("[name=preset]")?.focus();
  choosingPreset = false;
  return answer.results
    .map((r) => `${r.phrase}: ${r.error?.message ?? VERDICTS[r.label][0]}`)
    .join(". ");
}
