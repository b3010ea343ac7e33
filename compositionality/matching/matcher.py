"""Finding phrases in running text: one that the caller names, or all those of a list."""

import functools
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from cachetools import LRUCache, cached

from compositionality.matching.alignment import Match, align
from compositionality.matching.wordings import Role, Wording
from compositionality.options import MAX_CHARACTERS, MAX_WORDS, checked_phrases
from compositionality.text.language import Language
from compositionality.text.tags import Tag
from compositionality.text.tokenized import Tokenized, read_passage

T = TypeVar("T")

_STRETCH = 64
_OVERHANG = 32
"""A long sentence is searched in stretches, so that the time grows in step with the text."""
_CACHED = 1 << 11
_CACHED_WORDS = 1 << 14
_KEPT_PHRASES = 20_000
_LIST_OVERHEAD = 10
"""An empty list takes as much memory as so many phrases."""


def matches(
    sought: Sequence[Wording], passage: Tokenized, among: range, loose: bool = False
) -> Iterator[Match]:
    """The nearest match at each of these tokens, for one phrase."""
    for at in among:
        word, found = passage.words[at], []
        for wording in sought:
            step = wording.steps[0]
            free = step.role is Role.POSSESSIVE or (loose and step.role is not Role.WORD)
            if (free or word in step.forms or word in step.relatives) and (
                match := align(wording, passage, at, loose)
            ):
                found.append(match)
        if found:
            yield min(found, key=lambda match: (match.distance, match.variants.is_verbal))


def place(
    phrase: str, passage: Tokenized, language: Language, within: range | None = None
) -> Match | None:
    """The first use of a phrase that is said to be in the text, or the one that touches `within`.

    >>> from compositionality.text.language import open_language
    >>> language = open_language()
    >>> passage = read_passage("The beans were spilled.", language)
    >>> place("spill the beans", passage, language).places
    (0, 1, 3)
    """
    sought = _readings(phrase, language)
    among = range(len(passage))
    if within is not None:
        among = range(max(within.start - _OVERHANG, 0), within.stop)
    for loose in (False, True):
        found = matches(sought, passage, among, loose)
        if within is not None:
            found = (match for match in found if any(at in within for at in match.places))
        if best := min(found, key=lambda match: (match.distance[:2], match.first), default=None):
            return best
    return None


def places_of(
    phrase: str, passage: Tokenized, language: Language, offsets: tuple[int, int] | None = None
) -> tuple[int, ...]:
    """The tokens of a use. Offsets may hold a wording that the matcher does not know.

    Then they are the tokens there, provided that they have half of the phrase's content words.
    """
    within = None if offsets is None else passage.between(*offsets)
    match = place(phrase, passage, language, within)
    if match or not within:
        return match.places if match else ()
    words = read_passage(phrase, language).words
    content = [word for word in words if word not in language.words.closed] or words
    there = set().union(*(language.morphology.family(passage.words[at]) for at in within))
    shared = sum(word in there for word in content)
    return tuple(within) if shared and 2 * shared >= len(content) else ()


@functools.lru_cache(1 << 10)
def _readings(phrase: str, language: Language) -> list[Wording]:
    """The caller vouches for the phrase, so a first word that can be a verb is tried as one."""
    sought = language.grammar.wordings(phrase)
    nominal = sought and not any(wording.variants.is_verbal for wording in sought)
    if nominal and language.morphology.lemma(sought[0].variants.words[0], Tag.VERB):
        sought += language.grammar.wordings(phrase, True)
    return sought


