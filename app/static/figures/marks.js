// A text with its marks, and beside each paragraph what its marks mean.

import { phrasesLink } from "../address.js";
import { button, el, fill, marked } from "../dom.js";
import { overlap } from "../edits.js";
import { decimal, kindName, titled, whole } from "../wording.js";

// A paragraph longer than this is also cut at a line or sentence end, to keep its notes near.
const LONG = 700;
const REACH = 120;

/** What the user asked always to mark is marked, however it is meant. */
export const isShownAsLiteral = ({ label, always }) => label === "literal" && !always;

const look = (span) => (isShownAsLiteral(span) ? "literal" : "idiomatic");

/** A span's note, and its pieces of the text. They light up together. */
function paired(span, edits) {
  const offer = span.replacement && button("", () => edits.toggle(span), { class: "replace" });
  const remark = note(span, offer);
  let marks = [];
  function lighting(node) {
    const events = { mouseenter: true, focusin: true, mouseleave: false, focusout: false };
    for (const [event, on] of Object.entries(events))
      node.addEventListener(event, () => [...marks, remark].map((n) => n.classList.toggle("lit", on)));
    return node;
  }
  function mark(words) {
    marks.push(el("mark", { class: look(span) }, words));
    const link = { href: phrasesLink(span.phrase), tabindex: marks.length > 1 && "-1" };
    return lighting(el("a", link, marks.at(-1)));
  }
  function pieces() {
    marks = [];
    const isDone = edits.has(span);
    remark.classList.toggle("replaced", isDone);
    if (offer) {
      offer.textContent = isDone ? "Undo" : `Replace with “${span.replacement.text.trim()}”`;
      offer.disabled = edits.isBlocked(span);
      offer.title = offer.disabled ? "Undo the replacement beside it first." : "";
    }
    if (!isDone) return span.parts.map((part) => ({ ...part, wrap: mark }));
    marks.push(lighting(el("ins", span.replacement.text)));
    return [{ ...span.replacement, isDone, wrap: () => marks[0] }];
  }
  return { pieces, remark: lighting(remark) };
}

function note(span, offer) {
  const { phrase, kind, label, literalness, meaning, plain, source, always } = span;
  const { other_meanings: others, examples } = span;
  const unlisted = source === "corpus" ? "This corpus uses it as an idiom." : null;
  const sense = label === "literal" ? "Meant literally here." : (meaning ?? unlisted);
  const gloss = always ? `You asked to mark it. ${meaning ?? ""}`.trim() : sense;
  return el(
    "li",
    { class: `of-${look(span)}` },
    el("a.phrase", { href: phrasesLink(phrase) }, phrase),
    el("span.tag", kindName(kind)),
    literalness != null && el("span.hint.degree", `literalness ${decimal(literalness)}`),
    gloss && el("p", gloss),
    others.length > 0 && el("p", el("span.hint", "Or perhaps: "), others.join("; ")),
    plain && el("p", el("span.hint", "Plainly: "), el("strong", plain)),
    examples.map((sentence) => el("p.instance", sentence)),
    offer,
  );
}

/** The spans lie among the code points from `from` to `to`. */
function row(edits, from, to, spans, place) {
  const own = spans.map((span) => paired(span, edits));
  const prose = el(place ? "p.prose.source" : "p.prose");
  const passage = edits.points.slice(from, to).join("").trimEnd();
  function draw() {
    const all = own.flatMap(({ pieces }) => pieces());
    const done = all.filter(({ isDone }) => isDone);
    const shown = all
      .filter((piece) => piece.isDone || !done.some((edit) => overlap(edit, piece)))
      .map((piece) => ({ ...piece, start: Math.max(0, piece.start - from), end: piece.end - from }))
      .sort((a, b) => a.start - b.start);
    fill(prose, marked(passage, shown, (words, { wrap }) => wrap(words)));
  }
  draw();
  edits.addEventListener("change", ({ detail }) => {
    const isNear = ({ replacement }) => replacement && overlap(replacement, detail.replacement);
    if (spans.includes(detail) || spans.some(isNear)) draw();
  });
  return el(
    "div.reading",
    place ? el("div", place, prose) : prose,
    own.length > 0 &&
      el(
        "ul.notes",
        own.map(({ remark }) => remark),
      ),
  );
}

export function markedText(edits, spans) {
  const { points } = edits;
  const rows = [];
  let [from, first, next] = [0, 0, 0];
  for (let at = 1; at <= points.length; at++) {
    while (spans[next]?.end <= at) next++;
    if (at < points.length) {
      if (spans[next]?.start < at || /\s/.test(points[at])) continue;
      const before = points.slice(Math.max(0, at - 4), at).join("");
      const ends = at - from > LONG && next > first ? /(\n|[.!?]\s)\s*$/ : /\n\s*\n\s*$/;
      if (!ends.test(before)) continue;
    }
    rows.push(row(edits, from, at, spans.slice(first, next)));
    [from, first] = [at, next];
  }
  return el("div.readings", rows);
}

/** The span's line, or of a long one the words nearby. */
function surroundings(points, { start, end }) {
  function reach(at, step) {
    const beyond = () => points[step < 0 ? at - 1 : at];
    for (let left = REACH; beyond() && !/[\r\n]/.test(beyond()); at += step, left--)
      if (left < 0 && (/\s/.test(beyond()) || left < -REACH)) break;
    return at;
  }
  return [reach(start, -1), reach(end, 1)];
}

export const passageOf = (points, span) =>
  points
    .slice(...surroundings(points, span))
    .join("")
    .trim();

/** A Word document has no lines, and the service counts its paragraphs. */
export const lineName = (format) => (format === "docx" ? "paragraph" : "line");

/** A file's findings, each within its own line, as an editor would show it. */
export function markedLines(edits, spans, format) {
  function finding(span) {
    const place = el(
      "p.hint",
      `${titled(lineName(format))} ${whole(span.line)}`,
      format !== "docx" && `, column ${whole(span.column)}`,
      span.key && [" · ", el("code", span.key)],
    );
    return row(edits, ...surroundings(edits.points, span), [span], place);
  }
  return el("div.readings.lines", spans.map(finding));
}
