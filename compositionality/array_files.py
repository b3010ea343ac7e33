"""Opens NumPy's files, from any thread."""

import threading
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# NumPy reads a header with `ast`, which in Python 3.11 can fail when two threads use it at once.
_lock = threading.RLock()


def mapped(file: Path) -> NDArray[Any]:
    """The array of a `.npy` file, read-only. Processes that map the same file share its pages."""
    with _lock:
        return np.asarray(np.load(file, mmap_mode="r"))


def named(file: Path, *names: str) -> dict[str, NDArray[Any]]:
    """These arrays of an `.npz` file, or else all."""
    with _lock, np.load(file) as arrays:
        return {name: arrays[name] for name in names or arrays}
