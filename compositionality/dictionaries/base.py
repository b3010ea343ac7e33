"""What a dictionary of phrases is, and what it says of one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, get_args

from compositionality.options import MAX_CHARACTERS
from compositionality.results import DictionaryEntry, DictionaryExample, Kind

KINDS: tuple[Kind, ...] = get_args(Kind)
LiteralUse = Literal["common", "rare", "never"]
WordClass = Literal["verb", "noun", "modifier", "saying"]

_SHORT = 64
_BRACKETED = re.compile(r"\[([^\[\]]+)\]")
_ASCII_TERM = re.compile(r"[a-z0-9]+(?:'[a-z0-9]+)*")


@dataclass(frozen=True)
class Meaning:
    """One sense of a phrase."""

    definition: str
    plain: str | None = None
    """A plain rewording that can stand in the phrase's place. It may have the phrase's slots."""
    examples: tuple[str, ...] = ()
    """Sentences with this sense. The phrase's own words may stand in square brackets."""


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
    literal_examples: tuple[str, ...] = ()
    """Sentences in which the same words are meant literally."""
    clear: bool = False
    """Whether it is so common and so plain that it troubles no reader."""
    word_class: WordClass | None = None
    """What the phrase is in a sentence, where the dictionary tells."""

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
        return DictionaryEntry(
            self.phrase,
            self.source,
            self.kind,
            *shown,
            self.part_of_speech,
            self.examples(),
            self.clear,
        )

    def examples(self) -> list[DictionaryExample]:
        """Each sense's sentences, and then the literal ones."""
        readings = [
            *((s.definition, s.examples) for s in self.senses),
            (None, self.literal_examples),
        ]
        pairs = dict.fromkeys((meaning, each) for meaning, listed in readings for each in listed)
        return [DictionaryExample(unbracketed(each)[0], meaning) for meaning, each in pairs]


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


def unbracketed(example: str) -> tuple[str, list[tuple[int, int]]]:
    """An example's text, and the offsets in it of what stood in brackets.

    >>> unbracketed("We [called] it [off].")
    ('We called it off.', [(3, 9), (13, 16)])
    """
    found = enumerate(_BRACKETED.finditer(example))
    spans = [(each.start() - 2 * n, each.end() - 2 * n - 2) for n, each in found]
    return _BRACKETED.sub(r"\1", example), spans


def spellings_of(entry: Entry) -> list[str]:
    """The keys under which an entry is found."""
    return list(dict.fromkeys(map(spelling, (entry.phrase, *entry.variants))))


def is_phrase(text: str) -> bool:
    """Whether a dictionary can hold this. A single word is never sought."""
    return len(text) <= MAX_CHARACTERS and " " in spelling(text)
