"""Earlier results, by the content that they were found in.

It only saves time, so a check goes on without it when it is damaged, locked or read-only.
"""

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


class ResultCache:
    """JSON values, which hold as long as the `conditions` and this package's code are the same."""

    def __init__(self, database: sqlite3.Connection, conditions: object) -> None:
        self._database = database
        self._salt = hashlib.sha256(ascii((conditions, _code_stamp())).encode())
        self._today = int(time.time() // 86400)
        self.is_damaged = False

    def key(self, content: bytes | str, *details: object) -> bytes:
        digest = self._salt.copy()
        digest.update(ascii(details).encode())
        if isinstance(content, str):
            content = content.encode(errors="surrogatepass")
        digest.update(content)
        return digest.digest()[:16]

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
def open_cache(conditions: object, *, stored: bool = True) -> Iterator[ResultCache]:
    """One that is not `stored` still spares a run the passages that its files share."""
    file = cache_dir() / FILE_NAME
    with closing((_stored(file) if stored else None) or _connect(":memory:")) as database:
        cache = ResultCache(database, conditions)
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


def _code_stamp() -> list[tuple[int, int]]:
    """Two installations from different commits may have one version number."""
    walk = os.walk(Path(__file__).parents[1])
    sources = (os.path.join(top, n) for top, _, names in walk for n in names if n.endswith(".py"))
    return sorted((stat.st_size, stat.st_mtime_ns) for stat in map(os.stat, sources))
