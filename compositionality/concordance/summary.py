"""A phrase's uses taken together: their spread, their forms and their collocates."""

import re
from dataclasses import dataclass, replace

import numpy as np

from compositionality.array_types import Ints
from compositionality.concordance.records import Collocate, DocumentCount, Spread
from compositionality.concordance.selecting import Side, edges_of, in_form, step_out
from compositionality.results import Form
from compositionality.store import occurrences
from compositionality.store.corpus import Corpus
from compositionality.store.index import Index
from compositionality.store.matching import Matches
from compositionality.store.phrase import Phrase
from compositionality.store.tokenizer import tokenize
from compositionality.text.tags import Tag
from compositionality.text.tokens import BREAK, DOCUMENT, HYPHEN, SENTENCE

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
    forms = [_punctuated(index, form, sample) for form in _forms(index, phrase, uses)]
    return Summary(_spread(index, uses), forms, collocates, len(sample))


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
    is_fixed = all(len(slot) == 1 for slot in phrase.slots)
    if is_fixed and len(uses) and uses.lengths.max() == len(phrase.slots):
        return [Form(" ".join(index.vocabulary[slot[0]] for slot in phrase.slots), len(uses))]
    return occurrences.forms(index, uses)


def _punctuated(index: Index, form: Form, sample: Matches) -> Form:
    """The form with the hyphens and other marks that it is most often written with."""
    corpus, words = index.corpus, form.form.split(" ")
    if len(words) < 2 or not len(starts := in_form(corpus, sample, words).starts):
        return form
    marks = corpus.flags[starts[:, None] + np.arange(1, len(words))] & (HYPHEN | BREAK)
    if not marks.any():
        return form
    ways, firsts, counts = np.unique(marks, axis=0, return_index=True, return_counts=True)
    if not ways[counts.argmax()].any():
        return form
    position = starts[firsts[counts.argmax()], None]
    (number,) = corpus.document_of(position).tolist()
    text = index.lucene.document(number)[1]
    tokens, first = tokenize(text), int(position[0] - corpus.bounds[number])
    written = words[0]
    for at, (word, mark) in enumerate(zip(words[1:], ways[counts.argmax()], strict=True), first):
        between = text[tokens.ends[at] : tokens.starts[at + 1]]
        written += ("-" if mark & HYPHEN else re.sub(r"\s+", " ", between) if mark else " ") + word
    return replace(form, form=written)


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
