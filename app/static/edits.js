// The replacements that a reader has applied. The text and its offsets never change: whatever is
// drawn or copied is worked out from them, so any edit can be undone, in any order.

export const overlap = (a, b) => a.start < b.end && b.start < a.end;

export class Edits extends EventTarget {
  #applied;

  /** `points` are the text's code points. Those of `earlier` edits that `spans` still offer stay. */
  constructor(points, spans, earlier) {
    super();
    this.points = points;
    const same = earlier?.points.join("") === points.join("");
    const kept = new Set(same ? earlier.spans.map((span) => JSON.stringify(span.replacement)) : []);
    this.#applied = new Set(spans.filter((span) => kept.has(JSON.stringify(span.replacement))));
  }

  get spans() {
    return [...this.#applied].sort((a, b) => a.start - b.start);
  }

  has(span) {
    return this.#applied.has(span);
  }

  /** A replacement may reach beyond its span, and so into the words of its neighbour's. */
  isBlocked(span) {
    const clashes = (other) => other !== span && overlap(other.replacement, span.replacement);
    return [...this.#applied].some(clashes);
  }

  toggle(span) {
    if (!this.#applied.delete(span)) this.#applied.add(span);
    this.dispatchEvent(new CustomEvent("change", { detail: span }));
  }

  text() {
    let [mended, done] = ["", 0];
    for (const { start, end, text } of this.spans.map((span) => span.replacement)) {
      mended += this.points.slice(done, start).join("") + text;
      done = end;
    }
    return mended + this.points.slice(done).join("");
  }
}
