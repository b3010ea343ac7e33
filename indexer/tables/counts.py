"""Writes a table from keys to counts, as `collocations.Counts` reads it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from compositionality.array_types import Ints
from compositionality.store.collocations import END, LARGE
from indexer import saving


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
