"""Which sources an index was made from."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from compositionality.errors import InputError
from compositionality.store.generations import current_name

_PIPE = "-"
_NAMES_SHOWN = 5
_NAME_CHARACTERS = 80


def name_of(source: str | Path) -> str:
    """Without its folders, since the service publishes it."""
    return os.path.basename(os.path.abspath(source)).encode(errors="replace").decode()


def origin_of(source: str | Path) -> str:
    """The same for the same file or folder, however it is reached, and for a named corpus."""
    path = Path(source).expanduser()
    place = path.resolve() if path.is_file() or path.is_dir() else source
    return hashlib.sha256(os.fsencode(place)).hexdigest()[:16]


def refuse_indexes(sources: Sequence[str | Path], target: Path) -> None:
    """Whoever names an index as a source wants its documents, and a build would pass over them."""
    for source in sources:
        if current_name(folder := Path(source).expanduser()):
            step = "" if folder.resolve() == target else f"copy it to {target}, and then "
            raise InputError(
                f"{source} is an index, and cannot be a source. To add documents to it, "
                f"{step}run: compositionality index NEW-SOURCE... --index {target} --append"
            )


def is_pipe(source: str | Path) -> bool:
    path = Path(source).expanduser()
    return source == _PIPE or (path.exists() and not path.is_file() and not path.is_dir())


def missing(
    names: Sequence[str], places: Sequence[str], sources: Sequence[str | Path]
) -> list[str]:
    """The names of an index's sources, given with their origins, that are not among these."""
    # Older indexes know only their sources' names.
    known, key = (places, origin_of) if places else (names, name_of)
    kept = {key(source) for source in sources if not is_pipe(source)}
    lost = (name for name, origin in zip(names, known, strict=True) if origin not in kept)
    return ["standard input" if name == _PIPE else name for name in lost]


def some(names: Sequence[str]) -> str:
    """The first few, for a message.

    >>> some(["a", "b", "a", "c", "d", "e", "f", "g"])
    "'a', 'b', 'c', 'd', 'e' and 2 more"
    """
    distinct = list(dict.fromkeys(names))
    shown = ", ".join(repr(name[:_NAME_CHARACTERS]) for name in distinct[:_NAMES_SHOWN])
    more = len(distinct) - _NAMES_SHOWN
    return f"{shown} and {more:,} more" if more > 0 else shown
