"""From what `--index` says to an index: the named one, the starter index, or no corpus."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Final, Literal

from compositionality.errors import BadIndexError, BuildError, SettingError
from compositionality.results import Notice

NO_CORPUS: Final = "none"
IndexChoice = Path | Literal["none"] | None
"""None is the starter index."""
WITHOUT_CORPUS = Notice(
    "no_corpus",
    "No corpus is in use (--index none), so scores rest on the dictionaries and the models. For "
    "counts, concordances and a corpus's own idioms, name an index with --index, or leave that "
    "out to use the starter index.",
)


def index_if_any(index: IndexChoice) -> Path | None:
    """For a job that can do without a corpus."""
    return None if index == NO_CORPUS else index_or_starter(index)


def index_or_starter(index: IndexChoice) -> Path:
    """The named index, else the starter index, which is built here on first use."""
    if index == NO_CORPUS:
        raise SettingError(WITHOUT_CORPUS.message)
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
