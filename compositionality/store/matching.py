"""Where a phrase occurs in an index."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from compositionality.array_types import Flags, Ints
from compositionality.store.corpus import Corpus
from compositionality.store.tokenizer import tokenize
from compositionality.text.tokens import BREAK


@dataclass(frozen=True)
class Matches:
    """A phrase's occurrences: ascending starts, and each one's length in tokens."""

    starts: Ints
    lengths: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def sample(self, most: int) -> "Matches":
        """At most so many, evenly spaced through the corpus."""
        if len(self) <= most:
            return self
        places = (2 * np.arange(most) + 1) * len(self) // (2 * most)
        return Matches(self.starts[places], self.lengths[places])

    @property
    def stops(self) -> Ints:
        return self.starts + self.lengths


NO_MATCHES = Matches(np.zeros(0, np.int64), np.zeros(0, np.int8))


def marks_of(phrase: str) -> Flags | None:
    """The flags of a phrase that has punctuation between its words."""
    flags = tokenize(phrase).flags
    return flags if np.any(flags[1:] & BREAK) else None


def find(corpus: Corpus, slots: Sequence[Ints], gap: Ints, marks: Flags | None = None) -> Matches:
    """Every occurrence of these slots, with or without a word of `gap` after the first.

    `marks` are the flags of a phrase that was given with punctuation, which may then stand there.
    """
    starts = corpus.find(slots) if marks is None else corpus.find_punctuated(slots, marks)
    lengths = np.full(len(starts), len(slots), np.int8)
    if not len(gap) or not len(apart := corpus.find([slots[0], gap, *slots[1:]])):
        return Matches(starts, lengths)
    starts, first = np.unique(np.concatenate([starts, apart]), return_index=True)
    return Matches(starts, len(slots) + (first >= len(lengths)).astype(np.int8))
