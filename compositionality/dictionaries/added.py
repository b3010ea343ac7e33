"""The dictionaries that a user has added: a SQLite file each, in one folder.

They are the user's data, so every later release must open a file of any earlier `FORMAT`.
"""

import filecmp
import functools
import hashlib
import itertools
import json
import logging
import os
import re
import shutil
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs

from compositionality import atomic
from compositionality.dictionaries.base import Entry, Meaning, spellings_of
from compositionality.errors import InputError, ResourceError, SettingError
from compositionality.resources import catalogue
from compositionality.resources.cache import cache_dir
from compositionality.resources.transfer import checksum_of

FORMAT = 1
VARIABLE = "COMPOSITIONALITY_DICTIONARY_FOLDER"
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
"""A name stands in a file's name and in the signature. With no dot, it is never a glossary's."""

_SUFFIX = ".sqlite"
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA user_version = {FORMAT};
    CREATE TABLE about (version TEXT, size INTEGER, origin TEXT, credit TEXT);
    CREATE TABLE layout (choices TEXT);
    CREATE TABLE entries (number INTEGER PRIMARY KEY, entry TEXT NOT NULL);
    CREATE TABLE spellings (spelling TEXT, number INTEGER, PRIMARY KEY (spelling, number))
        WITHOUT ROWID;
"""
_PAGE = 2000
_KEPT_OPEN = 64
_TAKEN_OVER = ".taken-from-cache"
"""A folder with an empty file for each dictionary that was taken out of a cache, by its content."""


class DamagedError(ResourceError):
    """A dictionary's file holds nothing that could be kept."""


def folder() -> Path:
    """Where added dictionaries are kept. It may not exist yet."""
    if chosen := os.environ.get(VARIABLE):
        return Path(chosen).expanduser().absolute()
    own = platformdirs.user_data_path("compositionality", appauthor=False) / "dictionaries"
    return _take_over(cached, own) if (cached := _cached_folder()) else own


def _cached_folder() -> Path | None:
    """Where version 0.1 kept them, if that is not where they belong."""
    is_used = os.environ.get("COMPOSITIONALITY_CACHE") and not os.environ.get(VARIABLE)
    return cache_dir() / "dictionaries" if is_used else None


@functools.cache
def _take_over(cached: Path, own: Path) -> Path:
    """Bring a cache's dictionaries to the user's data, each once. Gives the folder to use.

    The cache keeps its copies: it may serve other users, or outlive a container's home folder.
    """
    try:
        for file in sorted(cached.glob(f"*{_SUFFIX}")):
            mark = own / _TAKEN_OVER / f"{file.stem}-{checksum_of(file)[:16]}"
            if not mark.exists():
                mark.parent.mkdir(parents=True, exist_ok=True)
                _copy(file, own)
                mark.touch()
    except OSError as error:
        logging.getLogger(__name__).warning(
            f"The dictionaries in {cached} cannot be moved to {own} ({error.strerror}), so they "
            f"are used where they are. Do not delete them, or set {VARIABLE} and copy them there."
        )
        return cached
    return own


def _copy(file: Path, own: Path) -> None:
    """Under another name, if the user has another dictionary of this one."""
    numbered = (f"{file.stem[:60]}-{number}{_SUFFIX}" for number in itertools.count(2))
    for name in itertools.chain([file.name], numbered):
        if not (own / name).exists():
            with atomic.replacing(own / name, private=not atomic.is_public(file)) as partial:
                shutil.copyfile(file, partial)
            logging.getLogger(__name__).warning(f"The dictionary {file} is now {own / name}.")
            return
        # A second Wiktionary would pass for a glossary, and outrank our own idioms.
        if file.stem == catalogue.WIKTIONARY.name or filecmp.cmp(file, own / name, shallow=False):
            return


def names() -> list[str]:
    """Of all that were added, damaged ones too."""
    stems = (path.stem for path in folder().glob(f"*{_SUFFIX}"))
    return sorted(filter(NAME.fullmatch, stems))


