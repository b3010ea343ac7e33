"""Every table that a user brings: lists of phrases, ratings, uses and glossaries."""

from compositionality.tables.phrase_lists import PhraseList, read_phrase_list, read_phrases
from compositionality.tables.sheets import TooLargeError

__all__ = ["PhraseList", "TooLargeError", "read_phrase_list", "read_phrases"]
