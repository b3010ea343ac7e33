"""Several dictionaries as one, searched for a phrase in any of its forms."""

import functools
import threading
from collections.abc import Iterator, Sequence

from cachetools import LRUCache, cached

from compositionality.dictionaries.base import Dictionary, Entry, spelling
from compositionality.dictionaries.selection import Choice, open_dictionaries
from compositionality.matching.alignment import Match
from compositionality.matching.keys import keys_of
from compositionality.matching.matcher import Matcher
from compositionality.matching.wordings import Wording, uninflected
from compositionality.text.language import Language
from compositionality.text.tokenized import Tokenized, read_passage

_KEPT_MATCHERS = 16


class Phrasebook:
    """It is safe to share between threads."""

    def __init__(self, dictionaries: Sequence[Dictionary], language: Language) -> None:
        self.dictionaries, self._language = tuple(dictionaries), language

    @functools.cached_property
    def _matchers(self) -> list[Matcher[Entry]]:
        return [_matcher(dictionary, self._language) for dictionary in self.dictionaries]

    def chosen(self, choice: Choice) -> "Phrasebook":
        """A phrasebook of other dictionaries; for None, this one."""
        return self if choice is None else open_phrasebook(choice, self._language)

    def has(self, name: str) -> bool:
        return any(dictionary.name == name for dictionary in self.dictionaries)

    def find(self, passage: Tokenized) -> Iterator[tuple[Entry, Match]]:
        """Every match in a text, dictionary by dictionary."""
        for matcher in self._matchers:
            yield from matcher.find(passage)

    def look_up(self, phrase: str) -> list[Entry]:
        """The entries for the whole phrase: each dictionary's nearest, in their order.

        >>> from compositionality.text.language import open_language
        >>> book = open_phrasebook("wordnet", open_language())
        >>> [entry.phrase for entry in book.look_up("to be kicking the bucket")]
        ['kick the bucket']
        """
        passage = read_passage(phrase, self._language)
        found: list[Entry] = []
        for dictionary, matcher in zip(self.dictionaries, self._matchers, strict=True):
            ranked = [
                ((match.first - match.stop, match.distance, entry.phrase != phrase), entry)
                for entry, match in matcher.find(passage)
                if self._language.grammar.is_about(entry, match, passage)
            ]
            best = min((rank for rank, _ in ranked), default=None)
            nearest = [entry for rank, entry in ranked if rank == best]
            found += dict.fromkeys(nearest or _with_article(dictionary, passage))
        return found


def _with_article(dictionary: Dictionary, phrase: Tokenized) -> list[Entry]:
    """As "arm and a leg" is listed with its "an"."""
    words, articles = phrase.words, phrase.language.words.articles
    spellings = (" ".join([article, *words]) for article in articles if len(words) > 2)
    return [entry for each in spellings for entry in dictionary.look_up(each)]


def open_phrasebook(choice: Choice, language: Language) -> Phrasebook:
    return Phrasebook(open_dictionaries(choice, language), language)


@cached(
    LRUCache(_KEPT_MATCHERS),
    key=lambda dictionary, language: (dictionary.name, dictionary.version, language),
    lock=threading.Lock(),
)
def _matcher(dictionary: Dictionary, language: Language) -> Matcher[Entry]:
    """Shared, since each request may choose its own dictionaries."""

    def describe(key: str) -> Iterator[tuple[Entry, list[Wording]]]:
        for entry in dictionary.look_up(key):
            for written in (entry.phrase, *entry.variants):
                if spelling(written) == key:
                    sought = (
                        language.grammar.listed_wordings(entry, written)
                        if " " in key
                        else language.grammar.word_wordings(key)
                    )
                    yield entry, sought if entry.inflects else list(map(uninflected, sought))

    return Matcher(keys_of(dictionary, language), describe, language)
