"""Who may read an index. It holds its sources' text, so nobody who may not read them."""

import functools
import os
import stat
from collections.abc import Iterable
from pathlib import Path

ALL_BUT_OWNER = stat.S_IRWXG | stat.S_IRWXO


def barred_from(paths: Iterable[Path], work: Path) -> int:
    """The permission bits of those who cannot read all these, for what is written in `work`."""
    group = work.stat().st_gid

    def barred(path: Path) -> int:
        try:
            status = path.stat()
        except OSError:  # Its reader reports that, and none of its text is indexed.
            return 0
        needed = stat.S_IXOTH if stat.S_ISDIR(status.st_mode) else stat.S_IROTH
        for_others = status.st_mode & needed
        for_group = status.st_mode & needed << 3 if status.st_gid == group else for_others
        return (0 if for_others else stat.S_IRWXO) | (0 if for_group else stat.S_IRWXG)

    @functools.cache
    def on_the_way(folder: Path) -> int:
        real = folder.resolve()
        # A folder that holds the index too guards both alike.
        if work.is_relative_to(real) or real == real.parent:
            return 0
        return barred(real) | on_the_way(real.parent)

    bits = 0
    for path in paths:
        real = Path(os.path.realpath(path)) if path.is_symlink() else path
        bits |= barred(real) | on_the_way(real.parent)
        if bits == ALL_BUT_OWNER:
            break
    return bits


def close(paths: Iterable[Path], bits: int) -> None:
    for path in paths:
        if (mode := stat.S_IMODE(path.stat().st_mode)) & bits:
            path.chmod(mode & ~bits)
