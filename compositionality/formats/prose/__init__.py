"""The prose of a file, with the way back to its place there. `extract` is the way in."""

from compositionality.formats.prose.extraction import FORMATS, extract, format_of
from compositionality.formats.prose.passages import Comment, Extraction, Passage

__all__ = ["FORMATS", "Comment", "Extraction", "Passage", "extract", "format_of"]
