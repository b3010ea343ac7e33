"""Writing a file or a folder so that it appears whole or not at all."""

import glob
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PARTIAL = ".partial"
"""Ends the name of whatever is still being written, or was when its process was killed."""
PRIVATE = 0o600
"""The mode of a file that quotes what its owner may not want others to read."""


@contextmanager
def replacing(target: Path, *, private: bool = False) -> Iterator[Path]:
    """A new path to write, which is renamed to `target` if the block ends without an exception.

    A reader sees the old content or the new, and a process that has the old file open or mapped is
    not disturbed. The path may be made a folder, if `target` does not exist by the block's end.
    A `private` one is an empty file already, which only its owner can read.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     with replacing(Path(folder, "note")) as partial:
    ...         _ = partial.write_text("whole")
    ...     [(path.name, path.read_text()) for path in Path(folder).iterdir()]
    [('note', 'whole')]
    """
    with scratch_path(target) as partial:
        if private:
            partial.touch(PRIVATE)
        yield partial
        partial.replace(target)


@contextmanager
def scratch_path(target: Path) -> Iterator[Path]:
    """An unused path beside `target`. Whatever stands there at the block's end is removed."""
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}{PARTIAL}")
    try:
        yield partial
    finally:
        _remove(partial)


def remove_leftovers(target: Path) -> None:
    """Clear what killed writers of `target` left. The caller holds a lock against live ones."""
    for partial in target.parent.glob(f".{glob.escape(target.name)}.{'?' * 8}{PARTIAL}"):
        _remove(partial)


def is_public(file: Path) -> bool:
    """Whether every user of this machine can read the file, so that a copy gives nothing away."""
    file = Path(os.path.realpath(file))
    try:
        reached = all(folder.stat().st_mode & stat.S_IXOTH for folder in file.parents)
        return reached and bool(file.stat().st_mode & stat.S_IROTH)
    except OSError:
        return False


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
