"""A phrase's word on its own: its forms, its vector, and a sample of its other occurrences."""

from dataclasses import dataclass

import numpy as np

from compositionality.array_types import Bools, Ints
from compositionality.store.index import Index
from compositionality.store.kernels import kernel
from compositionality.store.matching import Matches
from compositionality.store.phrase import Phrase
from compositionality.text.language import Language
from compositionality.text.tags import Tag

PHRASE_SAMPLE = 200
WORD_SAMPLE = 400


@dataclass(frozen=True)
class WordUse:
    terms: Ints
    """The ids of its inflections."""
    count: int
    """Their occurrences, those in the phrase included."""
    row: int
    """Its row among the word vectors, or -1."""
    alone: Ints
    """Evenly spaced positions of the word outside the phrase."""


def word_use(
    phrase: Phrase, at: int, matches: Matches, index: Index, language: Language
) -> WordUse:
    word, tag = phrase.base(at), phrase.tags[at]
    # "Older" is more than a form of "old", but "olives" is the "olive" of "olive oil".
    forms = language.morphology.forms(word, Tag.NOUN if tag == Tag.ADJECTIVE else tag)
    terms = index.vocabulary.known(
        list(dict.fromkeys([phrase.lemmas[at], *forms, phrase.words[at]]))
    )
    count = int(index.corpus.counts(terms).sum())
    rows = index.vectors.rows[terms]
    alone = positions_alone(terms, WORD_SAMPLE, matches, index)
    return WordUse(
        terms, count, int(rows[rows >= 0][0]) if rows.max(initial=-1) >= 0 else -1, alone
    )


def positions_alone(terms: Ints, most: int, matches: Matches, index: Index) -> Ints:
    """About so many evenly spaced positions of these terms outside the phrase."""
    count = int(index.corpus.counts(terms).sum())
    # Draw more where the phrase takes much of the word, so that enough is left.
    most *= min(count // max(count - len(matches), 1), 20)
    positions = index.corpus.sample(terms, most)
    return positions[~_inside(positions, matches.starts, matches.lengths)]


@kernel
def is_inside(position: int, starts: Ints, lengths: Ints) -> bool:
    """Whether a position lies in one of a phrase's matches."""
    before = np.searchsorted(starts, position, side="right") - 1
    return bool(before >= 0 and position < starts[before] + lengths[before])


@kernel
def _inside(positions: Ints, starts: Ints, lengths: Ints) -> Bools:
    inside = np.empty(len(positions), np.bool_)
    for at in range(len(positions)):
        inside[at] = is_inside(positions[at], starts, lengths)
    return inside
