"""Phrase lists and other tables with English headers. `formats.tables` cuts a file into cells."""

from compositionality.tables.reading import read_phrases

__all__ = ["read_phrases"]
