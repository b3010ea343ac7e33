"""The dictionaries described, and their entries as they are exported."""

from dataclasses import dataclass

from compositionality.dictionaries import added, shipped, wordnet
from compositionality.dictionaries.base import Entry, LiteralUse, WordClass
from compositionality.dictionaries.selection import default_names
from compositionality.errors import ResourceError
from compositionality.resources import catalogue
from compositionality.results import Kind, Record
from compositionality.text.language import open_language

_CREDITS = {
    shipped.NAME: "Model-written for this project, Apache-2.0",
    wordnet.NAME: f"Princeton University, {catalogue.WORDNET.licence}",
}


@dataclass(frozen=True)
class DictionaryInfo(Record):
    """One row of `dictionary list`."""

    name: str
    version: str | None = None
    entries: int | None = None
    """How many it has. WordNet's are not counted, since that would fetch it."""
    origin: str | None = None
    """The file or address that it was added from; null for those that are always there."""
    credit: str | None = None
    error: str | None = None
    """Why it cannot be used, and the remedy."""


def list_dictionaries(*, verify: bool = False) -> list[DictionaryInfo]:
    """The default dictionaries, the most trusted first. `verify` reads the added ones whole."""
    return [info_of(name, verify=verify) for name in default_names()]


def info_of(name: str, *, verify: bool = False) -> DictionaryInfo:
    if opened := open_language().dictionaries().get(name):
        own = opened()
        size = sum(1 for _ in own.rows()) if isinstance(own, shipped.ShippedDictionary) else None
        return DictionaryInfo(name, own.version, size, None, _CREDITS[name])
    try:
        if (found := added.open_added(name)) is None:
            return DictionaryInfo(name)
        if verify:
            found.verify()
    except ResourceError as error:
        return DictionaryInfo(name, error=str(error))
    return DictionaryInfo(name, found.version, found.size, found.origin, found.credit)


@dataclass(frozen=True)
class ExportedEntry(Record):
    """All that an entry says, in fields that a glossary may have too."""

    phrase: str
    kind: Kind
    meanings: list[str]
    plain: list[str]
    plain_for: list[int]
    """For each of `plain`, the number from 1 of the meaning that it rewords."""
    variants: list[str]
    labels: list[str]
    figurative: bool
    literal_use: LiteralUse | None
    verbal: bool | None
    inflects: bool
    examples: list[str]
    examples_for: list[int]
    """As `plain_for`."""
    literal_examples: list[str]
    clear: bool
    word_class: WordClass | None
    part_of_speech: str | None


def exported(entry: Entry) -> ExportedEntry:
    meanings = entry.meanings
    reworded = [(each.plain, each.definition) for each in entry.senses if each.plain]
    shown = dict.fromkeys((one, each.definition) for each in entry.senses for one in each.examples)
    return ExportedEntry(
        entry.phrase,
        entry.kind,
        meanings,
        [plain for plain, _ in reworded],
        [meanings.index(meaning) + 1 for _, meaning in reworded],
        list(entry.variants),
        list(entry.labels),
        entry.figurative,
        entry.literal_use,
        entry.verbal,
        entry.inflects,
        [example for example, _ in shown],
        [meanings.index(meaning) + 1 for _, meaning in shown],
        list(entry.literal_examples),
        entry.clear,
        entry.word_class,
        entry.part_of_speech,
    )
