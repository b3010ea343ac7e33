"""The corpus's own idioms, ranked."""

from compositionality.discovery.search import discover, is_cached, signature
from compositionality.discovery.synonyms import synonyms_file
from compositionality.options import Filters, Method

__all__ = ["Filters", "Method", "discover", "is_cached", "signature", "synonyms_file"]
