"""Agreement with people's ratings of phrases and their labels of single uses."""

from compositionality.evaluation.comparison import Comparison, Difference, compare
from compositionality.evaluation.gold import Gold, Rated, read_gold
from compositionality.evaluation.labels import Estimate, JudgedUse, UseReport, evaluate_uses
from compositionality.evaluation.plot import plot_bins
from compositionality.evaluation.ratings import (
    Agreement,
    Bin,
    Extreme,
    RatedResult,
    Report,
    agreement,
    bootstrap_interval,
    evaluate,
    spearman,
)
from compositionality.tables.uses import UseFile, UseRow, read_uses

__all__ = [
    "Agreement",
    "Bin",
    "Comparison",
    "Difference",
    "Estimate",
    "Extreme",
    "Gold",
    "JudgedUse",
    "Rated",
    "RatedResult",
    "Report",
    "UseFile",
    "UseReport",
    "UseRow",
    "agreement",
    "bootstrap_interval",
    "compare",
    "evaluate",
    "evaluate_uses",
    "plot_bins",
    "read_gold",
    "read_uses",
    "spearman",
]
