// What all of a phrase's uses have in common: their spread, their forms and their collocates.

import { concordanceLink } from "../address.js";
import { el } from "../dom.js";
import { count, decimal, whole } from "../wording.js";
import { chip, group } from "./chips.js";

const DOCUMENTS = 3;

/** `formLink` gives the address of the uses in one form, or of all for null. */
export function profile(answer, chosen, formLink) {
  const { forms, collocates, collocates_from: sampled, frequency } = answer;
  const form = ({ form: words, count: uses }) =>
    el(
      "a.chip",
      { href: formLink(words === chosen ? null : words), "aria-current": words === chosen && "true" },
      chip(words, uses),
    );
  const collocate = ({ word, count: uses, log_dice: strength }) =>
    el(
      "a.chip",
      { href: concordanceLink(word), title: `logDice ${decimal(strength)}` },
      chip(word, uses),
    );
  const among = sampled < frequency ? ` of a sample of ${count(sampled, "use")}` : "";
  return el(
    "section.card.pair.profile",
    { "aria-label": "All uses together" },
    spread(answer.spread),
    group(
      "Forms",
      chosen ? "Choose the marked form again to see all." : "Choose one to see only its uses.",
      forms.map(form),
      "h2",
    ),
    group(
      "Collocates",
      collocates.length
        ? `Within five words${among}, the strongest first.`
        : "No word recurs near it.",
      collocates.map(collocate),
      "h2",
    ),
  );
}

function spread({ documents, corpus_documents: all, top_documents: top, parts }) {
  const most = Math.max(...parts);
  const busy = top.filter((each) => each.count > 1).slice(0, DOCUMENTS);
  return el(
    "div",
    el("h2", "Spread"),
    el("p.hint", `In ${whole(documents)} of ${count(all, "document")}, from first to last.`),
    el(
      "div.parts",
      { role: "img", "aria-label": `Uses in each twentieth of the corpus: ${parts.join(", ")}` },
      parts.map((uses) => el("span", { "--size": uses / most, title: count(uses, "use") })),
    ),
    busy.length > 0 &&
      el(
        "ul.busiest.hint",
        { "aria-label": "Documents with the most uses" },
        busy.map((each) => el("li", el("cite", each.document), el("span", whole(each.count)))),
      ),
  );
}
