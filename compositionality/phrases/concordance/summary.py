"""A phrase's uses taken together: their spread, their forms and their collocates."""

from dataclasses import dataclass

import numpy as np

from compositionality.array_types import Ints
from compositionality.english.grammar import Tag
from compositionality.phrases import occurrences
from compositionality.phrases.concordance.records import Collocate, DocumentCount, Spread
from compositionality.phrases.concordance.selecting import Side, edges_of, step_out
from compositionality.phrases.corpus_matching import Matches
from compositionality.phrases.reading import Phrase
from compositionality.results import Form
from compositionality.store.corpus import Corpus
from compositionality.store.index import Index
from compositionality.text import DOCUMENT, SENTENCE

TOP_DOCUMENTS = 10
PARTS = 20
COLLOCATES = 20
WINDOW = 5
COLLOCATES_FROM = 10_000
"""The most uses around which words are counted."""
_LEAST_COUNT = 2
_MOST_LOG_DICE = 14
"""The constant of logDice (Rychlý 2008), which makes most values positive."""
_SIDES: tuple[Side, ...] = ("left", "right")


@dataclass(frozen=True)
class Summary:
    spread: Spread
    forms: list[Form]
    collocates: list[Collocate]
    collocates_from: int


def summarise(index: Index, phrase: Phrase, uses: Matches) -> Summary:
    sample = uses.sample(COLLOCATES_FROM)
    collocates = _collocates(index, phrase, sample, len(uses)) if len(uses) else []
    return Summary(_spread(index, uses), _forms(index, phrase, uses), collocates, len(sample))


def _spread(index: Index, uses: Matches) -> Spread:
    corpus = index.corpus
    numbers, counts = _by_document(corpus, uses.starts)
    top = [
        DocumentCount(index.lucene.document(int(numbers[at]))[0], int(counts[at]))
        for at in np.argsort(-counts, kind="stable")[:TOP_DOCUMENTS]
    ]
    cuts = np.arange(PARTS + 1) * len(corpus) // PARTS
    parts = np.diff(uses.starts.searchsorted(cuts)).tolist()
    return Spread(len(numbers), index.info.documents, top, parts)


def _by_document(corpus: Corpus, starts: Ints) -> tuple[Ints, Ints]:
    """The documents that have a use, and how many. The shorter list is sought in the longer."""
    if len(starts) < len(corpus.bounds):
        return np.unique(corpus.document_of(starts), return_counts=True)
    counts = np.diff(starts.searchsorted(corpus.bounds))
    return np.flatnonzero(counts), counts[counts > 0]


def _forms(index: Index, phrase: Phrase, uses: Matches) -> list[Form]:
    """The commonest phrases are single words or have one form, and need no counting."""
    if len(phrase.slots) == 1:
        terms = phrase.slots[0]
        counted = zip(terms.tolist(), index.corpus.counts(terms).tolist(), strict=True)
        forms = [Form(index.vocabulary[term], count) for term, count in counted]
        return sorted(forms, key=lambda form: (-form.count, form.form))
    if len(uses) and not len(phrase.gap) and all(len(slot) == 1 for slot in phrase.slots):
        return [Form(" ".join(index.vocabulary[slot[0]] for slot in phrase.slots), len(uses))]
    return occurrences.forms(index, uses)


def _collocates(index: Index, phrase: Phrase, sample: Matches, frequency: int) -> list[Collocate]:
    """The content words near the sample's uses, by logDice."""
    corpus, size = index.corpus, len(index.vocabulary)
    pairs = []
    for side in _SIDES:
        edges, numbers = edges_of(sample, side), np.arange(len(sample))
        for _ in range(WINDOW):
            edges, joined = step_out(corpus, edges, side, SENTENCE | DOCUMENT)
            edges, numbers = edges[joined], numbers[joined]
            pairs.append(numbers * size + corpus.tokens[edges])
    terms, counts = np.unique(np.unique(np.concatenate(pairs)) % size, return_counts=True)
    kept = (counts >= _LEAST_COUNT) & (index.words.tags[terms] < Tag.NUMBER)
    kept &= ~np.isin(terms, np.concatenate(phrase.slots))
    terms, counts = terms[kept], counts[kept]
    alone = corpus.counts(terms)
    # One occurrence of a word may stand near two uses.
    together = np.minimum(counts * (frequency / len(sample)), alone)
    strengths = _MOST_LOG_DICE + np.log2(2 * together / (frequency + alone))
    return [
        Collocate(index.vocabulary[terms[at]], int(counts[at]), float(strengths[at]))
        for at in np.argsort(-strengths, kind="stable")[:COLLOCATES]
    ]
