"""From a corpus's dependency triples to Lin's tables, by a merge sort in bounded memory."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.store import arrays
from compositionality.store.collocations import ANY, END, LARGE, RELATIONS, pack, unpack
from compositionality.store.thesaurus import CLASSES
from compositionality.store.vocabulary import Vocabulary
from indexer import saving
from indexer.tables.thesaurus import write_thesaurus

LEAST_LIKELIHOOD = 0.5
RUN_TRIPLES = 1 << 20
_SAMPLES = 256


@dataclass(frozen=True)
class Batch:
    """What patterns or the parser found in one stretch of the corpus."""

    triples: Ints
    """A key for each occurrence."""
    words: Ints
    """For each noun, verb and adjective: `lemma * len(CLASSES) + tag`."""


def write_tables(generation: Path, batches: Iterable[Batch]) -> None:
    """Write the collocation database and the thesaurus. How the batches are cut has no effect."""
    terms = len(Vocabulary(generation))
    seen = np.zeros((terms, len(CLASSES)), np.int64)

    def triples() -> Iterator[Ints]:
        for batch in batches:
            np.add.at(seen.reshape(-1), batch.words, 1)
            yield batch.triples

    with tempfile.TemporaryDirectory(dir=generation) as scratch:
        _write_collocations(generation, _Runs(Path(scratch), triples()), terms)
    write_thesaurus(generation, seen.T)


def log_likelihood(count: Ints, of_head: Ints, of_modifier: Ints, total: int) -> Floats:
    """Dunning's ratio, 2 Σ O ln(O/E), over the four cells of each triple's table.

    >>> log_likelihood(np.array([1, 2]), np.array([2, 2]), np.array([2, 2]), 4).round(3).tolist()
    [0.0, 5.545]
    """
    expected = of_head * (of_modifier / total)
    excess, ratio = count - expected, np.zeros(len(count))
    for cell, sign in (
        (count, 1),
        (of_head - count, -1),
        (of_modifier - count, -1),
        (total - of_head - of_modifier + count, 1),
    ):
        # Every cell is off by the same amount, and this form keeps its digits in a huge table.
        ratio -= cell * np.log1p(np.where(cell > 0, -sign * excess / np.maximum(cell, 1), 0))
    return 2 * ratio


class _Runs:
    """All occurrences of triples on disk, as sorted runs, to be read back in ranges of keys."""

    def __init__(self, folder: Path, batches: Iterable[Ints]) -> None:
        self._folder = folder
        step = max(RUN_TRIPLES // _SAMPLES, 1)
        samples = []
        for number, run in enumerate(_joined(batches)):
            run.sort()
            saving.save(folder, **{str(number): run})
            samples.append(run[step // 2 :: step].copy())
        even = np.sort(np.concatenate(samples))[_SAMPLES::_SAMPLES]
        self._bounds = np.union1d(even, pack(0, np.arange(len(RELATIONS) + 1), 0))
        self._cuts = np.stack(
            [arrays.load(folder, str(n)).searchsorted(self._bounds) for n in range(len(samples))]
        )

    def ranges(self, relation: int) -> Iterator[Ints]:
        """A relation's occurrences, in ascending ranges that are not sorted within."""
        for at in np.flatnonzero(unpack(self._bounds)[1] == relation):
            parts = [
                arrays.read(self._folder, str(number), start, stop)
                for number, (start, stop) in enumerate(self._cuts[:, at : at + 2])
                if start < stop
            ]
            if parts:
                yield np.concatenate(parts)


def _joined(batches: Iterable[Ints]) -> Iterator[Ints]:
    held: list[Ints] = [np.zeros(0, np.int64)]
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= RUN_TRIPLES:
            yield np.concatenate(held)
            del held[1:]
    yield np.concatenate(held)


def _write_collocations(generation: Path, runs: _Runs, terms: int) -> None:
    with (
        writing_counts(generation, "collocation") as add_triples,
        writing_counts(generation, "marginal") as add_marginals,
    ):
        for relation in range(len(RELATIONS)):
            found, kept = np.zeros((2, 2, terms), np.int64)
            for occurrences in runs.ranges(relation):
                for side, words in enumerate(unpack(occurrences)[::2]):
                    np.add.at(found[side], words, 1)
            total = int(found[0].sum())
            for occurrences in runs.ranges(relation):
                keys, counts = np.unique(occurrences, return_counts=True)
                heads, _, modifiers = unpack(keys)
                ratios = log_likelihood(counts, found[0][heads], found[1][modifiers], total)
                passed = np.flatnonzero(ratios > LEAST_LIKELIHOOD)
                add_triples(keys[passed], counts[passed])
                for side, words in enumerate((heads, modifiers)):
                    np.add.at(kept[side], words[passed], counts[passed])
            heads, modifiers = np.flatnonzero(kept[0]), np.flatnonzero(kept[1])
            if len(heads):
                add_marginals(pack(heads, relation, ANY), kept[0][heads])
                add_marginals(pack(ANY, relation, modifiers), kept[1][modifiers])
                add_marginals(pack(ANY, relation, np.array([ANY])), kept[0].sum(keepdims=True))


@contextmanager
def writing_counts(folder: Path, name: str) -> Iterator[Callable[[Ints, Ints], None]]:
    """Give a function that takes (keys, counts), the keys ascending from call to call."""
    large = []
    with (
        saving.growing(folder, f"{name}_keys", np.int64) as add_keys,
        saving.growing(folder, f"{name}_counts", np.uint8) as add_counts,
    ):

        def add(keys: Ints, counts: Ints) -> None:
            add_keys(keys)
            add_counts(np.minimum(counts, LARGE))
            large.append(np.stack([keys[counts >= LARGE], counts[counts >= LARGE]]))

        yield add
        add(np.array([END]), np.array([0]))
    saving.save(folder, **{f"{name}_large": np.concatenate(large, axis=1)})
