// Ranked lists as curves. Both axes are logarithmic, as a few weights dwarf the rest.
// Only the lines are SVG, stretched to fit: the labels are HTML and keep their size on a phone.

import { el, svg } from "../dom.js";
import { figure } from "../wording.js";

const SIZE = 1000;
const STYLES = 5;

/** The first list is the phrase's own. Lines differ in dash as well as in colour. */
const series = (at) => (at ? `series-${((at - 1) % STYLES) + 1}` : "series-0");

export const swatch = (at) =>
  svg(
    "svg.swatch",
    { viewBox: "0 0 24 8", "aria-hidden": "true" },
    svg("path.curve", { class: series(at), d: "M0 4H24" }),
  );

function logAxis(least, most) {
  const [low, high] = [Math.log10(least), Math.log10(Math.max(most, 2 * least))];
  const steps = high - low > 1.5 ? [1] : [1, 2, 5];
  const ticks = [];
  for (let power = Math.floor(low); power <= high; power++)
    ticks.push(...steps.map((step) => step * 10 ** power));
  const place = (value) => (Math.log10(value) - low) / (high - low);
  return { place, ticks: ticks.filter((tick) => place(tick) >= 0 && place(tick) <= 1) };
}

export function curves(lists) {
  const drawn = lists.map((list) => list.weights.filter((weight) => weight > 0));
  const all = drawn.flat();
  if (!all.length) return null;
  const x = logAxis(1, Math.max(...drawn.map((weights) => weights.length)));
  const y = logAxis(Math.min(...all) / 1.2, Math.max(...all) * 1.2);
  const across = (rank) => (SIZE * x.place(rank)).toFixed(1);
  const down = (weight) => (SIZE * (1 - y.place(weight))).toFixed(1);
  const line = (weights, at) =>
    svg("polyline.curve", {
      class: series(at),
      points: weights.map((weight, rank) => `${across(rank + 1)},${down(weight)}`).join(" "),
    });
  const grid = [
    ...x.ticks.map((tick) => `M${across(tick)} 0V${SIZE}`),
    ...y.ticks.map((tick) => `M0 ${down(tick)}H${SIZE}`),
  ];
  const labels = (kind, { ticks, place }) =>
    ticks.map((tick) => el("span", { class: kind, "--at": place(tick) }, figure(tick)));
  return el(
    "figure.curves",
    el(
      "ul.key",
      lists.map((list, at) => el("li", swatch(at), el("span.phrase", list.phrase))),
    ),
    el(
      "div.frame",
      {
        role: "img",
        "aria-label": "Weight by rank for each list. The tables below give the figures.",
      },
      svg(
        "svg",
        { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none" },
        svg("path.grid", { d: grid.join("") }),
        drawn.map(line),
      ),
      labels("x", x),
      labels("y", y),
    ),
    el("figcaption.hint", "TF-IDF weight of the context words by rank, on logarithmic axes"),
  );
}
