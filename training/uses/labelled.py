"""The labelled uses, public and our own, and which of them no fit may see."""

import csv
import functools
import hashlib
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from compositionality.languages.en.words import CLOSED_CLASSES
from compositionality.results import Use, UseLabel
from compositionality.tables.uses import UseFile, read_uses
from compositionality.text.language import Language
from compositionality.text.tags import Tag
from compositionality.text.tokens import words

DATA = Path(__file__).parent.parent / "data"
_HELD_OUT_ONE_IN = 8


@dataclass(frozen=True)
class LabelledUse:
    phrase: str
    text: str
    offsets: tuple[int, int] | None
    literal: bool

    @property
    def label(self) -> UseLabel:
        return "literal" if self.literal else "idiomatic"


def public(gold: Path, name: str, split: str | None = None) -> list[LabelledUse]:
    """The uses of `gold/uses/NAME.jsonl.xz`."""
    rows = _file(gold / "uses" / f"{name}.jsonl.xz").rows
    return [_labelled(row.use, row.label) for row in rows if split in (None, row.split)]


def _labelled(use: Use, label: UseLabel | None) -> LabelledUse:
    offsets = None if use.start is None or use.end is None else (use.start, use.end)
    return LabelledUse(use.phrase, use.text, offsets, label == "literal")


@functools.cache
def _file(path: Path) -> UseFile:
    return read_uses(path, labelled=True)


def digest(text: str) -> str:
    """Our labels name another's text by this, and hold none of it."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def rows_of(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        table = (line for line in lines if not line.startswith("#"))
        yield from csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)


def _bracketed(phrase: str, marked: str, literal: bool) -> LabelledUse:
    offsets = marked.index("["), marked.index("]") - 1
    return LabelledUse(phrase, marked.replace("[", "").replace("]", ""), offsets, literal)


def pairs() -> list[LabelledUse]:
    """Our contrasting pairs: a figurative use of a phrase, and then a literal one."""
    return [
        _bracketed(row["phrase"], row[column], column == "literal")
        for path in sorted(DATA.glob("pairs*.tsv"))
        for row in rows_of(path)
        for column in ("figurative", "literal")
    ]


def graded() -> list[dict[str, str]]:
    """Our graded phrases. A third are `held_out` of every fit and every choice."""
    rows = list(rows_of(DATA / "graded.tsv"))
    return [
        row | {"split": "fit" if zlib.crc32(row["phrase"].encode()) % 3 else "held_out"}
        for row in rows
    ]


@functools.cache
def key(phrase: str, language: Language) -> tuple[str, ...]:
    """What two spellings of one idiom share: the lemmas of its content words."""
    given, lemma = words(phrase), language.morphology.lemma
    content = [word for word in given if word not in CLOSED_CLASSES]
    if len(content) < 2:
        kept = (Tag.PARTICLE, Tag.PREPOSITION, None)
        content = [word for word in given if CLOSED_CLASSES.get(word) in kept]
    return tuple(sorted(lemma(word, Tag.VERB) or lemma(word, Tag.NOUN) or word for word in content))


class Reserved:
    """The phrases that figures are measured on, and that the adapter is therefore never shown."""

    def __init__(self, gold: Path, language: Language) -> None:
        self._language = language
        uses = public(gold, "magpie", "dev") + public(gold, "semeval2022") + public(gold, "vnc")
        self._measured = self._keys_of(use.phrase for use in uses)
        rated = [row["phrase"] for path in gold.glob("*.tsv") for row in rows_of(path)]
        rated += [row["phrase"] for row in graded() if row["split"] == "held_out"]
        self._keys = self._measured | self._keys_of(rated)
        # Some of our own idioms are held out too, at no cost to MAGPIE's training uses.
        own = self._keys_of(use.phrase for use in pairs())
        own -= self._keys_of(use.phrase for use in public(gold, "magpie", "train"))
        self._keys |= {k for k in own if not zlib.crc32(" ".join(k).encode()) % _HELD_OUT_ONE_IN}

    def _keys_of(self, phrases: Iterable[str]) -> set[tuple[str, ...]]:
        return {key(phrase, self._language) for phrase in set(phrases)}

    def is_measured(self, phrase: str) -> bool:
        """Whether a public set of uses has it, so that only the dictionary may tell of it."""
        return key(phrase, self._language) in self._measured

    def __contains__(self, phrase: str) -> bool:
        return key(phrase, self._language) in self._keys
