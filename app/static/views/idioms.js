// The corpus's idioms or terms, filtered and in pages. The fields take their names from `GET /idioms`.

import { concordanceLink, go, link, phrasesLink, shareButton } from "../address.js";
import { askJson, methods } from "../api.js";
import { button, el, fill, heading, marked, table } from "../dom.js";
import { downloads } from "../downloads.js";
import { badge, meter } from "../figures/scale.js";
import {
  onSubmit,
  pasteLinesAsCommas,
  readForm,
  splitPhrases,
  submitOnChoice,
  writeForm,
} from "../forms.js";
import { PAGE, pageOf, pager } from "../pager.js";
import { viewParts } from "../status.js";
import { IN_GENERAL, count, decimal, titled, whole } from "../wording.js";

const COLUMNS = [["Phrase"], ["Score"], ["Verdict", "wide"], ["Uses", "number"], ["Example", "wide example"]];
const ORDERS = new Map([
  ["lin", "Those that pass Lin’s rule most clearly come first. "],
  ["terms", "The most characteristic come first. A low score marks a metaphor. "],
]);
// Of an example, so many characters are shown on each side of the phrase.
const REACH = 50;
const NAMED = 5;

const { form, output, status } = viewParts("idioms");
const { pattern, method, literal, unlisted, dictionaries: ignoring } = form.elements;
pasteLinesAsCommas(form.elements.exclude);

// Most terms are literal, and most lists of idioms should have none that is.
method.addEventListener("change", () => (literal.checked = method.value === "terms"));
// Only the dictionaries can tell which phrases they lack.
unlisted.addEventListener("change", () => (ignoring.checked &&= !unlisted.checked));
ignoring.addEventListener("change", () => (unlisted.checked &&= !ignoring.checked));
submitOnChoice(form);
onSubmit(form, () => go(link("idioms", readForm(form))));

export function showIdioms(parameters) {
  const page = pageOf(parameters);
  writeForm(form, parameters);
  status.run({
    message: "Fetching the list…",
    async load(task) {
      if (pattern.length === 1) {
        const { patterns } = await methods(task);
        fill(
          pattern,
          pattern.options[0],
          patterns.map((name) => el("option", { value: name }, titled(name))),
        );
        pattern.value = parameters.get("pattern") ?? "";
      }
      return askJson(path(parameters, { offset: (page - 1) * PAGE, limit: PAGE }), { task });
    },
    render: (answer) => render(parameters, page, answer),
    failed: () => fill(output),
  });
}

function path(parameters, extras) {
  const query = new URLSearchParams({ literal: false, ...extras });
  for (const [name, value] of parameters) {
    if (name === "exclude") splitPhrases(value).forEach((term) => query.append(name, term));
    // A field called "contains" would hide the form's own method of that name.
    else if (name === "word") query.set("contains", value.trim());
    else if (form.elements.namedItem(name)) query.set(name, value.trim());
  }
  return `idioms?${query}`;
}

function render(parameters, page, { total, cut_off: cutOff, results }) {
  const turn = (to) => go(link("idioms", { ...Object.fromEntries(parameters), page: to }));
  const withLiteral = parameters.has("literal");
  const noun = parameters.get("method") === "terms" ? "term" : withLiteral ? "phrase" : "idiom";
  if (!results.length) {
    const [advice, remedy] = total
      ? ["The list ends before this page.", button("Go to the first page", () => turn(1))]
      : [
          `No ${noun} passes these filters. Loosen them: try fewer occurrences, or another word.`,
          String(parameters) !== "" && button("Clear the filters", () => go(link("idioms"))),
        ];
    fill(output, el("p.notice", el("span", advice), remedy));
    return advice;
  }
  const saver = downloads(withoutRule);
  const download = (label, kind, name) =>
    saver.button(label, path(parameters, { output: kind }), name);
  const turned = output.querySelector(".pager")?.contains(document.activeElement);
  const title = count(total, noun);
  const list = table("Idioms", COLUMNS, results.map((idiom) => row(idiom, !parameters.has("dictionaries"))));
  fill(
    output,
    el(
      "section.card",
      heading(
        title,
        shareButton(),
        download("Download CSV", "csv", `${noun}s.csv`),
        download("Synonyms file", "synonyms", "synonyms.txt"),
      ),
      el(
        "p.hint",
        ORDERS.get(parameters.get("method")) ?? "The most idiomatic come first. ",
        cutOff < 1 && `The list is cut off at a score of ${decimal(cutOff)}. `,
        !withLiteral && "Literal phrases are left out.",
      ),
      saver.node,
      list,
      pager(page, total, turn),
      el(
        "p.hint",
        `${IN_GENERAL} The synonyms file gives each of these phrases one token in Solr or Elasticsearch.`,
      ),
    ),
  );
  if (turned) list.querySelector("a").focus();
  return title;
}

/** A synonyms file names in its comments the rows that it has no rule for. */
function withoutRule(file) {
  const rows = [...file.matchAll(/^# No rule: (.*)$/gm)].map(([, named]) => named);
  const leftOut = file.match(/^# (Left out, .*)$/m)?.[1];
  const named = rows.slice(0, NAMED).join("; ");
  const more = rows.length > NAMED ? " Its last lines name others." : "";
  return [leftOut, named && `The file has no rule for ${named}.${more}`].filter(Boolean).join(" ");
}

/** Where the dictionaries were not `consulted`, no row has a source, though one may list it. */
const row = (idiom, consulted) => [
  [
    el("a.phrase", { href: phrasesLink(idiom.phrase) }, idiom.phrase),
    idiom.name && el("span.tag", "name"),
    el(
      "span.hint.under",
      [idiom.pattern, ...(idiom.sources.length || !consulted ? [] : ["in no dictionary"])].join(" · "),
    ),
  ],
  [meter(idiom.score, idiom.label), el("span.narrow", badge(idiom.label))],
  badge(idiom.label),
  [
    el("a", { href: concordanceLink(idiom.phrase) }, whole(idiom.frequency)),
    el("span.hint.under.wide", `in ${count(idiom.documents, "document")}`),
  ],
  idiom.example && quoted(idiom.example),
];

function quoted({ text, start, end }) {
  const points = Array.from(text);
  const from = start > REACH ? Math.min(points.indexOf(" ", start - REACH) + 1, start) : 0;
  const to = points.length - end > REACH ? Math.max(points.lastIndexOf(" ", end + REACH), end) : undefined;
  const span = { start: start - from, end: end - from };
  return [from > 0 && "… ", marked(points.slice(from, to).join(""), [span]), to && " …"];
}
