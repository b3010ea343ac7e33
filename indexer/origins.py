"""Which sources an index was made from, and whether a build would lose any of them."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from compositionality.errors import BadIndexError, InputError
from compositionality.store.generations import current_name, open_current
from compositionality.store.manifest import read_manifest

_PIPE = "-"
_NAMES_SHOWN = 3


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


def loss(sources: Sequence[str | Path], index: Path) -> str | None:
    """A warning, if an index is there and these sources are not all of its own."""
    try:
        old = open_current(index, read_manifest)
    except BadIndexError:
        return None
    # Older indexes know only their sources' names.
    known, key = (old.origins, origin_of) if old.origins else (old.info.sources, name_of)
    kept = {key(source) for source in sources if source != _PIPE}
    rows = zip(old.info.sources, known, strict=True)
    lost = list(dict.fromkeys(name for name, origin in rows if origin not in kept))
    if not lost:
        return None
    names = ", ".join("standard input" if name == _PIPE else name for name in lost[:_NAMES_SHOWN])
    if len(lost) > _NAMES_SHOWN:
        names += f" and {len(lost) - _NAMES_SHOWN:,} more"
    return (
        f"{index} holds {old.info.documents:,} documents, and was made from other sources "
        f"({names}). This build replaces it. To add to it instead, give --append."
    )
