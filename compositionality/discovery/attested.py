"""The runs of words in a text that a corpus uses as it would an idiom."""

import functools
import operator
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from cachetools import LRUCache

from compositionality.dictionaries.selection import described
from compositionality.dictionaries.wordnet import NAME as WORDNET
from compositionality.discovery.candidates import merit
from compositionality.discovery.candidates.analysis import analyse
from compositionality.discovery.candidates.shapes import LONGEST, has_shape
from compositionality.discovery.candidates.stems import all_inflections
from compositionality.discovery.candidates.usage import Observer
from compositionality.discovery.weights import least_merit
from compositionality.matching.candidates import Attested, Candidate
from compositionality.matching.phrasebook import Phrasebook, open_phrasebook
from compositionality.matching.wordings import Variants
from compositionality.scoring.scorer import Scorer
from compositionality.text.language import Language
from compositionality.text.tokenized import Tokenized

LEAST_COUNT = 3
LEAST_DOCUMENTS = 2
_CLEAR_DIVERGENCE = 3.8
_CACHED = 1 << 16
_Known = tuple[Candidate, Variants]


class CorpusFinder:
    """Proposes a corpus's own idioms, and scores any phrase. Thread-safe."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self.signature = scorer, scorer.signature
        self._scores: LRUCache[tuple[str, str], float | None] = LRUCache(_CACHED)
        self._lock = threading.Lock()

    @functools.cached_property
    def _observer(self) -> Observer:
        return Observer(self._scorer.index, all_inflections(self._scorer.index))

    @functools.cached_property
    def _attested(self) -> Callable[[tuple[int, ...]], _Known | None]:
        # A cached method would make a cycle, and keep a replaced index's files on disk.
        language = self._scorer.language
        look_up = functools.partial(
            _look_up, self._observer, language, open_phrasebook(WORDNET, language)
        )
        return functools.lru_cache(_CACHED)(look_up)

    def find(self, passage: Tokenized) -> Iterator[Candidate]:
        """Each such run within a clause, overlapping ones too."""
        stems, words = self._observer.stems, passage.words
        terms = self._observer.index.vocabulary.ids(words)
        letters, run = stems.spell(terms), stems.of_term[terms].tolist()
        for clause in passage.clauses:
            for first in clause:
                for stop in range(first + 2, min(first + LONGEST, clause.stop) + 1):
                    shaped = has_shape(letters[first:stop])
                    found = self._attested(tuple(run[first:stop])) if shaped else None
                    if found and all(map(operator.contains, found[1].forms, words[first:stop])):
                        places = tuple(range(first, stop))
                        yield replace(found[0], first=first, stop=stop, places=places)

    def scores(self, phrases: set[str], book: Phrasebook) -> dict[str, float | None]:
        under = described(book.dictionaries)
        with self._lock:
            known = {p: self._scores[under, p] for p in phrases if (under, p) in self._scores}
        results = self._scorer.score_many(
            sorted(phrases - known.keys()), metrics=("score",), dictionaries=book.dictionaries
        )
        with self._lock:
            self._scores.update({(under, result.phrase): result.score for result in results})
        return known | {result.phrase: result.score for result in results}


def _look_up(
    observer: Observer, language: Language, wordnet: Phrasebook, stems: tuple[int, ...]
) -> _Known | None:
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
    analysis = analyse(observer, language, usages[0], len(run), wordnet)
    if not analysis or analysis.role != "plain":
        return None
    observer.add_contexts(usages, starts, slices, len(run), np.ones(1, bool))
    promised = float(merit.promise(observer, usages, len(run))[0])
    worth = merit.merit(observer, language, usages[0], analysis, promised)
    if worth is None or worth < least_merit(len(observer.index.corpus)):
        return None
    clear = bool(merit.context_divergence(usages)[0] >= _CLEAR_DIVERGENCE)
    phrasal = analysis.shape == "phrasal"
    attested = Attested(phrasal, worth, clear)
    return Candidate(
        analysis.phrase, 0, 0, (), analysis.is_verbal, attested=attested
    ), analysis.variants
