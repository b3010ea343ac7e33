"""The phrases of a text that may be idioms: WordNet's, and those that the corpus singles out."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from compositionality.discovery.candidates import merit, reading
from compositionality.discovery.candidates.glossary import Glossary
from compositionality.discovery.candidates.shapes import LONGEST, has_shape
from compositionality.discovery.candidates.usage import Observer
from compositionality.english.grammar import PARTICLES, POSSESSIVES, Tag
from compositionality.english.lexicon import Lexicon
from compositionality.kernels import Array
from compositionality.settings import MAX_WORDS
from compositionality.store.index import Index

LEAST_COUNT = 3
LEAST_DOCUMENTS = 2
_MAKE_LITERAL = ("a", "an", "the", *POSSESSIVES)
_BOUND = 2.0
_CACHED = 1 << 16


@dataclass(frozen=True)
class Attested:
    """A run that the corpus uses as it would an idiom."""

    reading: reading.Reading
    merit: float
    estrangement: float


@dataclass(frozen=True)
class Mention:
    """A phrase among a text's tokens."""

    first: int
    stop: int
    phrase: str
    listed: bool = True
    attested: Attested | None = None
    """None where the corpus does not single the phrase out."""
    verbal: bool = False
    bound: bool = True
    """False for a verb and its next word that meet in the corpus little more than by chance."""
    rare: bool = False
    """Whether the corpus has too little of the phrase to tell how it is used."""


class Spotter:
    """It is safe to share between threads."""

    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self._observer, self._lexicon = Observer(index), lexicon
        self._wordnet = Glossary({phrase: phrase for phrase in lexicon.wordnet.phrases()}, lexicon)
        # A cached method would make a cycle, and keep a replaced index's files on disk.
        cached = functools.lru_cache(_CACHED)
        self._attested = cached(functools.partial(_look_up, self._observer, lexicon))
        self._count = cached(functools.partial(_count_run, self._observer))

    def mentions(self, words: Sequence[str], clauses: Sequence[range]) -> Iterator[Mention]:
        stems = self._observer.stems
        terms = self._observer.index.vocabulary.ids(words)
        letters, run = stems.spell(terms), stems.of_term[terms].tolist()
        for clause in clauses:
            for first in clause:
                listed = self._listed(words[first : min(first + MAX_WORDS, clause.stop)])
                for length, phrase in listed.items():
                    if self._is_plain(phrase):
                        yield self._of_wordnet(first, phrase, terms[first : first + length])
                for stop in range(first + 2, min(first + LONGEST, clause.stop) + 1):
                    if stop - first in listed or not has_shape(letters[first:stop]):
                        continue
                    if attested := self._attested(tuple(run[first:stop])):
                        read = attested.reading
                        verbal = read.shape in ("verbal", "phrasal")
                        yield Mention(first, stop, read.phrase, False, attested, verbal)

    def _of_wordnet(self, first: int, phrase: str, terms: Array) -> Mention:
        verbal = bool(self._lexicon.wordnet.senses(phrase, Tag.VERB))
        run = tuple(self._observer.stems.of_term[terms].tolist())
        rare = terms.min() < 0 or len(run) > LONGEST or self._count(run) < LEAST_COUNT
        return Mention(
            first,
            first + len(terms),
            phrase,
            attested=None if rare else self._attested(run),
            verbal=verbal,
            bound=not verbal or self._is_bound(terms[:2]),
            rare=rare,
        )

    def _listed(self, words: Sequence[str]) -> dict[int, str]:
        """WordNet's phrase of each length that the words open with."""
        matches = list(self._wordnet.matches(words))
        if matches and words[1] in _MAKE_LITERAL and words[2:3] and words[2] not in PARTICLES:
            # WordNet spells out an idiom's article, so "took his place" is not "take place".
            matches = [(length, p) for length, p in matches if length == len(p.split())]
        if matches and words[1] in PARTICLES:
            # WordNet has "carrying out" as a noun, but running text mostly has the verb.
            matches.sort(key=lambda match: not self._lexicon.wordnet.senses(match[1], Tag.VERB))
        return dict(reversed(matches))

    def _is_plain(self, phrase: str) -> bool:
        senses = self._lexicon.wordnet.senses(phrase)
        if all(sense.proper for sense in senses) or reading.is_filler(phrase, senses):
            return False
        words = phrase.split()
        return not reading.is_no_idiom(self._lexicon, words, senses)

    def _is_bound(self, terms: Array) -> bool:
        observer = self._observer
        count = observer.count_pair(*terms) if terms.min() >= 0 else 0
        return count > 0 and _association(observer, observer.stems.of_term[terms], count) > _BOUND


def _count_run(observer: Observer, stems: tuple[int, ...]) -> int:
    return len(observer.find(np.array(stems)))


def _association(observer: Observer, run: Array, count: int) -> float:
    return float(merit.association(observer, run[None], np.array([count]))[0])


def _look_up(observer: Observer, lexicon: Lexicon, stems: tuple[int, ...]) -> Attested | None:
    run = np.array(stems)
    starts = observer.find(run)
    if len(starts) < LEAST_COUNT:
        return None
    if _association(observer, run, len(starts)) < merit.LEAST_ASSOCIATION:
        return None
    usages = observer.observe(starts, np.array([[0, len(starts)]]), len(run))
    read = reading.read(observer, lexicon, usages[0], len(run))
    if not read or read.kind != "plain" or usages[0]["documents"] < LEAST_DOCUMENTS:
        return None
    promised = float(merit.promise(observer, usages, len(run))[0])
    worth = merit.merit(observer, lexicon, usages[0], read, promised)
    if worth is None or worth < merit.least_merit(len(observer.index.corpus)):
        return None
    return Attested(read, worth, float(merit.estrangement(usages)[0]))
