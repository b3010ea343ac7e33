// What is on show lives in the address, as `#view?name=value`, so that it can be shared.
// A browser sends no fragment to a server, so a pasted text stays out of every log.

import { button, el } from "./dom.js";

// Mail and chat programs cut longer links.
const LONGEST = 8000;

export function link(view, parameters = {}) {
  const query = String(new URLSearchParams(parameters));
  return query ? `#${view}?${query}` : `#${view}`;
}

export const phrasesLink = (...phrases) =>
  link(
    "phrases",
    phrases.map((phrase) => ["q", phrase]),
  );

export const concordanceLink = (phrase) => link("concordance", { phrase });

export function current() {
  const [, view, query] = (history.state ?? location.hash).match(/^#?([^?]*)\??(.*)$/s);
  return { view, parameters: new URLSearchParams(query) };
}

/** Notes what is on show. What is too long for a link is kept in this tab's history alone. */
export function record(address, replace = false) {
  const { view, parameters } = current();
  const method = replace || address === link(view, parameters) ? "replaceState" : "pushState";
  const fits = address.length <= LONGEST;
  history[method](fits ? null : address, "", fits ? address : address.split("?")[0]);
}

/** Shows an address afresh, even if it is the present one. */
export function go(address) {
  record(address);
  dispatchEvent(new Event("asked"));
}

/** Notes a change that a view has already made in place. It is no step for the Back button. */
export function amend(view, parameters) {
  const address = link(view, parameters);
  if (current().view === view) record(address, true);
  dispatchEvent(new CustomEvent("amended", { detail: { view, address } }));
}

/** `content` gives what to copy, or nothing where `refusal` is to be said. */
export function copyButton(label, noun, content, refusal) {
  const note = el("span.hint", { role: "status" });
  async function copy() {
    const value = content();
    if (!value) {
      note.textContent = refusal;
      return;
    }
    try {
      await navigator.clipboard.writeText(value);
      note.textContent = `${noun} copied`;
      setTimeout(() => note.replaceChildren(), 4000);
    } catch {
      // Over plain HTTP, only localhost has a clipboard.
      const tag = value.includes("\n") ? "textarea" : "input";
      const field = el(tag, { readonly: true, "aria-label": `${noun} to copy` });
      field.value = value;
      note.replaceChildren(field);
      field.focus();
      field.select();
    }
  }
  return el("span.share", note, button(label, copy));
}

export const shareButton = () =>
  copyButton(
    "Copy link",
    "Link",
    () => !history.state && location.href,
    "This is too long for a link. Share a shorter part.",
  );
