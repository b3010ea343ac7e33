"""The shapes that an idiom can have, as patterns over one letter for each word."""

import functools
import re
from typing import Literal

import numpy as np

from compositionality.array_types import Bytes
from compositionality.store.index import Index
from compositionality.text.tags import Tag

LONGEST = 6

Shape = Literal[
    "compound", "linked", "binomial", "phrasal", "verbal", "prepositional", "connective", "other"
]

# w content word, d article, s possessive, x "it" or a reflexive, p particle, t preposition,
# o "of", c "and" or "or", and a hyphen for all that no shape holds.
LETTERS = "-wdsxptoc"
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


@functools.lru_cache(1 << 15)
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


def letters_of(index: Index) -> Bytes:
    """Each term's place in `LETTERS`."""
    tags = index.words.tags
    letters = np.zeros(len(tags), np.uint8)
    letters[tags < Tag.NUMBER] = LETTERS.index("w")
    letters[tags == Tag.PARTICLE] = LETTERS.index("p")
    letters[tags == Tag.PREPOSITION] = LETTERS.index("t")
    cues = index.language.corpus_words
    for letter, members in (
        ("d", cues.noun_marks),
        ("s", index.language.words.possessives),
        ("x", cues.object_fillers),
        ("o", cues.genitive_links),
        ("c", cues.conjunctions),
    ):
        letters[index.vocabulary.known(members)] = LETTERS.index(letter)
    return letters