class AddedDictionary:
    """Entries stay on the disk until they are asked for. It outlives its file's removal."""

    def __init__(self, path: Path) -> None:
        self.name, self._path, self._lock = path.stem, path, threading.Lock()
        with self._reading():
            # A file is replaced whole and never changed, so no locks are needed.
            address = f"{path.as_uri()}?immutable=1&mode=ro"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            weakref.finalize(self, self._database.close)
            if self._select("PRAGMA user_version")[0][0] > FORMAT:
                raise ResourceError(
                    f"The dictionary {self.name!r} in {path.parent} was added by a later release. "
                    f"Upgrade, or run: compositionality dictionary remove {self.name}"
                )
            (about,) = self._select("SELECT version, size, origin, credit FROM about")
        self.version: str = about[0]
        self.size: int = about[1]
        self.origin: str = about[2]
        """The file or address that it was read from."""
        self.credit: str | None = about[3]

    def layout(self) -> dict[str, str] | None:
        """The sheet and the columns that it was read from. None if the file does not say."""
        if not self._select("SELECT name FROM sqlite_master WHERE name = 'layout'"):
            return None
        return dict(json.loads(self._select("SELECT choices FROM layout")[0][0]))

    def close(self) -> None:
        self._database.close()

    def spellings(self) -> list[str]:
        return [key for (key,) in self._select("SELECT DISTINCT spelling FROM spellings")]

    def look_up(self, spelling: str) -> list[Entry]:
        query = "SELECT entry FROM spellings JOIN entries USING (number) WHERE spelling = ?"
        return [self._entry(text) for (text,) in self._select(f"{query} ORDER BY number", spelling)]

    def entries(self) -> Iterator[Entry]:
        return map(self._entry, self._texts())

    def verify(self) -> None:
        """Read the whole file, and raise ResourceError if it is not as it was written."""
        digest = hashlib.sha256()
        with self._reading():
            for text in self._texts():
                digest.update(text.encode())
            is_sound = self._select("PRAGMA integrity_check") == [("ok",)]
            if not is_sound or not digest.hexdigest().startswith(self.version):
                raise ValueError("its checksum is wrong")

    def _texts(self) -> Iterator[str]:
        query = "SELECT entry FROM entries WHERE number >= ? ORDER BY number LIMIT ?"
        for first in range(0, self.size, _PAGE):
            yield from (text for (text,) in self._select(query, first, _PAGE))

    def _entry(self, text: str) -> Entry:
        with self._reading():
            return decoded(text, self.name)

    def _select(self, query: str, *values: str | int) -> list[Any]:
        with self._lock, self._reading():
            return self._database.execute(query, values).fetchall()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, ValueError, LookupError, TypeError) as error:
            raise (DamagedError if os.access(self._path, os.R_OK) else ResourceError)(
                f"The dictionary {self.name!r} is damaged or cannot be read ({self._path}: "
                f"{error}). Add it again, or run: compositionality dictionary remove {self.name}"
            ) from error


def open_added(name: str) -> AddedDictionary | None:
    """None if there is none of that name. While its file is unchanged, this costs one `stat`."""
    path = _path(name)
    if path is None or not os.path.exists(path):
        return None
    return _open(path, stamp(path))


@contextmanager
def inspected(name: str) -> Iterator[AddedDictionary | None]:
    """The same, but closed at the block's end, since Windows replaces no file that is open."""
    path = _path(name)
    if path is None or not os.path.exists(path):
        yield None
        return
    with closing(AddedDictionary(path)) as dictionary:
        yield dictionary


