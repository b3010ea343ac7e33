"""Files of human ratings."""

from compositionality.evaluation.gold import Gold, Rated, read_gold

__all__ = ["Gold", "Rated", "read_gold"]
