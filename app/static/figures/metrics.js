// The metrics, scaled and raw, described by the service's own table of them.

import { el, table } from "../dom.js";
import { figure } from "../wording.js";
import { meter } from "./scale.js";

export function metricName({ name, direction }) {
  const [arrow, meaning] =
    direction > 0 ? ["↑", "higher is more literal"] : ["↓", "lower is more literal"];
  return [
    el("code", name),
    "\u00a0",
    el("span.hint", { role: "img", "aria-label": meaning }, arrow),
  ];
}

export const SCALED =
  "Scaled runs from 0 (idiomatic) to 1 (literal), and allows for how rare the phrase is.";

export const scaledMeter = ({ scaled }) => (scaled == null ? figure(null) : meter(scaled));

export function metricsTable(result, metrics) {
  const rows = metrics.map((metric) => {
    const { value, reason } = result.metrics[metric.name];
    return [
      metricName(metric),
      scaledMeter(result.metrics[metric.name]),
      figure(value),
      [metric.summary, el("p.hint", reason?.message ?? `${metric.formula} · ${metric.source}`)],
    ];
  });
  const columns = [["Metric"], ["Scaled"], ["Raw", "number"], ["Meaning", "meaning"]];
  return [table("All metrics", columns, rows), el("p.hint", SCALED)];
}
