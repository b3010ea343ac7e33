"""A corpus's own terminology."""

from compositionality.discovery.terms.ranking import find_terms

__all__ = ["find_terms"]
