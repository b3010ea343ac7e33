"""The runs of words in a text that a corpus uses as it would an idiom."""

import functools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from compositionality.dictionaries.wordnet import NAME as WORDNET
from compositionality.discovery.candidates import merit
from compositionality.discovery.candidates.analysis import analyse
from compositionality.discovery.candidates.shapes import LONGEST, has_shape
from compositionality.discovery.candidates.stems import all_inflections
from compositionality.discovery.candidates.usage import Observer
from compositionality.discovery.weights import least_merit
from compositionality.english.lexicon import Lexicon
from compositionality.phrases.phrasebook import Phrasebook, open_phrasebook
from compositionality.phrases.variants import Variants
from compositionality.store.index import Index

LEAST_COUNT = 3
LEAST_DOCUMENTS = 2
_CLEAR_DIVERGENCE = 3.8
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
        self._observer = Observer(index, all_inflections(index))
        # A cached method would make a cycle, and keep a replaced index's files on disk.
        wordnet = open_phrasebook(WORDNET, lexicon)
        look_up = functools.partial(_look_up, self._observer, lexicon, wordnet)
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
                    shaped = has_shape(letters[first:stop])
                    found = self._attested(tuple(run[first:stop])) if shaped else None
                    if found and all(map(operator.contains, found[1].forms, words[first:stop])):
                        yield range(first, stop), found[0]


def _look_up(
    observer: Observer, lexicon: Lexicon, wordnet: Phrasebook, stems: tuple[int, ...]
) -> tuple[Attested, Variants] | None:
    run = np.array(stems)
    starts = observer.find(run)
    if len(starts) < LEAST_COUNT:
        return None
    if merit.association(observer, run[None], np.array([len(starts)]))[0] < merit.LEAST_ASSOCIATION:
        return None
    slices = np.array([[0, len(starts)]])
    usages = observer.observe(starts, slices, len(run))
    if usages[0]["documents"] < LEAST_DOCUMENTS:
        return None
    analysis = analyse(observer, lexicon, usages[0], len(run), wordnet)
    if not analysis or analysis.role != "plain":
        return None
    observer.add_contexts(usages, starts, slices, len(run), np.ones(1, bool))
    promised = float(merit.promise(observer, usages, len(run))[0])
    worth = merit.merit(observer, lexicon, usages[0], analysis, promised)
    if worth is None or worth < least_merit(len(observer.index.corpus)):
        return None
    clear = bool(merit.context_divergence(usages)[0] >= _CLEAR_DIVERGENCE)
    phrasal = analysis.shape == "phrasal"
    return Attested(analysis.phrase, analysis.is_verbal, phrasal, worth, clear), analysis.variants