class Matcher(Generic[T]):
    """Finds all the phrases of a list. It is safe to share between threads."""

    def __init__(
        self,
        by_key: Mapping[str, str],
        describe: Callable[[str], Iterable[tuple[T, Sequence[Wording]]]],
        language: Language,
        kept: int = _CACHED,
    ) -> None:
        """`by_key` is what `keyed` makes of the spellings.

        `describe` gives what a spelling stands for, with its wordings. It is asked only once a
        sentence has the spelling's words, so that a large dictionary opens quickly. The last
        `kept` of its answers are kept.
        """
        self._keys = by_key.keys()
        self._under = functools.lru_cache(2 * _CACHED)(
            lambda key: [
                (tuple(language.grammar.required_words(s)) if " " in s else (), s)
                for s in by_key[key].split("\n")
            ]
        )
        self._describe = functools.lru_cache(kept)(lambda spelling: list(describe(spelling)))
        self._family = functools.partial(_family, language)

    def find(self, passage: Tokenized) -> Iterator[tuple[T, Match]]:
        """Every match, overlapping ones too, sentence by sentence."""
        for sentence in passage.sentences if self._keys else ():
            for first in range(sentence.start, sentence.stop, _STRETCH):
                among = range(first, min(first + _STRETCH, sentence.stop))
                reach = _OVERHANG if among.stop < sentence.stop else 0
                words = {""}.union(*map(self._family, passage.words[first : among.stop + reach]))
                present = (
                    spelling
                    for key in words & self._keys
                    for required, spelling in self._under(key)
                    if words.issuperset(required)
                )
                for spelling in sorted(set(present)):
                    for meant, sought in self._describe(spelling):
                        yield from ((meant, match) for match in matches(sought, passage, among))


@functools.lru_cache(_CACHED_WORDS)
def _family(language: Language, word: str) -> set[str]:
    return language.grammar.relatives(word)


def keyed(spellings: Iterable[str], language: Language) -> dict[str, str]:
    """The spellings, one to a line, under a word without which a sentence cannot hold them.

    >>> from compositionality.text.language import open_language
    >>> keyed(["red tape", "on the tape"], open_language())
    {'tape': 'red tape\\non the tape'}
    """
    by_key: dict[str, list[str]] = defaultdict(list)
    for spelling in spellings:
        if " " in spelling:
            keys = {max(language.grammar.required_words(spelling), key=len, default="")}
        else:
            keys = set().union(*language.grammar.word_forms(spelling).values())
        for key in sorted(keys):
            by_key[key].append(spelling)
    return {key: "\n".join(alike) for key, alike in by_key.items()}


class OwnPhrases:
    """A caller's own phrases, as in `allow`, `deny` and `exclude`.

    A phrase's wordings, which are most of its cost, are made only once a sentence has its words.
    """

    def __init__(self, phrases: Iterable[str], language: Language, name: str) -> None:
        self.phrases, self._language = checked_phrases(phrases, name), language
        listed: dict[str, list[str]] = defaultdict(list)
        for phrase in self.phrases:
            words = read_passage(phrase[: MAX_CHARACTERS + 1], language).words
            if 0 < len(words) <= MAX_WORDS:
                listed[" ".join(words)].append(phrase)

        def describe(spelling: str) -> list[tuple[str, list[Wording]]]:
            if " " not in spelling:
                return [(spelling, language.grammar.word_wordings(spelling))]
            return [(spelling, _readings(phrase, language)) for phrase in listed[spelling]]

        self.find = Matcher(keyed(listed, language), describe, language, kept=0).find
        self._empty = not listed

    def __iter__(self) -> Iterator[str]:
        return iter(self.phrases)

    def holds(self, phrase: str) -> bool:
        """Whether this is one of the phrases, in any form."""
        if self._empty:
            return False
        passage = read_passage(phrase, self._language)
        return any(m.first == 0 and m.stop == len(passage) for _, m in self.find(passage))


def phrase_list(phrases: Iterable[str], language: Language, name: str) -> OwnPhrases:
    """Recent lists are kept, since a caller sends the same ones with each text."""
    if isinstance(phrases, OwnPhrases):
        return phrases
    return _kept_list(checked_phrases(phrases, name), language, name)


_kept_list = cached(
    LRUCache(_KEPT_PHRASES, lambda kept: min(len(kept.phrases) + _LIST_OVERHEAD, _KEPT_PHRASES)),
    lock=threading.Lock(),
)(lambda phrases, language, name: OwnPhrases(phrases, language, name))
