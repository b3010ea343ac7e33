// The corpus's idioms, filtered and in pages. The fields take their names from `GET /idioms`.

import { go, link, phrasesLink, shareButton } from "../address.js";
import { askJson, askText, methods } from "../api.js";
import { button, el, fill, heading, table } from "../dom.js";
import { meter } from "../figures/scale.js";
import { save } from "../files.js";
import { onSubmit, pasteLinesAsCommas, readForm, splitPhrases, writeForm } from "../forms.js";
import { PAGE, pager } from "../pager.js";
import { Status, viewParts } from "../status.js";
import { IN_GENERAL, count, titled, whole } from "../wording.js";

const COLUMNS = [
  ["Phrase"],
  ["Score"],
  ["Pattern", "wide"],
  ["Occurrences", "number"],
  ["Documents", "number wide"],
  ["Other forms", "wide"],
];

const { form, output, status } = viewParts("idioms");
const { pattern } = form.elements;
pasteLinesAsCommas(form.elements.exclude);

onSubmit(form, () => go(link("idioms", readForm(form))));
form.addEventListener("change", ({ target }) => {
  if (target.matches("select, [type=checkbox]")) form.requestSubmit();
});

export function showIdioms(parameters) {
  const page = Math.max(1, parseInt(parameters.get("page"), 10) || 1);
  writeForm(form, parameters);
  status.run({
    message: "Fetching the idioms…",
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
  const query = new URLSearchParams(extras);
  for (const [name, value] of parameters) {
    if (name === "exclude") splitPhrases(value).forEach((term) => query.append(name, term));
    // A field called "contains" would hide the form's own method of that name.
    else if (name === "word") query.set("contains", value.trim());
    else if (form.elements.namedItem(name)) query.set(name, value.trim());
  }
  return `idioms?${query}`;
}

function render(parameters, page, { total, results }) {
  const turn = (to) => go(link("idioms", { ...Object.fromEntries(parameters), page: to }));
  if (!results.length) {
    const [advice, remedy] = total
      ? ["The list ends before this page.", button("Go to the first page", () => turn(1))]
      : [
          "No idiom passes these filters. Loosen them: try fewer occurrences, or another word.",
          String(parameters) !== "" && button("Clear the filters", () => go(link("idioms"))),
        ];
    fill(output, el("p.notice", el("span", advice), remedy));
    return advice;
  }
  const saving = el("div.status");
  const saver = new Status(saving);
  const download = (label, kind, name) =>
    button(label, () =>
      saver.run({
        message: "Making the file…",
        load: (task) => askText(path(parameters, { output: kind }), { task }),
        render: (text) => save(name, text),
      }),
    );
  const turned = output.querySelector(".pager")?.contains(document.activeElement);
  const title = count(total, "idiom");
  const list = table("Idioms", COLUMNS, results.map(row));
  fill(
    output,
    el(
      "section.card",
      heading(
        title,
        shareButton(),
        download("Download CSV", "csv", "idioms.csv"),
        download("Synonyms file", "synonyms", "synonyms.txt"),
      ),
      saving,
      list,
      pager(page, total, turn),
      el(
        "p.hint",
        `${IN_GENERAL} The synonyms file keeps these phrases whole in Solr or Elasticsearch.`,
      ),
    ),
  );
  if (turned) list.querySelector("a").focus();
  return title;
}

const row = (idiom) => [
  [
    el("a.phrase", { href: phrasesLink(idiom.phrase) }, idiom.phrase),
    idiom.name && el("span.tag", "name"),
  ],
  meter(idiom.score),
  idiom.pattern,
  whole(idiom.frequency),
  whole(idiom.documents),
  el(
    "span.hint",
    idiom.forms
      .filter((spelling) => spelling !== idiom.phrase)
      .slice(0, 2)
      .join(", "),
  ),
];
