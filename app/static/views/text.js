// A pasted text or an uploaded file, with its idioms marked and explained.
// A link cannot hold a file, so the address has only its name, as `file`.

import { copyButton, current, go, link, shareButton } from "../address.js";
import { askJson } from "../api.js";
import { button, el, fill, heading, warningList } from "../dom.js";
import { Edits } from "../edits.js";
import { isShownAsLiteral, lineName, markedLines, markedText, passageOf } from "../figures/marks.js";
import { save, stem, writeCsv } from "../files.js";
import { onSubmit, pasteLinesAsCommas, readForm, splitPhrases, writeForm } from "../forms.js";
import { paged } from "../pager.js";
import { viewParts } from "../status.js";
import { onFile, upload } from "../uploads.js";
import { count } from "../wording.js";

const SAMPLE =
  "My uncle wanted to sell his red car, but the sale was held up by red tape. " +
  "By the time the papers came, the old engine had kicked the bucket.\n\n" +
  "He had hoped that selling it would be a piece of cake. " +
  "So we made him some tea, and he ate a piece of cake at the wooden table.\n\n" +
  "These days he is a couch potato who goes out only once in a blue moon.";
const NO_GUARANTEE = "Unmarked text is no guarantee: it may hold an idiom that was not recognised.";
// In milliseconds. Judging a long text takes minutes on a busy machine.
const PATIENCE = 15 * 60_000;
const SHORT = 2000;
// In pixels: enough for a result's heading and its first lines.
const ROOM = 200;
const FIELDS = ["text", "phrase", "kind", "label", "literalness", "meaning", "plain", "source"];
const LATER = ["replaced", "replacement", "other_meanings"];

const { form, output, status } = viewParts("text");
const { text, sample, allow, deny, threshold, literal, language, format } = form.elements;
const kinds = [...form.elements.kinds];
let file;
let edits;
// A tick must not scroll the box that was ticked out of sight.
let staysInPlace = false;

[allow, deny].forEach(pasteLinesAsCommas);

function ask(source, { inPlace = false } = {}) {
  const parameters = readForm(form);
  if (kinds.every((box) => box.checked)) parameters.delete("kinds");
  if (source) {
    parameters.delete("text");
    parameters.set("file", source);
  }
  staysInPlace = inPlace;
  go(link("text", parameters));
  staysInPlace = false;
  if (!parameters.has("text") && !source)
    status.rest("Paste a text into the box first, upload a file, or try the sample.");
}

const fileOnShow = () => current().parameters.get("file");

// The button marks what is in the box. An option applies to whatever is on show.
onSubmit(form, () => {
  const isOption = document.activeElement?.matches("details *");
  ask((isOption || !text.value.trim()) && fileOnShow());
});

form.addEventListener("change", ({ target }) => {
  if (!target.matches("select, [type=checkbox]")) return;
  if (!kinds.some((box) => box.checked)) {
    target.checked = true;
    status.rest("Keep at least one kind.");
  } else if (fileOnShow() || current().parameters.has("text")) {
    ask(fileOnShow(), { inPlace: true });
  }
});

onFile(form.querySelector("[type=file]"), form, status, (chosen) => {
  file = chosen;
  ask(file.name);
});

sample.addEventListener("click", () => {
  form.querySelector(".primary").focus();
  text.value = SAMPLE;
  form.requestSubmit();
});

text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

export function showText(parameters) {
  const draft = text.value;
  writeForm(form, parameters);
  if (!parameters.has("text")) text.value = draft;
  if (!kinds.some((box) => box.checked)) kinds.forEach((box) => (box.checked = true));
  const choices = {
    threshold: threshold.value ? threshold.valueAsNumber : undefined,
    allow: splitPhrases(allow.value),
    deny: splitPhrases(deny.value),
    kinds: kinds.some((box) => !box.checked) ? parameters.getAll("kinds") : undefined,
    literal: literal.checked,
    language: language.value || undefined,
  };
  const [pasted, name] = [parameters.get("text"), parameters.get("file")];
  if (!pasted && (!name || name !== file?.name)) {
    status.rest(name && `A link or a reload does not keep a file. Upload ${name} again.`);
    fill(output);
    return;
  }
  const query = Object.entries({ ...choices, format: format.value || undefined }).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => [key, each]),
  );
  const reveal = staysInPlace ? () => {} : bringIntoView;
  status.run({
    message: pasted ? "Reading the text…" : `Reading ${name}…`,
    stopped: "Stopped. Choose “Mark idioms” to start again.",
    load: (task) =>
      pasted
        ? askJson("annotate", {
            body: { text: pasted, ...choices },
            task,
            patience: pasted.length > SHORT ? PATIENCE : undefined,
          })
        : upload("annotate/file", file, query, { task, patience: PATIENCE }),
    render(answer) {
      const title = render(answer, choices, pasted, pasted ? null : name);
      reveal();
      return title;
    },
    failed() {
      fill(output);
      requestAnimationFrame(reveal);
    },
  });
}

/** On a phone the form fills the screen. */
function bringIntoView() {
  const below = form.nextElementSibling;
  const isHidden = below.getBoundingClientRect().top > innerHeight - ROOM;
  if (isHidden) below.scrollIntoView();
}

const letters = (phrase) => phrase.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function render({ spans, warnings, source, format: readAs }, choices, pasted, name) {
  const allowed = new Set(choices.allow.map(letters));
  for (const span of spans) span.always = span.source === "allow" || allowed.has(letters(span.phrase));
  const plain = spans.filter(isShownAsLiteral).length;
  const found = spans.length - plain;
  const title =
    (found ? `${count(found, "phrase")} marked` : "No idioms found") +
    (name ? ` in ${name}` : "") +
    (plain ? `, and ${count(plain, "literal use")}` : "");
  const points = Array.from(name ? source : pasted);
  const fields = [...(name ? ["line", "column", "key"] : ["start", "end"]), ...FIELDS];
  const header = fields.map((field) => (field === "line" ? lineName(readAs) : field));
  const later = ({ replacement: edit, other_meanings: others }) => [
    edit && points.slice(edit.start, edit.end).join(""),
    edit?.text,
    others.join("|"),
  ];
  const cells = (span) => [...fields.map((field) => span[field]), passageOf(points, span), ...later(span)];
  const download = () =>
    save(
      `${name ? `${stem(name)}-` : ""}findings.csv`,
      writeCsv([[...header, "passage", ...LATER], ...spans.map(cells)]),
    );
  edits = new Edits(points, spans, edits);
  const copy = copyButton("Copy the mended text", "Text", () => edits.text());
  const offerCopy = () => (copy.hidden = !edits.spans.length);
  edits.addEventListener("change", offerCopy);
  offerCopy();
  fill(
    output,
    el(
      "section.card",
      heading(title, copy, !name && shareButton(), spans.length > 0 && button("Download CSV", download)),
      warningList(warnings),
      name ? paged(spans, (some) => markedLines(edits, some, readAs)) : markedText(edits, spans),
      el(
        "p.hint",
        spans.length
          ? "Literalness runs from 0 (idiomatic) to 1, for that one use. Choose a mark to see its evidence. "
          : advice(choices),
        NO_GUARANTEE,
      ),
    ),
  );
  return title;
}

/** Names only the choices that can still be widened. */
const advice = (choices) => [
  choices.threshold < 1 && "A higher figure in “Mark scores below” may mark more. ",
  choices.kinds && "Other kinds may mark more. ",
  choices.deny.length > 0 && "The phrases in “Never mark” were left out. ",
  !choices.literal && "“Show literal uses” also marks an idiom’s words where they are meant literally. ",
];
