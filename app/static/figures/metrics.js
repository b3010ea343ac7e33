// The raw metrics, described by the service's own table of them.

import { el, table } from "../dom.js";
import { figure } from "../wording.js";

export function metricName({ name, direction }) {
  const [arrow, meaning] =
    direction > 0 ? ["↑", "higher is more literal"] : ["↓", "lower is more literal"];
  return [
    el("code", name),
    "\u00a0",
    el("span.hint", { role: "img", "aria-label": meaning }, arrow),
  ];
}

export function metricsTable(result, metrics) {
  const rows = metrics.map((metric) => {
    const { value, reason } = result.metrics[metric.name];
    return [
      metricName(metric),
      figure(value),
      [metric.summary, reason && el("p.hint", reason.message)],
    ];
  });
  return table("All metrics", [["Metric"], ["Value", "number"], ["Meaning", "meaning"]], rows);
}
