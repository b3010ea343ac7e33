"""What a dictionary of phrases is, and what it says of one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, get_args

from compositionality.options import MAX_CHARACTERS
from compositionality.results import DictionaryEntry, Kind

KINDS: tuple[Kind, ...] = get_args(Kind)
LiteralUse = Literal["common", "rare", "never"]

_SHORT = 64
_ASCII_TERM = re.compile(r"[a-z0-9]+(?:'[a-z0-9]+)*")


@dataclass(frozen=True)
class Meaning:
    """One sense of a phrase."""

    definition: str
    plain: str | None = None
    """A plain rewording that can stand in the phrase's place."""


@dataclass(frozen=True)
class Entry:
    """One phrase in one dictionary."""

    phrase: str
    """The dictionary form, which may have slots: "pull someone's leg"."""
    source: str
    """The dictionary's name."""
    kind: Kind
    senses: tuple[Meaning, ...] = ()
    """The commonest first."""
    variants: tuple[str, ...] = ()
    """Other wordings. Inflections are not listed."""
    figurative: bool = True
    """Whether the dictionary says that the phrase is not meant word for word. If it only lists the
    phrase, other evidence has to show that."""
    literal_use: LiteralUse | None = None
    """How often the same words are meant literally, where the dictionary tells."""
    verbal: bool | None = None
    """Whether the first word is a verb that inflects, where the dictionary tells."""
    inflects: bool = True
    """False where no word changes its form, as in the adjective "two-year"."""
    labels: tuple[str, ...] = ()
    """Such as `informal` or `UK`."""
    part_of_speech: str | None = None
    """`noun`, `verb`, `adjective` or `adverb`, where the dictionary tells."""

    @property
    def meanings(self) -> list[str]:
        """The definition of each sense."""
        return list(dict.fromkeys(sense.definition for sense in self.senses))

    @property
    def plain(self) -> list[str]:
        """The plain rewordings of those senses that have one."""
        return list(dict.fromkeys(sense.plain for sense in self.senses if sense.plain))

    def record(self) -> DictionaryEntry:
        """The entry as results show it."""
        shown = self.meanings, self.plain, list(self.variants), list(self.labels)
        return DictionaryEntry(self.phrase, self.source, self.kind, *shown, self.part_of_speech)


class Dictionary(Protocol):
    """A list of phrases with their meanings. It must be safe to share between threads."""

    @property
    def name(self) -> str:
        """What the signature calls it. It is the `source` of its entries."""

    @property
    def version(self) -> str:
        """Changes whenever the entries do. It stands in the signature."""

    def spellings(self) -> Iterable[str]:
        """The `spelling` of every phrase and variant."""

    def look_up(self, spelling: str) -> Sequence[Entry]:
        """The entries of which the phrase or a variant has exactly this `spelling`."""

    def entries(self) -> Iterable[Entry]:
        """All entries, each once."""


def spelling(phrase: str) -> str:
    """The key of a phrase in any dictionary: the tokenizer's terms, with spaces between.

    >>> spelling("First come, first served")
    'first come first served'
    """
    # A dictionary opens by spelling thousands of phrases, and a call of the tokenizer costs more.
    if phrase.isascii() and len(phrase) <= _SHORT:
        return " ".join(_ASCII_TERM.findall(phrase.lower()))
    from compositionality.text.tokens import words

    return " ".join(words(phrase))


def spellings_of(entry: Entry) -> list[str]:
    """The keys under which an entry is found."""
    return list(dict.fromkeys(map(spelling, (entry.phrase, *entry.variants))))


def is_phrase(text: str) -> bool:
    """Whether a dictionary can hold this. A single word is never sought."""
    return len(text) <= MAX_CHARACTERS and " " in spelling(text)
