"""WordNet's files as a database, and the only module that touches NLTK's reader of it.

That reader takes seconds to start, is not thread-safe and returns relations in hash order. So it
is read once, into a SQLite digest in the cache folder that opens at once and has a fixed order.
"""

import functools
import os
import re
import sqlite3
import threading
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import orjson

from compositionality import atomic, resources
from compositionality.errors import ResourceError
from compositionality.languages.en.words import CLOSED_CLASSES, regular_forms
from compositionality.resources import seals
from compositionality.resources.cache import announce, locked
from compositionality.text.tags import OPEN_CLASSES, Tag
from compositionality.text.tokens import words
from compositionality.text.wordnet import CACHED_ROWS, Rows

VERSION = "3.0"
_DIGEST = f"wordnet-{VERSION}-digest-3.sqlite"
_AFTER_DEFINITION = re.compile(r"\s*[;:]\s*(?:[;\"-].*)?$|\s*\".*")
"""NLTK takes the quoted examples out of a gloss, and leaves their semicolons and authors."""


class Digest(Rows):
    """Thread-safe rows of the tables `synsets`, `senses`, `analyses`, `forms` and `bases`."""

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(
            f"{path.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False
        )
        self._lock = threading.Lock()
        self.row = functools.lru_cache(CACHED_ROWS)(self.read)

    def _query(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(sql, values).fetchall()

    def is_sound(self) -> bool:
        """SQLite's own check, which is slower than a seal's. It closes the database."""
        with closing(self._database):
            return self._query("PRAGMA integrity_check") == [("ok",)] and bool(
                self.read("senses", "word")
            )

    def read(self, table: str, key: str | int) -> list[Any]:
        rows = self._query(f"SELECT value FROM {table} WHERE key = ?", key)
        return orjson.loads(rows[0][0]) if rows else []

    def keys(self, table: str, like: str = "%") -> list[str]:
        return [key for (key,) in self._query(f"SELECT key FROM {table} WHERE key LIKE ?", like)]


@functools.cache
def _open(digest: Path, _process: int) -> Digest:
    if not _is_whole(digest):
        source = resources.wordnet_dir()
        with locked(digest):
            if not _is_whole(digest):
                if digest.exists():
                    announce("Preparing WordNet again: its digest was damaged")
                _write_digest(source, digest)
                seals.seal(digest)
    return Digest(digest)


def open_digest() -> Digest:
    """WordNet 3.0, fetched and digested on first use, and again if the digest is damaged."""
    digest = resources.cache_dir() / _DIGEST
    try:
        return _open(digest, os.getpid())
    except (OSError, sqlite3.Error) as error:
        raise ResourceError(
            f"WordNet's digest {digest} cannot be used ({error}). Make sure that its folder is "
            "writable and has 100 MB free."
        ) from error


def _is_whole(digest: Path) -> bool:
    if (state := seals.check(digest)) != "unsealed":
        return state == "whole"
    # One that was copied without its seal takes long to make again, and may be read-only.
    with suppress(sqlite3.Error):
        if digest.exists() and Digest(digest).is_sound():
            with suppress(OSError):
                seals.seal(digest)
            return True
    return False


def _write_digest(source: Path, digest: Path) -> None:
    reader = _nltk_reader(source)
    synsets = sorted(reader.all_synsets(), key=lambda synset: (_tag(synset), synset.offset()))
    numbers = {synset: number for number, synset in enumerate(synsets)}
    senses = _senses(reader, numbers)
    analyses, forms = _morphology(reader, senses)
    atomic.remove_leftovers(digest)
    with (
        atomic.replacing(digest) as partial,
        closing(sqlite3.connect(partial)) as database,
        database,
    ):
        for table, rows in (
            ("synsets", {numbers[synset]: _synset_row(synset, numbers) for synset in synsets}),
            ("senses", senses),
            ("analyses", analyses),
            ("forms", forms),
            ("bases", _other_bases(analyses, forms)),
        ):
            database.execute(f"CREATE TABLE {table} (key PRIMARY KEY, value) WITHOUT ROWID")
            database.executemany(
                f"INSERT INTO {table} VALUES (?, ?)",
                [(key, orjson.dumps(value)) for key, value in sorted(rows.items())],
            )


def _nltk_reader(source: Path) -> Any:
    import nltk.data
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """Other languages' wordnets, which need this mapping, are not used."""

    nltk.data.path.append(str(source.parent.parent))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(source), None)


def _tag(synset: Any) -> int:
    return "nvar".index(synset.pos().replace("s", "a"))


@functools.cache
def _spelling(name: str) -> str:
    return name if name.isalpha() and name.islower() else " ".join(words(name))


