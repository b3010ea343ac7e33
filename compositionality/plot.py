"""The plot of an evaluation."""

from compositionality.evaluation.plot import plot_bins

__all__ = ["plot_bins"]
