"""Dictionaries of phrases: WordNet, our own idioms, and those that a user adds."""

from compositionality.dictionaries.base import KINDS, Dictionary, Entry, Meaning
from compositionality.dictionaries.selection import open_dictionaries

__all__ = ["KINDS", "Dictionary", "Entry", "Meaning", "open_dictionaries"]
