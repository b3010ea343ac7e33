// A pasted text with its idioms marked.

import { go, link, phrasesLink, shareButton } from "../address.js";
import { askJson } from "../api.js";
import { el, fill, heading, marked, table } from "../dom.js";
import { meter } from "../figures/scale.js";
import { onSubmit, pasteLinesAsCommas, readForm, splitPhrases, writeForm } from "../forms.js";
import { viewParts } from "../status.js";
import { IN_GENERAL, count, decimal, whole } from "../wording.js";

const SAMPLE =
  "My uncle wanted to sell his red car, but the sale was held up by red tape. " +
  "By the time the papers came, the old engine had kicked the bucket.\n\n" +
  "These days he is a couch potato who reads a book at the wooden table only once in a blue moon.";

const { form, output, status } = viewParts("text");
const { text, sample, allow, deny } = form.elements;
[allow, deny].forEach(pasteLinesAsCommas);

onSubmit(form, () => {
  go(link("text", readForm(form)));
  if (!text.value.trim()) status.rest("Paste a text into the box first, or try the sample.");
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
  const body = {
    text: parameters.get("text"),
    threshold: form.elements.threshold.value ? form.elements.threshold.valueAsNumber : undefined,
    allow: splitPhrases(allow.value),
    deny: splitPhrases(deny.value),
  };
  if (!body.text) {
    status.rest();
    fill(output);
    return;
  }
  status.run({
    message: "Reading the text…",
    load: (task) => askJson("annotate", { body, task }),
    render: ({ spans }) => render(body.text, spans),
    failed: () => fill(output),
  });
}

function render(source, spans) {
  const title = spans.length ? `${count(spans.length, "phrase")} marked` : "No idioms found";
  const mark = (words, { phrase, score }) =>
    el(
      "a",
      { href: phrasesLink(phrase), title: `${phrase}: ${decimal(score)}` },
      el("mark", words),
    );
  const advice = spans.length
    ? `Choose a mark to see its evidence. ${IN_GENERAL} A marked phrase may be meant literally here.`
    : "To mark more, set “Mark scores below” under Options to a higher figure, such as 0.6.";
  fill(
    output,
    el(
      "section.card",
      heading(title, shareButton()),
      el(
        "div.reading",
        el("p.prose", marked(source, spans, mark)),
        spans.length > 0 && summary(spans),
      ),
      el("p.hint", advice),
    ),
  );
  return title;
}

function summary(spans) {
  const found = new Map();
  for (const { phrase, score } of spans)
    found.set(phrase, [score, (found.get(phrase)?.[1] ?? 0) + 1]);
  const rows = [...found].map(([phrase, [score, times]]) => [
    el("a.phrase", { href: phrasesLink(phrase) }, phrase),
    meter(score),
    whole(times),
  ]);
  return table("Marked phrases", [["Phrase"], ["Score"], ["Times", "number"]], rows);
}
