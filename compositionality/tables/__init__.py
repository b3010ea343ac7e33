"""Phrase lists and other tables with English headers. `formats.tables` cuts a file into cells."""

from compositionality.tables.phrase_lists import PhraseList, read_phrase_list, read_phrases
from compositionality.tables.sheets import TooLargeError

__all__ = ["PhraseList", "TooLargeError", "read_phrase_list", "read_phrases"]
