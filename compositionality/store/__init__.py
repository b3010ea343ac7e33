"""Reading an index. The package `indexer` writes one."""

import functools
from pathlib import Path

from compositionality.store.generations import open_current
from compositionality.store.manifest import IndexInfo, read_manifest

__all__ = ["IndexInfo", "read_info"]


def read_info(path: str | Path, *, verify: bool = False) -> IndexInfo:
    """Describe an index without starting Java. With `verify`, check its every byte too."""
    return open_current(
        Path(path).expanduser(), functools.partial(read_manifest, whole=verify)
    ).info
