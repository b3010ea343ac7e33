// A text with its marks, and beside each paragraph what its marks mean.

import { phrasesLink } from "../address.js";
import { el, marked } from "../dom.js";
import { decimal, kindName, titled, whole } from "../wording.js";

// A paragraph longer than this is also cut at a line or sentence end, to keep its notes near.
const LONG = 700;
const REACH = 120;

/** What the user asked always to mark is marked, however it is meant. */
export const isShownAsLiteral = ({ label, always }) => label === "literal" && !always;

const look = (span) => (isShownAsLiteral(span) ? "literal" : "idiomatic");

/** The mark and its note light up together. */
function paired(span) {
  const mark = el("mark", { class: look(span) });
  const link = el("a", { href: phrasesLink(span.phrase) }, mark);
  const remark = note(span);
  for (const node of [link, remark]) {
    for (const [event, on] of Object.entries({
      mouseenter: true,
      focusin: true,
      mouseleave: false,
      focusout: false,
    }))
      node.addEventListener(event, () => [mark, remark].map((n) => n.classList.toggle("lit", on)));
  }
  return { wrap: (words) => (mark.append(words), link), remark };
}

function note(span) {
  const { phrase, kind, label, literalness, meaning, plain, source, always } = span;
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
    plain && el("p", el("span.hint", "Plainly: "), el("strong", plain)),
  );
}

/** `points` are code points, and the spans lie among those from `from` to `to`. */
function row(points, from, to, spans, place) {
  const own = spans.map((span) => ({
    start: span.start - from,
    end: span.end - from,
    ...paired(span),
  }));
  const passage = points.slice(from, to).join("").trimEnd();
  const text = marked(passage, own, (words, { wrap }) => wrap(words));
  return el(
    "div.reading",
    place ? el("div", place, el("p.prose.source", text)) : el("p.prose", text),
    own.length > 0 &&
      el(
        "ul.notes",
        own.map(({ remark }) => remark),
      ),
  );
}

export function markedText(text, spans) {
  const points = Array.from(text);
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
    rows.push(row(points, from, at, spans.slice(first, next)));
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
export function markedLines(points, spans, format) {
  function finding(span) {
    const place = el(
      "p.hint",
      `${titled(lineName(format))} ${whole(span.line)}`,
      format !== "docx" && `, column ${whole(span.column)}`,
      span.key && [" · ", el("code", span.key)],
    );
    return row(points, ...surroundings(points, span), [span], place);
  }
  return el("div.readings.lines", spans.map(finding));
}
