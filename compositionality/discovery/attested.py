"""The runs of words in a text that a corpus uses as it would an idiom."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from compositionality.discovery.candidates import merit, reading
from compositionality.discovery.candidates.shapes import LONGEST, has_shape
from compositionality.discovery.candidates.usage import Observer
from compositionality.english.lexicon import Lexicon
from compositionality.store.index import Index

LEAST_COUNT = 3
LEAST_DOCUMENTS = 2
_CLEAR_DIVERGENCE = 4.0
_CACHED = 1 << 16


@dataclass(frozen=True)
class Attested:
    phrase: str
    """The dictionary form."""
    verbal: bool
    phrasal: bool
    """Whether it is a verb with its particle."""
    merit: float
    clear: bool
    """Whether its contexts are far from those of its words."""


class CorpusIdioms:
    """It is safe to share between threads."""

    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self._observer = Observer(index)
        # A cached method would make a cycle, and keep a replaced index's files on disk.
        look_up = functools.partial(_look_up, self._observer, lexicon)
        self._attested = functools.lru_cache(_CACHED)(look_up)

    def find(
        self, words: Sequence[str], clauses: Sequence[range]
    ) -> Iterator[tuple[range, Attested]]:
        """Each such run within a clause, overlapping ones too."""
        stems = self._observer.stems
        terms = self._observer.index.vocabulary.ids(words)
        letters, run = stems.spell(terms), stems.of_term[terms].tolist()
        for clause in clauses:
            for first in clause:
                for stop in range(first + 2, min(first + LONGEST, clause.stop) + 1):
                    if has_shape(letters[first:stop]) and (
                        attested := self._attested(tuple(run[first:stop]))
                    ):
                        yield range(first, stop), attested


def _look_up(observer: Observer, lexicon: Lexicon, stems: tuple[int, ...]) -> Attested | None:
    run = np.array(stems)
    starts = observer.find(run)
    if len(starts) < LEAST_COUNT:
        return None
    if merit.association(observer, run[None], np.array([len(starts)]))[0] < merit.LEAST_ASSOCIATION:
        return None
    usages = observer.observe(starts, np.array([[0, len(starts)]]), len(run))
    read = reading.read(observer, lexicon, usages[0], len(run))
    if not read or read.kind != "plain" or usages[0]["documents"] < LEAST_DOCUMENTS:
        return None
    promised = float(merit.promise(observer, usages, len(run))[0])
    worth = merit.merit(observer, lexicon, usages[0], read, promised)
    if worth is None or worth < merit.least_merit(len(observer.index.corpus)):
        return None
    clear = bool(merit.estrangement(usages)[0] >= _CLEAR_DIVERGENCE)
    verbal = read.shape in ("verbal", "phrasal")
    return Attested(read.phrase, verbal, read.shape == "phrasal", worth, clear)
