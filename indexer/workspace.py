"""The folder of an unfinished build. A step's output appears whole or not at all."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from compositionality import atomic
from compositionality.errors import BuildError

_SIZES = ".sizes"


def once(target: Path, fill: Callable[[Path], None]) -> Path:
    """Have `fill` write the folder `target`, unless an earlier attempt has finished it."""
    if not target.parent.is_dir():
        raise BuildError(
            f"A worker cannot see {target.parent}. Put the corpus and the index on a file system "
            "that every worker mounts at the same path."
        )
    if not target.exists():
        try:
            with atomic.replacing(target) as attempt:
                attempt.mkdir()
                fill(attempt)
                _list_sizes(attempt)
        except OSError:
            if not target.exists():  # Else a twin of this task has won, with the same output.
                raise
    return target


def adopt(work: Path, plan: str) -> Path:
    """The folder for this plan's shards. What another plan or a cut-off step left is removed."""
    folder = work / f"plan-{plan}"
    for stale in (*work.glob("plan-*"), *folder.rglob(f"*{atomic.PARTIAL}"), work / "generation"):
        if stale != folder:
            shutil.rmtree(stale, ignore_errors=True)
    # Shards are not flushed to disk, so a power cut can leave a finished one with short files.
    for sizes in list(folder.rglob(_SIZES)):
        if not _is_whole(sizes.parent):
            shutil.rmtree(sizes.parent, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    return folder


def _list_sizes(folder: Path) -> None:
    files = (path for path in folder.rglob("*") if path.is_file())
    sizes = {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}
    (folder / _SIZES).write_text(json.dumps(sizes), "ascii")


def _is_whole(folder: Path) -> bool:
    try:
        sizes = json.loads((folder / _SIZES).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False
