"""Turns a corpus into an index. `build_index` is the one public name."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from indexer.build import build_index

__all__ = ["build_index"]


def __getattr__(name: str) -> Any:
    # The readers are imported for their option names by commands that build nothing.
    if name == "build_index":
        from indexer.build import build_index

        return build_index
    raise AttributeError(f"module 'indexer' has no attribute {name!r}")
