"""A glossary's file as a dictionary, without adding it."""

import functools
import hashlib
import re
from collections import defaultdict
from collections.abc import KeysView, Sequence
from pathlib import Path

from compositionality.dictionaries.added import encoded, stamp
from compositionality.dictionaries.base import Entry, spellings_of
from compositionality.errors import InputError
from compositionality.formats.decoding import from_system

_KEPT_OPEN = 32


class Glossary:
    """A `Dictionary` that is held in memory: `Glossary(name, entries)` takes a list of `Entry`.

    It finds each by its phrase and its variants, and its `version` follows from them.
    """

    def __init__(self, name: str, entries: Sequence[Entry]) -> None:
        self.name, self._entries = name, tuple(entries)
        self.version = hashlib.sha256("".join(map(encoded, entries)).encode()).hexdigest()[:8]
        self._by_spelling: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            for key in spellings_of(entry):
                self._by_spelling[key].append(entry)

    def spellings(self) -> KeysView[str]:
        return self._by_spelling.keys()

    def look_up(self, spelling: str) -> tuple[Entry, ...]:
        return tuple(self._by_spelling.get(spelling, ()))

    def entries(self) -> tuple[Entry, ...]:
        return self._entries


def open_glossary(path: Path) -> Glossary:
    """The file is read again only once it has changed."""
    try:
        return _open(path, stamp(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


@functools.lru_cache(_KEPT_OPEN)
def _open(path: Path, _stamp: tuple[int, ...]) -> Glossary:
    from compositionality.dictionaries.glossary_reading import read_glossary

    # The name stands in the signature, and its dot keeps it apart from every other dictionary's.
    name = re.sub(r"[^\w.-]+", "-", from_system(path.name))
    name = name if "." in name else f"./{name}"
    return Glossary(name, read_glossary(path.read_bytes(), name, source=name).entries)
