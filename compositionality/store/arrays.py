"""Arrays on disk: plain `.npy` files, which are mapped into memory."""

from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from compositionality import array_files


def load(folder: Path, name: str) -> NDArray[Any]:
    return array_files.mapped(folder / f"{name}.npy")


def read(folder: Path, name: str, start: int = 0, stop: int | None = None) -> NDArray[Any]:
    """Copy a slice into memory. The mapping ends here, so a build's footprint stays small."""
    return load(folder, name)[start:stop].copy()
