"""Writes a table from keys to counts, as `collocations.Counts` reads it."""

import shutil
import tempfile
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
    with tempfile.TemporaryFile(dir=folder) as all_keys, tempfile.TemporaryFile(dir=folder) as rest:

        def add(keys: Ints, counts: Ints) -> None:
            all_keys.write(keys.data)
            rest.write(np.minimum(counts, LARGE).astype(np.uint8).data)
            large.append(np.stack([keys[counts >= LARGE], counts[counts >= LARGE]]))

        yield add
        add(np.array([END]), np.array([0]))
        shape = (rest.tell(),)
        for column, kind, source in (("keys", np.int64, all_keys), ("counts", np.uint8, rest)):
            source.seek(0)
            with saving.writing(folder, f"{name}_{column}", kind, shape) as file:
                shutil.copyfileobj(source, file)
    saving.save(folder, **{f"{name}_large": np.concatenate(large, axis=1)})
