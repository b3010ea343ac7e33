// Lioma and Hansen's ranked lists, with substitutes that can be changed in place.

import { button, card, el, fill, table } from "../dom.js";
import { Status } from "../status.js";
import { count, figure, whole } from "../wording.js";
import { curves, swatch } from "./curves.js";
import { SCALED, metricName, scaledMeter } from "./metrics.js";
import { terms } from "./terms.js";

const CANDIDATES = 4;
const PRESETS = new Map([
  ["phrase", "The phrase’s own contexts"],
  ["paper", "Its words’ contexts, as in Lioma and Hansen’s paper"],
]);
/** The warnings that this card shows, in the words of its own controls. */
export const OF_LISTS = new Map([
  ["substitute_not_in_corpus", (message) => `${message} Try another.`],
  [
    "equal_lists",
    () =>
      "The lists are identical, so they tell nothing here. " +
      "That happens when the contexts of a common word, such as “the”, fill them all. " +
      "Choose lists from the phrase’s own contexts.",
  ],
  [
    "lists_not_scaled",
    () => "These lists do not tell an idiom from a plain phrase, so their metrics are not scaled.",
  ],
]);
const WITHOUT_LISTS = new Map([
  ["no_perturbation", "No word has a near-synonym in the corpus. Type a substitute above to compare."],
  [
    "phrase_not_in_corpus",
    "The corpus does not hold this phrase, so it has no contexts to compare and no word to swap. " +
      "Lists from its words’ contexts need only the words.",
  ],
]);

/**
 * `substitution.load` scores again with some pairs of word and substitute, and
 * `substitution.accept` adopts that answer and returns this phrase's new result.
 * `preset.name` is the kind of lists on show, and `preset.choose` asks for another.
 */
export function rankedLists(result, methods, substitution, preset) {
  const byTerm = preset.name === "phrase";
  // Without a list of the phrase's own, no substitute could change anything.
  const swappable = result.evidence.ranked_lists.original.weights.length > 0;
  const figures = el("div.lists");
  const heads = el("div");
  const note = el("div.status");
  const status = new Status(note, figures);
  // Changes pile up until one is answered, so that a quick second does not undo the first.
  const pending = new Map();

  function change(word, substitute) {
    // What is typed in the other fields goes along, or it would look applied and not be.
    for (const [other, { typed }] of editors) if (typed() != null) pending.set(other, typed());
    const changes = new Map(pending.set(word, substitute));
    status.run({
      message: "Comparing the lists…",
      load: (task) => substitution.load(changes, task),
      render(answer) {
        pending.clear();
        show(substitution.accept(changes, answer), changes);
        return "The lists and metrics are updated.";
      },
      failed: () => pending.clear(),
    });
  }

  const choices = (of) =>
    new Map(of.evidence.ranked_lists.near_synonyms.map((choice) => [choice.word, choice]));
  const all = [...choices(result).values()];
  const content = all.filter(({ source }) => source !== "function_word");
  const editors = new Map(
    (content.length ? content : all).map(({ word }) => [word, editor(word, change)]),
  );

  function show(newer, changes) {
    for (const [word, choice] of choices(newer)) {
      // Another field may hold what is still being typed.
      if (!changes || changes.has(word)) editors.get(word)?.show(choice);
    }
    const { original, perturbations } = newer.evidence.ranked_lists;
    const { reason } = newer.metrics.cosrank;
    const cautions = newer.warnings
      .filter(({ code }) => OF_LISTS.has(code))
      .map(({ code, message }) => OF_LISTS.get(code)(message));
    fill(
      figures,
      cautions.length > 0 &&
        el(
          "ul.warnings",
          cautions.map((caution) => el("li", caution)),
        ),
      byTerm
        ? perturbations.length > 0 && terms(newer.evidence.ranked_lists)
        : curves([original, ...perturbations]),
      perturbations.length
        ? comparison(newer, perturbations, methods.metrics, byTerm)
        : el("p.notice", WITHOUT_LISTS.get(reason.code) ?? reason.message),
    );
    fill(heads, headTable(newer, [original, ...perturbations], byTerm));
  }

  show(result);
  const node = card(
    "Ranked lists: do its contexts change with a near-synonym?",
    el(
      "p",
      byTerm ? "The more terms the lists share" : "The closer the curves",
      ", the more literal the phrase is by this method, which may disagree with the score.",
      swappable && " Swap a word to see them change.",
    ),
    el("p.hint", methods.ranked_lists, ` The paper is ${methods.paper}.`),
    el(
      "label.inline",
      el("span.hint", "Lists from"),
      el(
        "select",
        { name: "preset", onchange: ({ target }) => preset.choose(target.value) },
        [...PRESETS].map(([value, name]) =>
          el("option", { value, selected: value === preset.name }, name),
        ),
      ),
    ),
    swappable &&
      el(
        "div.editors",
        [...editors.values()].map(({ form }) => form),
      ),
    note,
    figures,
    swappable && el("details", el("summary", "The head of each list"), heads),
  );
  return { node, stop: () => status.rest() };
}

