"""Writes the arrays that `store.arrays` reads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import DTypeLike, NDArray

from compositionality.atomic import replacing


def position_type(tokens: int) -> np.dtype[np.unsignedinteger]:
    """The narrowest type that holds every position of a corpus.

    >>> position_type(2**32 - 1).name, position_type(2**32).name
    ('uint32', 'uint64')
    """
    return np.dtype(np.uint32 if tokens < 2**32 else np.uint64)


def save(folder: Path, **arrays: NDArray[Any]) -> None:
    for name, array in arrays.items():
        with writing(folder, name, array.dtype, array.shape) as file:
            file.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)


@contextmanager
def writing(
    folder: Path, name: str, dtype: DTypeLike, shape: tuple[int, ...]
) -> Iterator[BinaryIO]:
    """Open an array's file, to be filled in order.

    Plain writes report a full disk as an error, where a writable mapping kills the process. The
    file gets its name last, so a process that has mapped an earlier one is not disturbed.
    """
    with replacing(folder / f"{name}.npy") as partial, partial.open("wb") as file:
        _write_header(file, dtype, shape)
        yield file


@contextmanager
def growing(folder: Path, name: str, dtype: DTypeLike) -> Iterator[Callable[[NDArray[Any]], None]]:
    """Give a function that adds to the end of a flat array, whose length is not known ahead."""
    with writing(folder, name, dtype, (0,)) as file:
        start = file.tell()

        def add(values: NDArray[Any]) -> None:
            file.write(np.ascontiguousarray(values, dtype).data)

        yield add
        length = (file.tell() - start) // np.dtype(dtype).itemsize
        file.seek(0)
        # NumPy pads a header so that the length can grow in place.
        _write_header(file, dtype, (length,))


def _write_header(file: BinaryIO, dtype: DTypeLike, shape: tuple[int, ...]) -> None:
    header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
