"""The shapes that an idiom can have, as patterns over one letter for each word."""

import functools
import re
from typing import Literal

import numpy as np

from compositionality.english import grammar
from compositionality.english.grammar import Tag
from compositionality.kernels import Array
from compositionality.store.index import Index

LONGEST = 6

Shape = Literal[
    "compound", "linked", "binomial", "phrasal", "verbal", "prepositional", "connective", "other"
]

# w content word, d article, s possessive, x "it" or a reflexive, p particle, t preposition,
# o "of", c "and" or "or", and a hyphen for all that no shape holds.
LETTERS = "-wdsxptoc"
_BY_WORD = {
    "d": ("a", "an", "the", "no"),
    "s": grammar.POSSESSIVES,
    "x": ("it", *grammar.REFLEXIVES),
    "o": ("of",),
    "c": ("and", "or"),
}
_OBJECT = "[ds]?ww?"
_LINK = "(?:p?[pto])"
_SHAPES: dict[tuple[Shape, bool], str] = {
    ("phrasal", True): "w(?:p[pto]?|t|xp)",
    ("verbal", True): f"w(?:p?{_OBJECT}|x?{_LINK}{_OBJECT}|[ds]?w{_LINK}[ds]?w|xw)",
    ("compound", False): "www?",
    ("linked", False): f"ww?[pto]{_OBJECT}",
    ("binomial", False): "[pt]?wcw",
    ("prepositional", False): f"{_LINK}{_OBJECT}(?:[pto][ds]?w)?",
    ("connective", False): f"{_LINK}{_OBJECT}[pto]",
}


@functools.cache
def shape_of(letters: str, verbal: bool) -> Shape:
    """The shape of a run, given whether its first word is a verb.

    >>> shape_of("wdw", True), shape_of("wow", False), shape_of("wod", False)
    ('verbal', 'linked', 'other')
    """
    for (shape, with_verb), pattern in _SHAPES.items():
        if with_verb == verbal and re.fullmatch(pattern, letters):
            return shape
    return "other"


def has_shape(letters: str) -> bool:
    return shape_of(letters, True) != "other" or shape_of(letters, False) != "other"


class Stems:
    """The corpus's terms, merged so that all forms of a phrase are one run of stems."""

    def __init__(self, index: Index) -> None:
        words, known = index.words, index.vocabulary.known
        usual, verbs = words.usual_lemmas, words.lemmas[Tag.VERB]
        # "paved" and "paving" have entries of their own, and are forms of "pave" all the same.
        lemmas = np.where((usual == np.arange(len(usual))) & (verbs >= 0), verbs, usual)
        self.of_term: Array = lemmas[lemmas]
        """A stem is named by one of its terms."""
        closed = np.flatnonzero(words.tags >= Tag.NUMBER)
        self.of_term[closed] = closed
        self.letters = np.zeros(len(words.tags), np.uint8)
        """Each term's place in `LETTERS`."""
        self.letters[words.tags < Tag.NUMBER] = LETTERS.index("w")
        self.letters[words.tags == Tag.PARTICLE] = LETTERS.index("p")
        self.letters[words.tags == Tag.PREPOSITION] = LETTERS.index("t")
        for letter, members in _BY_WORD.items():
            self.letters[known(members)] = LETTERS.index(letter)
        for members in (grammar.POSSESSIVES, grammar.REFLEXIVES, ("a", "an")):
            terms = known(members)
            self.of_term[terms] = terms[:1]
        self._terms = np.argsort(self.of_term, kind="stable")
        self._bounds = np.searchsorted(self.of_term[self._terms], np.arange(len(words.tags) + 1))
        self.counts = np.bincount(self.of_term, np.diff(index.corpus.offsets), len(words.tags))
        """How often each stem occurs."""

    def terms(self, first: int, stop: int | None = None) -> Array:
        """The terms of one stem, or of a range of them."""
        return self._terms[self._bounds[first] : self._bounds[stop or first + 1]]

    def spell(self, terms: Array) -> str:
        """Each term's letter. A word that the corpus lacks, -1, fits no shape."""
        return "".join(LETTERS[letter] for letter in (self.letters[terms] * (terms >= 0)).tolist())
