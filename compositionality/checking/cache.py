"""Earlier results, by the content that they were found in.

It only saves time, so a check goes on without it when it is damaged, locked or read-only.
"""

import functools
import hashlib
import json
import os
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from compositionality.resources import cache_dir

FILE_NAME = "check-results.sqlite"

_KEPT_DAYS = 30
_PATIENCE_SECONDS = 2
_SCHEMA = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, day INTEGER, value TEXT);
    CREATE INDEX IF NOT EXISTS by_day ON results (day);
"""


def key_of(content: bytes | str, *conditions: object) -> bytes:
    """It is the same as long as the conditions and this package's code are."""
    digest = hashlib.sha256(_code_digest() + ascii(conditions).encode())
    digest.update(content.encode(errors="surrogatepass") if isinstance(content, str) else content)
    return digest.digest()[:16]


class ResultCache:
    """JSON values."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._today = int(time.time() // 86400)
        self.is_damaged = False

    def get(self, key: bytes) -> Any:
        """None if there is no such value."""
        with self._guard():
            for (value,) in self._database.execute("SELECT value FROM results WHERE key=?", [key]):
                return json.loads(value)
        return None

    def put(self, values: Mapping[bytes, object]) -> None:
        rows = [(key, self._today, json.dumps(value)) for key, value in values.items()]
        with self._guard(), self._database:
            self._database.execute("DELETE FROM results WHERE day<?", [self._today - _KEPT_DAYS])
            self._database.executemany("REPLACE INTO results VALUES (?, ?, ?)", rows)

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError:
            pass
        except (sqlite3.DatabaseError, ValueError):
            self.is_damaged = True


@contextmanager
def open_cache(*, stored: bool = True) -> Iterator[ResultCache]:
    """One that is not `stored` still spares a run the passages that its files share."""
    file = cache_dir() / FILE_NAME
    with closing((_stored(file) if stored else None) or _connect(":memory:")) as database:
        cache = ResultCache(database)
        yield cache
    if cache.is_damaged:
        with suppress(OSError):
            file.unlink()


def _stored(file: Path) -> sqlite3.Connection | None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        # It quotes the user's documents.
        file.touch(0o600)
        return _connect(file)
    except (OSError, sqlite3.OperationalError):
        return None
    except sqlite3.DatabaseError:
        with suppress(OSError):
            file.unlink()
        return None


def _connect(file: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(file, timeout=_PATIENCE_SECONDS)
    database.executescript(_SCHEMA)
    return database


@functools.cache
def _code_digest(package: Path = Path(__file__).parents[1]) -> bytes:
    """Two installations from different commits may have one version number.

    The files' times would not do, since CI installs the same ones anew for each run.
    """
    digest = hashlib.sha256()
    walk = os.walk(package)
    sources = (os.path.join(top, n) for top, _, names in walk for n in names if n.endswith(".py"))
    for source in sorted(sources):
        with open(source, "rb") as file:
            digest.update(file.read())
    return digest.digest()
