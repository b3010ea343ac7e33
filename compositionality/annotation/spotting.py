"""The phrases of a clause that may be idioms: WordNet's, and those that the corpus singles out."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from compositionality.candidates.glossary import wordnet_glossary
from compositionality.candidates.merit import association, merit, promise
from compositionality.candidates.reading import is_filler, read
from compositionality.candidates.shapes import LONGEST, has_shape
from compositionality.candidates.usage import Observer
from compositionality.lexicon import Lexicon
from compositionality.settings import MAX_WORDS
from compositionality.store.index import Index

LEAST_COUNT = 3
LEAST_DOCUMENTS = 2
LEAST_MERIT = 7.0
_LEAST_ASSOCIATION = 1.0
_CACHED = 1 << 16


@dataclass(frozen=True)
class Mention:
    """A phrase among a text's tokens."""

    first: int
    stop: int
    phrase: str
    listed: bool


class Spotter:
    """It is safe to share between threads."""

    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self._observer, self._lexicon = Observer(index), lexicon
        self._wordnet = wordnet_glossary(lexicon)
        self._attested = functools.lru_cache(_CACHED)(self._look_up)

    def mentions(self, words: Sequence[str], clauses: Sequence[range]) -> Iterator[Mention]:
        stems = self._observer.stems
        terms = self._observer.index.vocabulary.ids(words)
        letters = stems.spell(terms)
        run = stems.of_term[terms].tolist()
        for clause in clauses:
            for first in clause:
                listed: dict[int, str] = {}
                ahead = words[first : min(first + MAX_WORDS, clause.stop)]
                for length, phrase in self._wordnet.matches(ahead):
                    listed.setdefault(first + length, phrase)
                for stop, phrase in listed.items():
                    if self._is_plain(phrase):
                        yield Mention(first, stop, phrase, True)
                for stop in range(first + 2, min(first + LONGEST, clause.stop) + 1):
                    if stop in listed or not has_shape(letters[first:stop]):
                        continue
                    if phrase := self._attested(tuple(run[first:stop])):
                        yield Mention(first, stop, phrase, False)

    def _is_plain(self, phrase: str) -> bool:
        senses = self._lexicon.senses(phrase)
        return not (all(sense.proper for sense in senses) or is_filler(phrase.split(), senses))

    def _look_up(self, stems: tuple[int, ...]) -> str:
        """The run's dictionary form if the corpus uses it as it would an idiom, else nothing."""
        observer, run = self._observer, np.array(stems)
        starts = observer.find(run)
        if len(starts) < LEAST_COUNT:
            return ""
        if association(observer, run[None], np.array([len(starts)]))[0] < _LEAST_ASSOCIATION:
            return ""
        usages = observer.observe(starts, np.array([[0, len(starts)]]), len(run))
        reading = read(observer, self._lexicon, usages[0], len(run))
        if not reading or reading.kind != "plain" or usages[0]["documents"] < LEAST_DOCUMENTS:
            return ""
        promised = float(promise(observer, usages, len(run))[0])
        worth = merit(observer, self._lexicon, usages[0], reading, promised)
        return reading.phrase if worth >= LEAST_MERIT else ""
