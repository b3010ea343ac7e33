// Shows the view that the address names. A view keeps its results while another is on show.

import { current, link, record } from "./address.js";
import { askJson } from "./api.js";
import { showConcordance } from "./views/concordance.js";
import { showIdioms } from "./views/idioms.js";
import { showList } from "./views/list.js";
import { showPhrases } from "./views/phrases.js";
import { showText } from "./views/text.js";
import { count, titled } from "./wording.js";

const VIEWS = new Map([
  ["phrases", showPhrases],
  ["text", showText],
  ["concordance", showConcordance],
  ["idioms", showIdioms],
  ["list", showList],
]);
const tab = (view) => document.querySelector(`nav a[href="#${view}"]`);
const needsWhatLacks = (view) => tab(view).matches(".no-corpus .of-corpus");
const shown = new Map();
let open;

function route({ afresh = false } = {}) {
  const { view: named, parameters } = current();
  const view = VIEWS.has(named) && !needsWhatLacks(named) ? named : "phrases";
  for (const name of VIEWS.keys()) {
    document.querySelector(`#${name}-view`).hidden = name !== view;
    tab(name).ariaCurrent = name === view ? "page" : null;
  }
  const subject = view === "phrases" ? parameters.getAll("q").join(", ") : titled(view);
  document.title = subject ? `${subject} · compositionality` : "compositionality";
  if (open && open !== view) {
    document.querySelector(`#${view}-title`).focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  open = view;
  const address = link(view, parameters);
  if (afresh || shown.get(view) !== address) VIEWS.get(view)(parameters);
  shown.set(view, address);
}

for (const view of VIEWS.keys()) {
  tab(view).addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    record(shown.get(view) ?? link(view));
    route();
  });
}

document.querySelector("#skip").addEventListener("click", (event) => {
  // Following the link would overwrite the address's fragment.
  event.preventDefault();
  document.querySelector("#main").focus();
});

addEventListener("popstate", () => route());
addEventListener("asked", () => route({ afresh: true }));
addEventListener("amended", ({ detail }) => shown.set(detail.view, detail.address));
route();

askJson("index").then(
  ({ code, tokens, documents }) => {
    const lacks = document.body.classList.toggle("no-corpus", code === "no_corpus");
    document.querySelector("#corpus").textContent = lacks
      ? "This service has no corpus. Scores rest on the dictionaries and the models."
      : `The evidence comes from a corpus of ${count(tokens, "word")} in ${count(documents, "document")}.`;
    if (lacks) route();
  },
  // The view reports a service that is down, as soon as it is asked for something.
  () => {},
);