function editor(word, change) {
  const field = el("input", {
    "aria-label": `Substitute for ${word}`,
    placeholder: "none",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const offers = el("div.chips");
  const submit = (event) => {
    event.preventDefault();
    change(word, field.value.trim());
  };
  const arrow = el("span.hint", { "aria-hidden": "true" }, "→");
  const form = el(
    "form",
    { onsubmit: submit },
    el("div.bar", el("span.phrase", word), arrow, field, el("button", "Swap")),
    offers,
  );

  let applied;
  const typed = () => (field.value.trim() === applied ? null : field.value.trim());

  function show({ substitute, source, candidates, votes }) {
    field.value = applied = substitute ?? "";
    const tally = new Map(Object.entries(votes));
    const offer = (candidate) =>
      button(
        [candidate, tally.has(candidate) && [" ", el("span.hint", whole(tally.get(candidate)))]],
        () => change(word, candidate),
        {
          class: "chip",
          title: `${count(tally.get(candidate) ?? 0, "document")} voted for this near-synonym`,
        },
      );
    const others = candidates
      .filter((other) => other !== substitute)
      .sort((a, b) => (tally.get(b) ?? 0) - (tally.get(a) ?? 0));
    if (offers.contains(document.activeElement)) form.querySelector("button").focus();
    fill(
      offers,
      others.slice(0, CANDIDATES).map(offer),
      source === "user" && button("Reset", () => change(word, ""), { class: "chip" }),
    );
  }
  return { form, show, typed };
}

/** A long phrase would make a tower of its column's heading, so its substitute stands for it. */
function listColumn(result, list, line, kind) {
  const substitute = result.perturbations.find(({ phrase }) => phrase === list.phrase)?.substitute;
  return [
    [line, substitute && result.tokens.length > 3 ? `… ${substitute} …` : list.phrase],
    kind,
  ];
}

function comparison(result, perturbations, metrics, byTerm) {
  const rows = metrics
    .filter(({ name }) => name in perturbations[0].metrics)
    .map((metric) => [
      el("span", { title: metric.summary }, metricName(metric)),
      ...(byTerm ? [scaledMeter(result.metrics[metric.name])] : []),
      el("strong", figure(result.metrics[metric.name].value)),
      ...perturbations.map((list) => figure(list.metrics[metric.name])),
    ]);
  const columns = [
    ["Metric"],
    ...(byTerm ? [["Scaled"]] : []),
    ["Mean", "number"],
    ...perturbations.map((list, at) => listColumn(result, list, !byTerm && swatch(at + 1), "number")),
  ];
  return el(
    "div",
    table("Ranked-list metrics", columns, rows),
    el("p.hint", byTerm && `${SCALED} Raw: `, "↑ higher is more literal · ↓ lower is more literal"),
  );
}

function headTable(result, lists, byTerm) {
  const entry = (item) =>
    item && [item.terms.slice(0, 3).join(", "), " ", el("span.hint", figure(item.weight))];
  const length = Math.max(...lists.map((list) => list.head.length));
  const rows = Array.from({ length }, (_, at) => [
    whole(at + 1),
    ...lists.map((list) => entry(list.head[at])),
  ]);
  return table(
    "The head of each list",
    [["Rank"], ...lists.map((list, at) => listColumn(result, list, !byTerm && swatch(at)))],
    rows,
  );
}
