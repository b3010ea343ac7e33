"""The corpus's own idioms, ranked."""

from compositionality.discovery.filters import Filters
from compositionality.discovery.search import discover, is_cached, signature
from compositionality.discovery.shortlist import Method
from compositionality.discovery.synonyms import synonyms_file

__all__ = ["Filters", "Method", "discover", "is_cached", "signature", "synonyms_file"]
