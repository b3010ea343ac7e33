"""Phrase lists and other tables with English headers. `formats.tables` cuts a file into cells."""

from compositionality.formats.tables.sheets import TooLargeError
from compositionality.tables.phrase_lists import PhraseList, read_phrase_list, read_phrases

__all__ = ["PhraseList", "TooLargeError", "read_phrase_list", "read_phrases"]
