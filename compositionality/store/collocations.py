"""Lin's collocation database: how often each (head, relation, modifier) triple of lemmas occurs.

A triple is packed into one integer, and a table is a sorted array of those. The marginals are a
second table of the same kind, in which `ANY` stands for the wild card.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.store import arrays
from compositionality.text.tags import Tag

TERM_BITS = 28
ANY = 2**TERM_BITS - 1
END = 2**63 - 1
"""Closes every table, so that a search always lands on a row."""
LARGE = 255
"""A count takes one byte. The few that reach this one stand in a side table."""
_BLOCK = 1 << 20


@dataclass(frozen=True)
class Relation:
    """A type of dependency, and the parts of speech that it joins."""

    name: str
    head: Tag
    modifier: Tag


PREPOSITIONS = ("of", "in", "on", "to", "for", "with", "at", "by", "from", "into", "under", "over")

# The places in this list are stored in an index.
RELATIONS = (
    Relation("noun-noun", Tag.NOUN, Tag.NOUN),
    Relation("adjective-noun", Tag.NOUN, Tag.ADJECTIVE),
    Relation("verb-object", Tag.VERB, Tag.NOUN),
    Relation("verb-particle", Tag.VERB, Tag.PARTICLE),
    Relation("subject-verb", Tag.VERB, Tag.NOUN),
    Relation("noun-and-noun", Tag.NOUN, Tag.NOUN),
    *(Relation(f"noun-{word}-noun", Tag.NOUN, Tag.NOUN) for word in PREPOSITIONS),
    *(Relation(f"verb-{word}-noun", Tag.VERB, Tag.NOUN) for word in PREPOSITIONS),
)
COMPOUND, ADJECTIVE, OBJECT, PARTICLE, SUBJECT, CONJUNCT, NOUN_PREPOSITION = range(7)
VERB_PREPOSITION = NOUN_PREPOSITION + len(PREPOSITIONS)
"""This and `NOUN_PREPOSITION` each open a run of relations, one for each of `PREPOSITIONS`."""


def pack(head: Ints | int, relation: Ints | int, modifier: Ints | int) -> Ints:
    """Triples as keys, which sort by relation, then head, then modifier.

    >>> [part.tolist() for part in unpack(pack(np.array([7, ANY]), OBJECT, 9))]
    [[7, 268435455], [2, 2], [9, 9]]
    """
    high = np.asarray(relation, np.int64) << TERM_BITS | head
    return np.asarray(high << TERM_BITS | modifier)


def unpack(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """The heads, relations and modifiers."""
    return keys >> TERM_BITS & ANY, keys >> 2 * TERM_BITS, keys & ANY


def mutual_information(count: Ints, of_head: Ints, of_modifier: Ints, total: Ints) -> Floats:
    """Lin's Formula 2: ln(|h r m| |* r *| / (|h r *| |* r m|)), in floats, which cannot wrap."""
    return np.asarray(np.log(count / of_head * (total / of_modifier)))


class Counts:
    """A table from keys to counts."""

    def __init__(self, folder: Path, name: str) -> None:
        self._keys = arrays.load(folder, f"{name}_keys")
        self._counts = arrays.load(folder, f"{name}_counts")
        self._large = arrays.load(folder, f"{name}_large")

    def __len__(self) -> int:
        return len(self._keys) - 1

    def __getitem__(self, keys: Ints) -> Ints:
        """Each key's count, or 0."""
        places = self._keys.searchsorted(keys)
        return self._widen(keys, self._counts[places] * (self._keys[places] == keys))

    def blocks(self, relation: int) -> Iterator[tuple[Ints, Ints]]:
        """One relation's keys and counts in order, a bounded number at a time."""
        start, stop = self._keys.searchsorted(pack(0, np.array([relation, relation + 1]), 0))
        for first in range(start, stop, _BLOCK):
            rows = slice(first, min(first + _BLOCK, stop))
            yield self._keys[rows], self._widen(self._keys[rows], self._counts[rows])

    def _widen(self, keys: Ints, small: Ints) -> Ints:
        counts, large = small.astype(np.int64), small == LARGE
        counts[large] = self._large[1, self._large[0].searchsorted(keys[large])]
        return counts


class Collocations:
    """The triples that passed the log-likelihood filter, and their marginals."""

    def __init__(self, folder: Path) -> None:
        self.triples = Counts(folder, "collocation")
        self.marginals = Counts(folder, "marginal")

    def information(self, keys: Ints, counts: Ints) -> Floats:
        """The mutual information of triples that the database holds."""
        any_head = ANY << TERM_BITS
        sums = self.marginals[np.stack([keys | ANY, keys | any_head, keys | any_head | ANY])]
        return mutual_information(counts, *sums)
