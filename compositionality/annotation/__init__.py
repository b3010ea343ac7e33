"""Idioms in running text."""

from compositionality.annotation.annotator import Annotator
from compositionality.annotation.functions import annotate, signature

__all__ = ["Annotator", "annotate", "signature"]