def stamp(path: Path) -> tuple[int, ...]:
    """Changes when the file is written or replaced."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@functools.lru_cache(_KEPT_OPEN)
def _open(path: Path, _stamp: tuple[int, ...]) -> AddedDictionary:
    return AddedDictionary(path)


def _path(name: str) -> Path | None:
    return folder() / f"{name}{_SUFFIX}" if NAME.fullmatch(name) else None


def store(
    name: str,
    entries: Iterable[Entry],
    origin: str,
    credit: str | None = None,
    *,
    layout: Mapping[str, str] | None = None,
    private: bool = True,
) -> AddedDictionary:
    """Write a dictionary. One of the same name stays until the new one is whole."""
    import filelock

    if (path := _path(name)) is None:
        raise SettingError(
            f"{name!r} cannot be a dictionary's name. Give --name up to 64 lower-case letters, "
            "digits, hyphens and underscores."
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(path.with_name(f".{name}.lock")):
            atomic.remove_leftovers(path)
            with (
                atomic.replacing(path, private=private) as partial,
                closing(sqlite3.connect(partial)) as database,
            ):
                _write(database, entries, origin, credit, layout or {})
    except (OSError, sqlite3.OperationalError) as error:
        raise ResourceError(
            f"Cannot write to {path.parent} ({getattr(error, 'strerror', None) or error}). "
            f"Free some space, or set {VARIABLE} to a folder that you can write to."
        ) from error
    return _open(path, stamp(path))


def remove(name: str) -> None:
    if (path := _path(name)) is None or not os.path.lexists(path):
        there = ", ".join(names()) or "none"
        raise SettingError(f"No dictionary {name!r} was added. The added ones are: {there}.")
    if cached := _cached_folder():
        with suppress(OSError):
            if cached != path.parent and filecmp.cmp(cached / path.name, path, shallow=False):
                (cached / path.name).unlink()
    path.unlink()


def _write(
    database: sqlite3.Connection,
    entries: Iterable[Entry],
    origin: str,
    credit: str | None,
    layout: Mapping[str, str],
) -> None:
    database.executescript(_SCHEMA)
    digest, size = hashlib.sha256(), 0
    for entry in entries:
        text = encoded(entry)
        digest.update(text.encode())
        database.execute("INSERT INTO entries VALUES (?, ?)", (size, text))
        keys = ((key, size) for key in spellings_of(entry))
        database.executemany("INSERT INTO spellings VALUES (?, ?)", keys)
        size += 1
    if not size:
        raise InputError(f"{origin} holds no phrase. Check the file.")
    about = digest.hexdigest()[:8], size, origin, credit
    database.execute("INSERT INTO about VALUES (?, ?, ?, ?)", about)
    database.execute("INSERT INTO layout VALUES (?)", [json.dumps(layout)])
    database.commit()


def encoded(entry: Entry) -> str:
    """An entry as it is stored. The order is the format's, whatever becomes of `Entry`."""
    senses = [[sense.definition, sense.plain] for sense in entry.senses]
    about = entry.figurative, entry.literal_use, entry.verbal, entry.inflects
    row = entry.phrase, entry.kind, senses, entry.variants, entry.labels, *about
    examples = [sense.examples for sense in entry.senses]
    more = examples, entry.literal_examples, entry.clear, entry.word_class
    if entry.part_of_speech:
        return json.dumps((*row, *more, entry.part_of_speech), separators=(",", ":"))
    return json.dumps(row + more if any((*examples, *more[1:])) else row, separators=(",", ":"))


def decoded(text: str, source: str) -> Entry:
    phrase, kind, senses, variants, labels, *about = json.loads(text)
    figurative, literal_use, verbal, inflects, *more = about
    more = more or [[()] * len(senses), (), False, None]
    examples, literal_examples, clear, word_class, *part_of_speech = more
    return Entry(
        phrase,
        source,
        kind,
        tuple(Meaning(a, b, tuple(own)) for (a, b), own in zip(senses, examples, strict=True)),
        tuple(variants),
        figurative=figurative,
        literal_use=literal_use,
        verbal=verbal,
        inflects=inflects,
        labels=tuple(labels),
        literal_examples=tuple(literal_examples),
        clear=clear,
        word_class=word_class,
        part_of_speech=part_of_speech[0] if part_of_speech else None,
    )
