"""A sieve that lets a whole corpus's runs of words be counted at once.

Terms that may be forms of one word share a stem, so that the forms of a phrase fall together. That
only proposes phrases. Which forms count as one, and so its frequency, the grammar decides.
"""

import numpy as np

from compositionality.array_types import Ints
from compositionality.discovery.candidates.shapes import LETTERS, letters_of
from compositionality.store.index import Index
from compositionality.text.morphology import Morphology
from compositionality.text.tags import Tag


class Stems:
    """The corpus's terms in groups. A stem is named by one of its terms."""

    def __init__(self, index: Index, of_term: Ints) -> None:
        self.of_term = of_term
        self.letters = letters_of(index)
        self._terms = np.argsort(of_term, kind="stable")
        self._bounds = np.searchsorted(of_term[self._terms], np.arange(len(of_term) + 1))
        self.counts = np.bincount(of_term, np.diff(index.corpus.offsets), len(of_term))
        """How often each stem occurs."""

    @property
    def groups(self) -> tuple[Ints, Ints]:
        """For kernels: the terms in order of their stems, and where each stem's start."""
        return self._terms, self._bounds

    def terms(self, first: int, stop: int | None = None) -> Ints:
        """The terms of one stem, or of a range of them."""
        return self._terms[self._bounds[first] : self._bounds[stop or first + 1]]

    def spell(self, terms: Ints) -> str:
        """Each term's letter. A word that the corpus lacks, -1, fits no shape."""
        return "".join(LETTERS[letter] for letter in (self.letters[terms] * (terms >= 0)).tolist())


def all_inflections(index: Index) -> Stems:
    """For idioms, whose verbs, nouns and possessives vary."""
    words = index.words
    usual, verbs = words.usual_lemmas, words.lemmas[Tag.VERB]
    # "paved" and "paving" have entries of their own, and are forms of "pave" all the same.
    lemmas = np.where((usual == np.arange(len(usual))) & (verbs >= 0), verbs, usual)
    of_term = lemmas[lemmas]
    closed = np.flatnonzero(words.tags >= Tag.NUMBER)
    of_term[closed] = closed
    cues = index.language.corpus_words
    for members in (index.language.words.possessives, cues.reflexives, cues.indefinite_articles):
        terms = index.vocabulary.known(members)
        of_term[terms] = terms[:1]
    return Stems(index, of_term)


def plurals(index: Index, morphology: Morphology) -> Stems:
    """For terms, in which only number varies: a "named pipe" is no "name pipe"."""
    words, vocabulary = index.words, index.vocabulary
    nouns, own = words.lemmas[Tag.NOUN], np.arange(len(vocabulary))
    of_term = np.where((nouns >= 0) & (words.tags < Tag.NUMBER), nouns, own).astype(nouns.dtype)
    # A field's own words are those that WordNet lacks, so the index has no lemma for them.
    unknown = np.flatnonzero((words.tags == Tag.UNKNOWN) & (index.corpus.counts(own) > 1))
    shortest = [min(morphology.forms(vocabulary[int(t)], Tag.UNKNOWN), key=len) for t in unknown]
    singulars = vocabulary.ids(shortest)
    found = (singulars >= 0) & (words.tags[singulars] < Tag.NUMBER)
    of_term[unknown[found]] = singulars[found]
    return Stems(index, of_term[of_term])
