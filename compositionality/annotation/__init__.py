"""Idioms in running text."""

from compositionality.annotation.annotator import Annotator
from compositionality.annotation.documents import PlacedSpan, annotate_file, annotate_files
from compositionality.annotation.functions import annotate, signature

__all__ = ["Annotator", "PlacedSpan", "annotate", "annotate_file", "annotate_files", "signature"]
