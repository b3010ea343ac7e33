// Between a form's fields and an address's parameters. An empty field means the default.

/** Commas separate phrases, except inside double quotes and in a number such as 1,000. */
export const splitPhrases = (text) =>
  [
    ...(text ?? "").matchAll(
      /\s*["“]([^"“”]*)["”]\s*(?=[,;\n]|$)|(?:\d,(?=\d{3}(?!\d))|[^,;\n])+/g,
    ),
  ]
    .map(([plain, quoted]) => (quoted ?? plain).trim())
    .filter(Boolean);

export const joinPhrases = (phrases) =>
  phrases
    .map((phrase) =>
      /[,;]/.test(phrase) && splitPhrases(phrase)[0] !== phrase ? `"${phrase}"` : phrase,
    )
    .join(", ");

export const readForm = (form) =>
  new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));

export function writeForm(form, parameters) {
  for (const field of form.querySelectorAll("input[name], select, textarea")) {
    const value = parameters.get(field.name) ?? "";
    if (field.type === "checkbox") field.checked = parameters.getAll(field.name).includes(field.value);
    else field.value = value;
    // A choice that came with a link must not act unseen.
    if (value) field.closest("details")?.setAttribute("open", "");
  }
}

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** A choice from a list, or a tick, needs no button. */
export function submitOnChoice(form, isReady = () => true) {
  form.addEventListener("change", ({ target }) => {
    if (target.matches("select, [type=checkbox]") && isReady()) form.requestSubmit();
  });
}

/** A one-line field would run a pasted column of phrases together. */
export function pasteLinesAsCommas(field) {
  field.addEventListener("paste", (event) => {
    const lines = event.clipboardData
      .getData("text")
      .trim()
      .split(/\s*[\r\n\t]\s*/);
    if (lines.length < 2) return;
    event.preventDefault();
    field.setRangeText(joinPhrases(lines), field.selectionStart, field.selectionEnd, "end");
  });
}
