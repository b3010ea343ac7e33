"""Run this file to rewrite the tables of metrics in docs/methods.md from the code."""

import re
from pathlib import Path

from compositionality import METRICS

PAGE = Path(__file__).parents[1] / "docs" / "methods.md"


def refreshed(page):
    page = with_table(page, "Metric", METRICS.values())
    return with_table(
        page, "In the paper", [m.under("paper") for m in METRICS.values() if m.presets]
    )


def with_table(page, title, metrics):
    rows = [f"| {title} | Measures | Formula | Range | Literal if | Source |", "|---" * 6 + "|"]
    for m in metrics:
        literal = "high" if m.direction == 1 else "low"
        rows.append(
            f"| `{m.name}` | {m.summary} | {m.formula} | {m.range} | {literal} | {m.source} |"
        )
    table = "\n".join(rows) + "\n"
    refreshed, count = re.subn(rf"(?m)^\| {title} \| Measures.*\n(\|.*\n)*", lambda _: table, page)
    assert count == 1
    return refreshed


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text("utf-8")), "utf-8")
