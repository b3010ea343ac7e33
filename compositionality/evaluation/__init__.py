"""Agreement with human ratings."""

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

__all__ = [
    "Agreement",
    "Bin",
    "Extreme",
    "RatedResult",
    "Report",
    "agreement",
    "bootstrap_interval",
    "evaluate",
    "spearman",
]
