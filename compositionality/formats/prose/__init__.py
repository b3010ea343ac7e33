"""The prose of a file, with the way back to its place there. `extract` is the way in."""

from compositionality.formats.prose.editing import Edit, source_edit
from compositionality.formats.prose.extraction import FORMATS, extract, format_of
from compositionality.formats.prose.locales import locale_of, siblings
from compositionality.formats.prose.passages import Comment, Extraction, NoDocumentError, Passage

__all__ = [
    "FORMATS",
    "Comment",
    "Edit",
    "Extraction",
    "NoDocumentError",
    "Passage",
    "extract",
    "format_of",
    "locale_of",
    "siblings",
    "source_edit",
]
