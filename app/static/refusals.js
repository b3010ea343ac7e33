// The service's refusals in the page's terms: its controls, and no flag, command or parameter.

const ASK = "Ask whoever runs the service.";
const BY_KIND = {
  examples_withheld: "This service does not quote its corpus, so it lists no uses.",
  no_corpus: `This service has no corpus. ${ASK}`,
  no_use_model: `This service is set not to judge how literal a use is. ${ASK}`,
  resource_unavailable: `The service cannot load one of its models. ${ASK}`,
  index_damaged: `The service’s copy of the corpus is damaged. ${ASK}`,
  internal_error: "The service failed. Tell whoever runs it if this lasts.",
  other_language:
    "This does not seem to be English, and only English is read. " +
    "If it is, choose English as “Language” under Options.",
};
// These open with the limit, and go on to a remedy for programs.
const REMEDIES = {
  too_many_uses: "Put that number or less in “Random sample of”, or judge no uses.",
  too_many_lines: "Put that number or less in “Random sample of”.",
};
// A field called "contains" would hide the form's own method of that name.
const FIELDS = { contains: "word" };

/** What the form calls a parameter. A field that is folded away is brought into view. */
function control(form, name) {
  const field = [...(form?.elements ?? [])].find((each) => each.name === (FIELDS[name] ?? name));
  if (!field) return null;
  const folded = field.closest("details");
  if (folded) folded.open = true;
  const label = field.ariaLabel ?? field.labels[0]?.textContent;
  const own = field.matches("select") ? field.labels[0].firstChild.textContent : label;
  const group = field.closest("[role=group]")?.ariaLabel;
  return `“${(group ?? own).trim()}”${folded ? ` under ${folded.firstElementChild.textContent}` : ""}`;
}

function fault({ loc: [, name, item], msg }, form) {
  const named = control(form, name);
  if (!named) return "The link asks for something that this page cannot show. Start afresh.";
  return `${item === undefined ? "" : "Each entry of "}${named} ${msg}.`;
}

export function inPageWords({ code, kind, message, detail }, form) {
  if (code === "invalid_request" && detail?.[0]?.loc.length > 1)
    return [...new Set(detail.map((each) => fault(each, form)))].join(" ");
  if (kind === "other_language") control(form, "language");
  if (kind in REMEDIES) return `${message.split(". ")[0]}. ${REMEDIES[kind]}`;
  const format = () => control(form, "format");
  return (
    BY_KIND[kind] ??
    message
      .replace(/(?<= )--(column|sheet)\b/g, (flag, name) => control(form, name) ?? flag)
      .replace(/name another format\.$/, () => `choose another ${format()}.`)
      .replace(/Give `text` as its format\.$/, () => `Choose plain text as ${format()}.`)
  );
}
