"""The index that is used where none is named."""

import sys
from collections.abc import Callable
from pathlib import Path

from compositionality.errors import BadIndexError, BuildError


def index_or_starter(index: Path | None) -> Path:
    """The named index, else the starter index, which is built here on first use."""
    if index is not None:
        return index
    from filelock import FileLock

    from compositionality.resources import encoder_dir, start_fetching, starter_index_dir

    starter = starter_index_dir()
    if _is_usable(starter):
        return starter
    from compositionality.neural.uses import open_use_model
    from indexer import build_index

    try:
        starter.parent.mkdir(parents=True, exist_ok=True)
        # Processes that start together wait for one build, and do not each run their own.
        with FileLock(starter.with_name(starter.name + ".first-use.lock")):
            if not _is_usable(starter):
                print("No index is named: building the starter index, once.", file=sys.stderr)
                # A failure here is reported by whatever needs that model.
                models: list[Callable[[], object]] = [encoder_dir, open_use_model]
                start_fetching(models)
                build_index("starter", starter, progress=True)
    except OSError as error:
        raise BuildError(
            f"The starter index cannot be written to {starter}: {error.strerror}. "
            "Set COMPOSITIONALITY_CACHE to a folder that you can write to."
        ) from error
    return starter


def _is_usable(index: Path) -> bool:
    from compositionality.store import read_info

    try:
        read_info(index)
    except BadIndexError:
        return False
    return True
