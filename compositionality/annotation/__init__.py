"""Idioms in running text: finders propose, the model judges, and one rule resolves."""

from compositionality.annotation.annotator import Annotator
from compositionality.annotation.documents import PlacedSpan, annotate_file, annotate_files

__all__ = ["Annotator", "PlacedSpan", "annotate_file", "annotate_files"]
