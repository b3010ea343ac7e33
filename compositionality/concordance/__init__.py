"""Every use of a phrase or a word in an index, each with the words around it."""

from compositionality.concordance.records import (
    Collocate,
    Concordance,
    ConcordanceLine,
    DocumentCount,
    Spread,
)

__all__ = ["Collocate", "Concordance", "ConcordanceLine", "DocumentCount", "Spread"]
