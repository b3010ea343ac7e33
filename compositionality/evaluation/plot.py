"""Lioma and Hansen's Figure 1: human ratings against each metric, in bins of equal size."""

import io
import math
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from compositionality.errors import SettingError
from compositionality.evaluation.ratings import Agreement, Report

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
_COLUMNS = 4
_PANEL_INCHES = (3.2, 2.7)


def check_plot_path(path: Path) -> None:
    """Raise SettingError unless a plot can go there. Call it before a long evaluation."""
    if path.suffix[1:].lower() not in FORMATS:
        raise SettingError(f"Cannot tell the format of {path}: end it in .png, .svg or .pdf.")
    if not path.parent.is_dir():
        raise SettingError(f"Cannot write {path}: create the folder {path.parent} first.")


def plot_bins(report: Report, path: Path | str) -> None:
    """Plot each metric of a report against the ratings. `path` ends in .png, .svg or .pdf."""
    path = Path(path)
    check_plot_path(path)
    picture = io.BytesIO()
    draw_bins(report).savefig(picture, format=path.suffix[1:].lower(), dpi=130)
    try:
        path.write_bytes(picture.getvalue())
    except OSError as error:
        raise SettingError(f"Cannot write {path}: {error.strerror}. Name another file.") from error


def draw_bins(report: Report) -> "Figure":
    """The figure itself, with one panel a metric. It needs no display."""
    from matplotlib.figure import Figure

    columns = min(_COLUMNS, len(report.metrics))
    rows = math.ceil(len(report.metrics) / columns)
    width, height = _PANEL_INCHES
    figure = Figure(figsize=(width * columns + 0.4, height * rows + 1), layout="constrained")
    for place, (name, metric) in enumerate(report.metrics.items(), 1):
        _draw_panel(figure.add_subplot(rows, columns, place), name, metric, report.rows)
    title = textwrap.fill(report.gold, 34 * columns)
    figure.suptitle(title, fontsize=11, parse_math=False)
    figure.supylabel("mean rating: 0 literal, 1 idiomatic", fontsize=10)
    signature = textwrap.fill(report.signature, 48 * columns)
    figure.supxlabel(signature, fontsize=7, color="dimgrey", parse_math=False)
    return figure


def _draw_panel(axes: "Axes", name: str, metric: Agreement, rows: int) -> None:
    correlation = "undefined" if metric.spearman is None else f"{metric.spearman:.2f}"
    axes.set_title(f"{name}\nSpearman {correlation}, {metric.scored} of {rows} scored", fontsize=9)
    trend = "fall" if metric.direction == 1 else "rise"
    axes.set_xlabel(f"mean value (the points should {trend})", fontsize=8)
    axes.set_ylim(-0.04, 1.04)
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    if not metric.bins:
        axes.text(0.5, 0.5, "no values", ha="center", color="dimgrey", transform=axes.transAxes)
        axes.set_xticks([])
        return
    x, y = [b.value for b in metric.bins], [b.non_compositionality for b in metric.bins]
    axes.plot(x, y, marker="o", markersize=4, linewidth=0.8)
    axes.grid(alpha=0.25)
    axes.locator_params(axis="x", nbins=4)
    axes.ticklabel_format(axis="x", useOffset=False)
    if name == "frequency":  # Counts span orders of magnitude, and some are 0.
        axes.set_xscale("symlog", linthresh=1)
