// Every use of a phrase or a word. The fields take their names from `GET /concordance`.

import { go, link, phrasesLink, shareButton } from "../address.js";
import { askJson } from "../api.js";
import { button, el, fill, heading, warningList } from "../dom.js";
import { downloads } from "../downloads.js";
import { lines } from "../figures/lines.js";
import { profile } from "../figures/profile.js";
import { onSubmit, readForm, submitOnChoice, writeForm } from "../forms.js";
import { PAGE, pageOf, pager } from "../pager.js";
import { viewParts } from "../status.js";
import { count, whole } from "../wording.js";

const FIELDS = ["phrase", "sort", "reverse", "label", "sample", "seed", "literalness", "context"];
// In milliseconds. A sort by literalness judges hundreds of uses first.
const PATIENCE = 5 * 60_000;

const { form, output, status } = viewParts("concordance");
let shown = new URLSearchParams();

submitOnChoice(form, () => form.elements.phrase.value.trim());

onSubmit(form, () => {
  const asked = readForm(form);
  // A form belongs to its phrase.
  if (shown.has("form") && asked.get("phrase") === shown.get("phrase"))
    asked.set("form", shown.get("form"));
  go(link("concordance", asked));
  if (!asked.has("phrase")) status.rest("Type a phrase or a single word first.");
});

export function showConcordance(parameters) {
  shown = parameters;
  writeForm(form, parameters);
  if (!parameters.get("phrase")) {
    status.rest();
    fill(output);
    return;
  }
  const page = pageOf(parameters);
  const asked = path(parameters, { offset: (page - 1) * PAGE, limit: PAGE });
  status.run({
    message: "Gathering the uses…",
    stopped: "Stopped. Choose “Search” to start again.",
    load: (task) => askJson(asked, { task, patience: PATIENCE }),
    render: (answer) => render(parameters, page, answer),
    failed: () => fill(output),
  });
}

function path(parameters, extras) {
  const given = [...parameters].filter(([name]) => [...FIELDS, "form"].includes(name));
  return `concordance?${new URLSearchParams([...given, ...Object.entries(extras)])}`;
}

function render(parameters, page, answer) {
  const { phrase, frequency, total, results } = answer;
  if (!frequency) {
    const advice = `The corpus never uses “${phrase}”. Check the spelling, or try fewer words.`;
    fill(output, el("p.notice", advice));
    return advice;
  }
  function changed(changes) {
    const all = Object.entries({ ...Object.fromEntries(parameters), page: null, ...changes });
    return link(
      "concordance",
      all.filter(([, value]) => value != null),
    );
  }
  const turn = (to) => go(changed({ page: to }));
  const title =
    total === frequency ? count(total, "use") : `${whole(total)} of ${count(frequency, "use")}`;
  const saver = downloads();
  const turned = output.querySelector(".pager")?.contains(document.activeElement);
  const list = results.length
    ? lines(results, parameters.has("context"))
    : el(
        "p.notice",
        total
          ? [el("span", "The list ends before this page."), button("First page", () => turn(1))]
          : [
              el("span", "No use passes these filters."),
              button("Show all uses", () => go(link("concordance", { phrase }))),
            ],
      );
  fill(
    output,
    profile(answer, parameters.get("form"), (chosen) => changed({ form: chosen })),
    el(
      "section.card",
      { "aria-label": "Uses" },
      heading(
        title,
        /\S[\s-]+\S/.test(phrase) && el("a.score", { href: phrasesLink(phrase) }, "See its score"),
        shareButton(),
        total > 0 &&
          saver.button("Download CSV", path(parameters, { output: "csv" }), "concordance.csv", PATIENCE),
      ),
      saver.node,
      warningList(answer.warnings),
      list,
      results.length > 0 && pager(page, total, turn),
    ),
  );
  if (turned) {
    list.tabIndex = -1;
    list.focus();
  }
  return title;
}
