// An uploaded list, scored. The service reads the file and writes the CSV, as on the command line.

import { phrasesLink } from "../address.js";
import { Failure, askJson, askText } from "../api.js";
import { button, el, fill, heading, table } from "../dom.js";
import { badge, meter } from "../figures/scale.js";
import { readCsv, save } from "../files.js";
import { onSubmit } from "../forms.js";
import { PAGE, pager } from "../pager.js";
import { viewParts } from "../status.js";
import { IN_GENERAL, VERDICTS, count, titled, whole } from "../wording.js";

const COLUMNS = [
  ["Phrase"],
  ["Score"],
  ["Verdict"],
  ["Confidence", "wide"],
  ["Occurrences", "number wide"],
];
const ERRORS = { no_word: "Holds no word", one_word: "Only one word", too_long: "Too long" };

const { form, output, status } = viewParts("list");
const { file, column, sheet, metrics } = form.elements;
const drop = form.querySelector(".drop");

/** A file cannot stand in a link, so this view takes no parameters. */
export function showList() {}

file.addEventListener("change", () => file.files.length && form.requestSubmit());
drop.addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
drop.addEventListener("dragleave", () => drop.classList.remove("over"));
drop.addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  if (!event.dataTransfer.files.length) return;
  file.files = event.dataTransfer.files;
  form.requestSubmit();
});

onSubmit(form, () => {
  const [chosen] = file.files;
  fill(output);
  status.run({
    message: "Reading the file…",
    async load(task) {
      const phrases = await read(chosen, task);
      return [phrases, await score(phrases, task)];
    },
    render: ([phrases, csv]) => render(chosen.name, phrases, csv),
  });
});

async function read(chosen, task) {
  const body = await chosen.arrayBuffer().catch(() => {
    // Else choosing the same file again would be no change.
    file.value = "";
    throw new Failure("The file cannot be opened, or has changed since. Choose it again.");
  });
  const query = new URLSearchParams({
    name: chosen.name,
    column: column.value.trim(),
    sheet: sheet.value.trim(),
  });
  const { phrases } = await askJson(`phrases?${query}`, { body, task }).catch((error) => {
    // The reader's advice names the command line's flags, which are fields here.
    error.message = error.message.replace(/--(column|sheet)\b/g, (_, name) => {
      form.querySelector("details").open = true;
      return `“${titled(name)}” under Options`;
    });
    throw error;
  });
  if (!phrases.length) throw new Failure("The file holds no phrases. Put one on each line.");
  return phrases;
}

function score(phrases, task) {
  const progress = el("progress", {
    max: phrases.length,
    value: 0,
    "aria-label": "Phrases scored",
  });
  const stop = button("Stop", () =>
    status.rest("Stopped. Choose “Score the list” to start again."),
  );
  const announce = () => task.say(`Scoring ${count(phrases.length, "phrase")}…`, progress, stop);
  announce();
  return askText("compositionality?output=csv", {
    body: { phrases, metrics: metrics.value ? [metrics.value] : undefined },
    task,
    onPiece(piece) {
      // A wait for a busy service puts its own message in the bar's place.
      if (!progress.isConnected) announce();
      progress.value += piece.split("\n").length - 1;
    },
  });
}

function render(name, phrases, csv) {
  // The CSV's own cell may be guarded against formulas.
  const results = readCsv(csv).map((result, at) => ({ ...result, phrase: phrases[at] }));
  const pages = el("div");
  function turn(page) {
    const rows = results.slice((page - 1) * PAGE, page * PAGE).map(row);
    const turned = pages.hasChildNodes();
    fill(pages, table("Scores", COLUMNS, rows), pager(page, results.length, turn));
    if (turned) pages.querySelector("a")?.focus();
  }
  turn(1);
  const title = `${count(results.length, "row")} from ${name}`;
  const download = () => save(`${name.replace(/\.\w+$/, "")}-scores.csv`, csv);
  fill(
    output,
    el(
      "section.card",
      heading(title, button("Download CSV", download, { class: "primary" })),
      el("p", tally(results)),
      pages,
      el("p.hint", IN_GENERAL),
    ),
  );
  return title;
}

function tally(results) {
  const kinds = results.map(({ error, label }) => (error ? "Not scored" : VERDICTS[label][0]));
  return [...Object.values(VERDICTS).map(([name]) => name), "Not scored"]
    .filter((name) => kinds.includes(name))
    .map((name) => `${whole(kinds.filter((kind) => kind === name).length)} ${name.toLowerCase()}`)
    .join(", ");
}

function row({ phrase, score, label, confidence, frequency, error }) {
  if (error)
    return [
      el("span.phrase", phrase || "(blank)"),
      "",
      el("span.fault", ERRORS[error] ?? error),
      "",
      "",
    ];
  return [
    el("a.phrase", { href: phrasesLink(phrase) }, phrase),
    meter(score ? Number(score) : null, label),
    badge(label),
    titled(confidence),
    whole(Number(frequency)),
  ];
}
