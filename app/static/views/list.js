// An uploaded list, scored. The service reads the file and writes the CSV, as on the command line.

import { phrasesLink } from "../address.js";
import { Failure, askText } from "../api.js";
import { button, el, fill, heading, table } from "../dom.js";
import { badge, meter } from "../figures/scale.js";
import { readCsv, save, stem, writeCsv } from "../files.js";
import { onSubmit } from "../forms.js";
import { paged } from "../pager.js";
import { viewParts } from "../status.js";
import { keep, kept } from "../storage.js";
import { onFile, upload } from "../uploads.js";
import { IN_GENERAL, VERDICTS, count, titled, whole } from "../wording.js";

const COLUMNS = [
  ["Phrase"],
  ["Score"],
  ["Verdict"],
  ["Confidence", "wide"],
  ["Occurrences", "number wide of-corpus"],
];
const ERRORS = { no_word: "Holds no word", one_word: "Only one word", too_long: "Too long" };

const { form, output, status } = viewParts("list");
const { column, sheet, metrics } = form.elements;
const drop = form.querySelector(".drop");
let file;
let wouldBeLost = false;
// The column and the sheet with which `file` was last read.
let used = {};

/** A file cannot stand in a link, so this view takes no parameters, and the tab keeps its results. */
export function showList() {
  const scored = !file && !output.hasChildNodes() && kept("list");
  if (scored) render(scored);
}

addEventListener("beforeunload", (event) => {
  if (wouldBeLost || output.hasAttribute("aria-busy")) event.preventDefault();
});

onFile(drop.querySelector("input"), drop, status, (chosen) => {
  // What was set for one file must not pick from another.
  if (chosen.name !== file?.name)
    for (const field of [column, sheet]) if (field.value === used[field.name]) field.value = "";
  file = chosen;
  drop.querySelector(".chosen").textContent = `Chosen: ${file.name}`;
  form.requestSubmit();
});

onSubmit(form, () => {
  if (!file) return status.rest("Choose a file first.");
  const { name } = file;
  used = { column: column.value, sheet: sheet.value };
  // The scores on show stay until new ones take their place, as this file may be the wrong one.
  status.run({
    message: `Reading ${name}…`,
    stopped: "Stopped. Choose “Score the list” to start again.",
    async load(task) {
      const query = { column: column.value.trim(), sheet: sheet.value.trim(), rows: true };
      const list = await upload("phrases", file, Object.entries(query), { task });
      if (!list.phrases.length)
        throw new Failure("The file holds no phrases. Put one on each line.");
      return { name, list, csv: await score(list.phrases, task) };
    },
    render(scored) {
      wouldBeLost = !keep("list", scored);
      return render(scored);
    },
  });
});

function score(phrases, task) {
  const progress = el("progress", {
    max: phrases.length,
    value: 0,
    "aria-label": "Phrases scored",
  });
  const announce = () => task.say(`Scoring ${count(phrases.length, "phrase")}…`, progress);
  announce();
  return askText("compositionality?output=csv", {
    body: { phrases, preset: "phrase", metrics: metrics.value ? [metrics.value] : undefined },
    task,
    onPiece(piece) {
      // A wait for a busy service puts its own message in the bar's place.
      if (!progress.isConnected) announce();
      progress.value += piece.split("\n").length - 1;
    },
  });
}

function render({ name, list, csv }) {
  const [header, ...rows] = readCsv(csv);
  const results = rows.map((cells, at) => ({
    ...Object.fromEntries(header.map((field, place) => [field, cells[place]])),
    // The CSV's own cell may be guarded against formulas.
    phrase: list.phrases[at],
  }));
  const title = `${count(results.length, "row")} from ${name}`;
  const download = () => save(`${stem(name)}-scores.csv`, writeCsv(joined(list, header, rows)));
  fill(
    output,
    el(
      "section.card",
      heading(title, button("Download CSV", download, { class: "primary" })),
      el("p", `${tally(results)}. `, el("span.hint", origin(list))),
      paged(results, (some) => table("Scores", COLUMNS, some.map(row))),
      el("p.hint", IN_GENERAL),
    ),
  );
  return title;
}

/** The user's other columns, and then the service's. */
function joined(list, header, rows) {
  const others = (cells) => cells.filter((_, at) => at !== list.column - 1);
  const names = list.header.map((name, at) =>
    header.includes(name.toLowerCase()) ? `your ${name}` : name || `column ${at + 1}`,
  );
  return [
    [...others(names), ...header],
    ...rows.map((cells, at) => [...others(list.rows[at]), ...cells]),
  ];
}

function origin({ column: number, column_name: name, sheet: tab, header }) {
  if (!name && !tab && header.length === 1) return "";
  const where = `${name ? `the column “${name}”` : `column ${number}`}${tab ? ` of the sheet “${tab}”` : ""}`;
  const others = header.length > 1 ? " The download keeps your other columns." : "";
  return `The phrases were read from ${where}.${others}`;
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
    frequency && whole(Number(frequency)),
  ];
}
