"""The folder of an unfinished build. A step's output appears whole or not at all."""

import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

from compositionality.errors import BuildError


def once(target: Path, fill: Callable[[Path], None]) -> Path:
    """Have `fill` write the folder `target`, unless an earlier attempt has finished it."""
    if not target.parent.is_dir():
        raise BuildError(
            f"A worker cannot see {target.parent}. Put the corpus and the index on a file system "
            "that every worker mounts at the same path."
        )
    if not target.exists():
        attempt = target.with_name(f"{target.name}.{secrets.token_hex(4)}.attempt")
        attempt.mkdir()
        try:
            fill(attempt)
            try:
                attempt.rename(target)
            except OSError:
                if not target.exists():  # Else a twin of this task has won, with the same output.
                    raise
        finally:
            shutil.rmtree(attempt, ignore_errors=True)
    return target


def adopt(work: Path, plan: str) -> Path:
    """The folder for this plan's shards. What another plan or a cut-off step left is removed."""
    folder = work / f"plan-{plan}"
    for stale in (*work.glob("plan-*"), *folder.glob("*.attempt"), work / "generation"):
        if stale != folder:
            shutil.rmtree(stale, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    return folder
