// A pasted text or an uploaded file, with its idioms marked and explained.
// A link cannot hold a file, so the address has only its name, as `file`.

import { current, go, link, shareButton } from "../address.js";
import { askJson } from "../api.js";
import { button, el, fill, heading, warningList } from "../dom.js";
import { markedLines, markedText } from "../figures/marks.js";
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
const FIELDS = ["text", "phrase", "kind", "label", "literalness", "meaning", "plain", "source"];

const { form, output, status } = viewParts("text");
const { text, sample, allow, deny, threshold, literal } = form.elements;
const kinds = [...form.elements.kinds];
let file;

[allow, deny].forEach(pasteLinesAsCommas);

function ask(source) {
  const parameters = readForm(form);
  if (kinds.every((box) => box.checked)) parameters.delete("kinds");
  if (source) {
    parameters.delete("text");
    parameters.set("file", source);
  }
  go(link("text", parameters));
  if (!parameters.has("text") && !source)
    status.rest("Paste a text into the box first, upload a file, or try the sample.");
}

const again = () => ask(!text.value.trim() && current().parameters.get("file"));

onSubmit(form, again);

form.addEventListener("change", ({ target }) => {
  if (target.type !== "checkbox") return;
  if (!kinds.some((box) => box.checked)) {
    target.checked = true;
    status.rest("Keep at least one kind.");
  } else if (output.hasChildNodes()) again();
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
  writeForm(form, parameters);
  if (!kinds.some((box) => box.checked)) kinds.forEach((box) => (box.checked = true));
  const choices = {
    threshold: threshold.value ? threshold.valueAsNumber : undefined,
    allow: splitPhrases(allow.value),
    deny: splitPhrases(deny.value),
    kinds: kinds.some((box) => !box.checked) ? parameters.getAll("kinds") : undefined,
    literal: literal.checked,
  };
  const [pasted, name] = [parameters.get("text"), parameters.get("file")];
  if (!pasted && (!name || name !== file?.name)) {
    status.rest(name && `A link or a reload does not keep a file. Upload ${name} again.`);
    fill(output);
    return;
  }
  const query = Object.entries(choices).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => [key, each]),
  );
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
        : upload("annotate/file", file, query, { form, task, patience: PATIENCE }),
    render: (answer) => render(answer, choices, pasted, pasted ? null : name),
    failed: () => fill(output),
  });
}

function render({ spans, warnings, source }, choices, pasted, name) {
  const plain = spans.filter(({ label }) => label === "literal").length;
  const found = spans.length - plain;
  const title =
    (found ? `${count(found, "phrase")} marked` : "No idioms found") +
    (name ? ` in ${name}` : "") +
    (plain ? `, and ${count(plain, "literal use")}` : "");
  const points = name && Array.from(source);
  const fields = [...(name ? ["line", "column", "key"] : ["start", "end"]), ...FIELDS];
  const download = () =>
    save(
      `${name ? `${stem(name)}-` : ""}findings.csv`,
      writeCsv([fields, ...spans.map((span) => fields.map((field) => span[field]))]),
    );
  fill(
    output,
    el(
      "section.card",
      heading(title, !name && shareButton(), spans.length > 0 && button("Download CSV", download)),
      warningList(warnings),
      name ? paged(spans, (some) => markedLines(points, some)) : markedText(pasted, spans),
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
