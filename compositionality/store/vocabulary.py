"""Terms and their ids. Ids run from the most frequent term down, ties in byte order."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from compositionality.array_types import Bools, Bytes, Ints
from compositionality.store import arrays
from compositionality.store.kernels import kernel


class Vocabulary:
    """Look-ups over mapped arrays, so opening costs nothing however many terms there are."""

    def __init__(self, folder: Path) -> None:
        self._bytes = arrays.load(folder, "term_bytes")
        self._bounds = arrays.load(folder, "term_bounds")
        self.by_spelling = arrays.load(folder, "terms_by_spelling")
        """Ids in the terms' byte order, which is Lucene's order."""

    def __len__(self) -> int:
        return len(self.by_spelling)

    def __getitem__(self, term: int) -> str:
        return self._bytes[self._bounds[term] : self._bounds[term + 1]].tobytes().decode()

    def ids(self, terms: Sequence[str]) -> Ints:
        """Each term's id, or -1 where the corpus lacks it."""
        lines = np.frombuffer("".join(f"{term}\n" for term in terms).encode(), np.uint8)
        return _look_up(lines, len(terms), self._bytes, self._bounds, self.by_spelling)

    def known(self, terms: Sequence[str]) -> Ints:
        """The ids of those terms that the corpus has, in the order given."""
        ids = self.ids(terms)
        return ids[ids >= 0]

    def starts_with_digit(self) -> Bools:
        """A truth value for each term."""
        first: Bytes = self._bytes[self._bounds[:-1]]
        is_digit: Bools = (first >= ord("0")) & (first <= ord("9"))
        return is_digit


@kernel
def _compare(left: Bytes, right: Bytes) -> int:
    for at in range(min(len(left), len(right))):
        if left[at] != right[at]:
            return -1 if left[at] < right[at] else 1
    return len(left) - len(right)


@kernel
def _look_up(lines: Bytes, count: int, spelled: Bytes, bounds: Ints, order: Ints) -> Ints:
    ids = np.full(count, -1, np.int64)
    start = 0
    for line in range(count):
        end = start
        while lines[end] != 10:
            end += 1
        low, high = 0, len(order)
        while low < high:
            middle = (low + high) // 2
            term = order[middle]
            sign = _compare(spelled[bounds[term] : bounds[term + 1]], lines[start:end])
            if sign == 0:
                ids[line] = term
                break
            if sign < 0:
                low = middle + 1
            else:
                high = middle
        start = end + 1
    return ids
