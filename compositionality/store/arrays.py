"""Arrays on disk: plain `.npy` files, which are mapped into memory."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def load(folder: Path, name: str) -> NDArray[Any]:
    """Map an array read-only. Processes that map the same file share its pages."""
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))


def read(folder: Path, name: str, start: int = 0, stop: int | None = None) -> NDArray[Any]:
    """Copy a slice into memory. The mapping ends here, so a build's footprint stays small."""
    return load(folder, name)[start:stop].copy()
