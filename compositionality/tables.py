"""Phrase lists."""

from compositionality.formats.tables.reading import read_phrases

__all__ = ["read_phrases"]
