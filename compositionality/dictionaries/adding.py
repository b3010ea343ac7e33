"""Adding Wiktionary or a glossary to the dictionaries that are on by default."""

import logging
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from compositionality import atomic
from compositionality.dictionaries import added, shipped, wiktextract, wiktionary, wordnet
from compositionality.dictionaries.added import AddedDictionary
from compositionality.dictionaries.base import Entry
from compositionality.dictionaries.glossary_reading import GlossaryFile, read_glossary
from compositionality.dictionaries.selection import NONE, WIKTIONARY
from compositionality.errors import ResourceError, SettingError
from compositionality.formats.decoding import from_system
from compositionality.resources import catalogue, transfer
from compositionality.tables.reading import Column, read_bytes

RESERVED = (shipped.NAME, wordnet.NAME, WIKTIONARY, NONE, "corpus", "allow", "reject")
"""The last three are the sources of marks that no dictionary has."""


def add_wiktionary(
    file: str | os.PathLike[str] | None = None,
    *,
    url: str = catalogue.WIKTIONARY.url,
    progress: bool = True,
) -> AddedDictionary:
    """Add Wiktionary's English phrases to the default dictionaries, and return that `Dictionary`.

    They are read from wiktextract's dump: from a local `file`, or else from `url`. `progress` shows
    a bar on stderr.
    """
    if file is None:
        records = wiktextract.remote_records(url, progress=progress)
        origin = transfer.shown(url)
    else:
        records = wiktextract.local_records(Path(file), progress=progress)
        origin = origin_of(Path(file))
    credit = f"{catalogue.WIKTIONARY.credit}, {catalogue.WIKTIONARY.licence}"
    return added.store(WIKTIONARY, wiktionary.entries_of(records), origin, credit, private=False)


def add_glossary(
    file: str | os.PathLike[str],
    *,
    name: str | None = None,
    replace: bool = False,
    column: Column | None = None,
    meaning_column: Column | None = None,
    plain_column: Column | None = None,
    sheet: str | None = None,
) -> AddedDictionary:
    """Add a glossary's file to the default dictionaries, and return it as a `Dictionary`.

    `name` is by default made from the file's. A dictionary of that name from another file, sheet
    or column is replaced only with `replace`. The other keywords say where the phrases, meanings
    and rewordings stand, if the headers do not. Rows that are left out are logged as warnings.
    """
    path = Path(file).expanduser()
    name = name_for(path) if name is None else name
    layout: dict[str, Any] = {
        "column": column,
        "meaning_column": meaning_column,
        "plain_column": plain_column,
        "sheet": sheet,
    }
    glossary = read_glossary(read_bytes(path), str(path), source=name, **layout)
    for warning in glossary.warnings:
        logging.getLogger(__name__).warning(warning.message)
    return store_glossary(name, glossary, origin_of(path), layout, replace=replace)


def remove_dictionary(name: str) -> None:
    """Delete the added dictionary of this name. Raises SettingError if there is none."""
    added.remove(name)


def store_glossary(
    name: str,
    glossary: GlossaryFile,
    origin: str,
    layout: Mapping[str, Column | None],
    *,
    replace: bool = False,
) -> AddedDictionary:
    """The same part of the same file may be added again. Anything else needs `replace`."""
    if name in RESERVED:
        raise SettingError(f"The name {name!r} is taken. Choose another with --name.")
    chosen = {key: str(value) for key, value in layout.items() if value is not None}
    if not replace and (obstacle := _obstacle(name, glossary.entries, origin, chosen)):
        raise SettingError(
            f"{obstacle} Choose another name with --name, or put this one in its place with "
            "--replace."
        )
    is_public = os.path.isabs(origin) and atomic.is_public(Path(origin))
    return added.store(name, glossary.entries, origin, layout=chosen, private=not is_public)


def _obstacle(
    name: str, entries: Sequence[Entry], origin: str, layout: dict[str, str]
) -> str | None:
    """What would be lost, if the dictionary of this name gave way to these entries."""
    try:
        with added.inspected(name) as old:
            if old is None:
                return None
            flags = (f"--{k.replace('_', '-')} {v}" for k, v in (old.layout() or {}).items())
            source = " ".join([old.origin, *flags])
            is_same_file = old.origin == origin and os.path.isabs(origin)
            if is_same_file and _is_update(old, entries, layout):
                return None
    except added.DamagedError:  # Adding it again is the remedy.
        return None
    except ResourceError:
        return f"There is a dictionary {name!r}, which this user or this release cannot read."
    return f"The dictionary {name!r} was added from {source}."


def _is_update(old: AddedDictionary, entries: Sequence[Entry], layout: dict[str, str]) -> bool:
    """Whether they come from the same part of a file. If that is in doubt, nothing may be lost."""
    if old.layout() == layout:
        return True
    if old.layout() is None and not layout:
        return {entry.phrase for entry in old.entries()} <= {entry.phrase for entry in entries}
    return set(map(added.encoded, old.entries())) <= set(map(added.encoded, entries))


def origin_of(file: Path) -> str:
    return from_system(os.path.abspath(file))


def name_for(file: Path) -> str:
    """
    >>> name_for(Path("docs/Café Terms (2).csv.gz"))
    'cafe-terms-2'
    """
    stem = unicodedata.normalize("NFKD", from_system(file.name).lstrip(".").partition(".")[0])
    letters = stem.encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9_]+", "-", letters).strip("-_")[:64] or "glossary"
