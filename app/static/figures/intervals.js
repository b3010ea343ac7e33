// Lin's table as a plot: the phrase's interval of mutual information, against its substitutes'.

import { card, el, table } from "../dom.js";
import { count, decimal, figure, percent, whole } from "../wording.js";

const TITLE = "Lin’s intervals: is it bound more tightly than its variants?";

export function intervals({ metrics, evidence: { lin } }) {
  if (!lin) return card(TITLE, el("p.hint", metrics.lin.reason?.message));
  const rows = [lin.collocation, ...lin.substitutes];
  const { ticks, place } = axis(
    rows.flatMap((row) => [row.lower ?? row.mutual_information - 1, row.upper]),
  );
  const stretch = ({ lower, upper }) => ({
    "--from": lower == null ? 0 : place(lower),
    "--to": place(upper),
  });

  function cells(row) {
    const kind = row === lin.collocation ? "own" : row.overlaps ? "overlapping" : "apart";
    const range =
      row.lower == null
        ? `up to ${decimal(row.upper)}`
        : `${decimal(row.lower)} to ${decimal(row.upper)}`;
    const description = `${decimal(row.mutual_information)}, interval ${range}`;
    return [
      [el("span.phrase", { class: kind }, row.phrase), el("span.hint.narrow", range)],
      whole(row.count),
      el(
        "span.interval",
        { class: kind, role: "img", "aria-label": description },
        el("span.band", stretch(lin.collocation)),
        el("span.whisker", { class: row.lower == null && "open", ...stretch(row) }),
        el("span.point", { "--at": place(row.mutual_information) }),
      ),
      decimal(row.mutual_information),
      el("span.hint.range", range),
      { own: "", overlapping: "Yes", apart: "No" }[kind],
    ];
  }

  const ruler = [
    el("span.unseen", "Plot"),
    el(
      "span.ruler",
      { "aria-hidden": "true" },
      ticks.map((tick) => el("span", { "--at": place(tick) }, figure(tick))),
    ),
  ];
  const columns = [
    ["Phrase"],
    ["Count", "number wide"],
    [ruler, "plot"],
    ["MI", "number wide"],
    ["Interval", "number wide"],
    ["Overlaps", "number"],
  ];
  return card(
    TITLE,
    el("p", conclusion(lin, metrics.lin)),
    table("Lin’s intervals", columns, rows.map(cells)),
    el(
      "p.hint",
      `A dot is the mutual information (MI) of the two words, and a line its ${percent(lin.level)} interval. `,
      "The band is the phrase’s own interval. ",
      rows.some((row) => row.lower == null) &&
        "A dashed line has no lower end, as the count is too small.",
    ),
  );
}

function conclusion({ substitutes }, { value, reason }) {
  if (value == null) return reason.message;
  const overlapping = substitutes.filter((row) => row.overlaps).length;
  if (overlapping) {
    return `Its interval overlaps that of ${count(overlapping, "variant")}, so Lin’s rule alone calls it literal.`;
  }
  const finding = substitutes.length
    ? "No variant’s interval overlaps its own"
    : "No variant is a collocation in this corpus";
  return `${finding}, so Lin’s rule alone calls it idiomatic.`;
}

/** Whole-numbered ticks that span the values, and each value's place from 0 to 1. */
function axis(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = Math.max(1, Math.ceil((most - least) / 6));
  const first = Math.floor(least / step) * step;
  const steps = Math.max(1, Math.ceil((most - first) / step));
  return {
    ticks: Array.from({ length: steps + 1 }, (_, at) => first + at * step),
    place: (value) => (value - first) / (steps * step),
  };
}
