"""Idioms in running text."""

from compositionality.annotation.annotator import annotate

__all__ = ["annotate"]
