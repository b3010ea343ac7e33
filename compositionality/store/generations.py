"""An index folder: a lock, immutable generations, and `CURRENT`, which names the one in use."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from compositionality.errors import BadIndexError
from compositionality.store.manifest import build_command, refusal

_T = TypeVar("_T")

CURRENT = "CURRENT"
LOCK = "compositionality.lock"
WORK = ".unfinished-build"
GENERATION = re.compile(r"generation-[0-9a-f]{12}")


def current_name(index: Path) -> str | None:
    """The published generation's name, if there is one."""
    try:
        name = (index / CURRENT).read_text("latin-1").strip()
    except OSError:
        return None
    return name if GENERATION.fullmatch(name) else None


def open_current(index: Path, opener: Callable[[Path], _T]) -> _T:
    """Apply `opener` to the published generation, and again if a build replaces it meanwhile."""
    while True:
        name = current_name(index)
        if name is None:
            raise _no_index(index)
        try:
            return opener(index / name)
        except Exception as error:
            if current_name(index) != name:
                continue
            if isinstance(error, FileNotFoundError) and name in str(error.filename):
                raise refusal(index, f"lacks {Path(error.filename).name}") from error
            raise


def _no_index(index: Path) -> BadIndexError:
    command = build_command(index)
    if not index.exists():
        return BadIndexError(f"There is no index at {index}. Build one: {command}")
    if not all(os.access(path, os.R_OK) for path in (index, *index.glob(CURRENT))):
        return BadIndexError(f"{index} may not be read. Give this user read access to it.")
    if any(index.glob("segments_*")):
        return BadIndexError(
            f"{index} is a plain Lucene or pyserini index, which lacks the token arrays. Build "
            "one from the same corpus in a new folder: compositionality index SOURCE... --index DIR"
        )
    if (index / WORK).exists():
        return BadIndexError(
            f"The build of {index} has not finished. Wait, or resume it: {command}"
        )
    if any(index.glob("generation-*")):
        return refusal(index, f"is damaged: its file {CURRENT} is missing or unreadable")
    return BadIndexError(
        f"{index} is not an index. Name an index's folder, or build one in a new folder: "
        "compositionality index SOURCE... --index DIR"
    )