def _synset_row(synset: Any, numbers: dict[Any, int]) -> list[Any]:
    def numbered(related: Iterable[Any]) -> list[int]:
        return sorted({numbers[other] for other in related})

    lemmas = synset.lemmas()
    return [
        _tag(synset),
        list(dict.fromkeys(_spelling(lemma.name()) for lemma in lemmas)),
        synset.lexname(),
        _AFTER_DEFINITION.sub("", synset.definition()),
        synset.examples(),
        numbered(synset.hypernyms()),
        numbered(synset.hyponyms()),
        numbered(synset.instance_hypernyms()),
        numbered(synset.instance_hyponyms()),
        numbered(synset.similar_tos()),
        numbered(
            other.synset()
            for lemma in lemmas
            for other in lemma.derivationally_related_forms() + lemma.pertainyms()
        ),
        sorted(usage.lemma_names()[0] for usage in synset.usage_domains()),
    ]


def _senses(reader: Any, numbers: dict[Any, int]) -> dict[str, list[list[Any]]]:
    with reader.open("cntlist.rev") as lines:
        counts = {key: int(count) for key, _, count in map(str.split, lines)}
    senses: dict[str, list[list[Any]]] = defaultdict(list)
    for tag, pos in enumerate("nvar"):
        # Plain spellings first, so that "us" is not led by "U.S.".
        for name in sorted(reader.all_lemma_names(pos), key=lambda n: (not n.isalpha(), n)):
            rows = senses[_spelling(name)]
            for lemma in reader.lemmas(name, pos):
                number = numbers[lemma.synset()]
                if all(row[1] != number for row in rows):
                    count = counts.get(lemma.key(), 0)
                    rows.append([tag, number, count, not lemma.name().islower()])
    return senses


def _morphology(
    reader: Any, senses: dict[str, list[list[Any]]]
) -> tuple[dict[str, list[list[Any]]], dict[str, list[list[Any]]]]:
    """Each form's lemma in each class, and each lemma's forms."""
    analyses: dict[str, list[list[Any]]] = defaultdict(list)
    forms: dict[str, list[list[Any]]] = defaultdict(list)
    for tag, name in zip(OPEN_CLASSES, ("noun", "verb", "adj", "adv"), strict=True):
        counts: Counter[str] = Counter()
        for lemma, rows in senses.items():
            for row in rows:
                if row[0] == tag and " " not in lemma:
                    counts[lemma] += row[2]
        bases: dict[str, set[str]] = defaultdict(set)
        with reader.open(f"{name}.exc") as lines:
            exceptions = {form: rest for form, *rest in map(str.split, lines) if form.isalpha()}
        for lemma in counts:
            for form in regular_forms(lemma, tag):
                # "hoped" is no form of "hop", whose own past is "hopped".
                doubled = lemma + lemma[-1] + form.removeprefix(lemma)
                if len(lemma) > 1 + (tag == Tag.NOUN) and lemma not in exceptions.get(doubled, ()):
                    bases[form].add(lemma)
        for form, lemmas in exceptions.items():
            bases[form] = {lemma for lemma in lemmas if lemma in counts}
        for form in sorted(bases.keys() | counts.keys()):
            lemma = _likeliest_lemma(form, tag, bases[form], counts)
            if lemma:
                analyses[form].append([int(tag), lemma, counts[lemma]])
                for base in sorted(bases[form] & {lemma} if tag != Tag.VERB else bases[form]):
                    forms[base].append([int(tag), form])
    for form, rows in analyses.items():
        rows.sort(key=lambda row: (-row[2], row[1] != form, row[0]))
    return analyses, forms


def _other_bases(
    analyses: dict[str, list[list[Any]]], forms: dict[str, list[list[Any]]]
) -> dict[str, list[str]]:
    """The lemmas that have a form without being its likeliest, as "lie" has "lay"."""
    bases: dict[str, list[str]] = defaultdict(list)
    for lemma, rows in sorted(forms.items()):
        for _, form in rows:
            if all(row[1] != lemma for row in analyses[form]):
                bases[form].append(lemma)
    return bases


def _likeliest_lemma(form: str, tag: Tag, bases: set[str], counts: Counter[str]) -> str:
    own = form if form in counts else ""
    # "was" is no plural of "wa".
    if not bases or (form in CLOSED_CLASSES and tag != Tag.VERB):
        return own
    base = min(bases, key=lambda lemma: (-counts[lemma], -len(lemma), lemma))
    if not own:
        return base
    # A plural with an entry of its own ("cards") is mostly still the plural, whereas a verb or
    # an adjective ("lay", "upper") is mostly itself.
    margin = 0 if tag == Tag.NOUN else 9 * counts[own] + 10
    return base if counts[base] >= counts[own] + margin else own
