"""A language's own dictionary, which is model-written. docs/dictionaries.md gives its format."""

import functools
import hashlib
from collections import defaultdict
from collections.abc import Iterator, KeysView
from pathlib import Path
from typing import cast

from compositionality.dictionaries.base import Entry, LiteralUse, Meaning, WordClass, spelling
from compositionality.results import Kind

NAME = "idioms"
FILES: dict[Kind, str] = {
    "idiom": "idioms.tsv",
    "proverb": "proverbs.tsv",
    "phrasal_verb": "phrasal_verbs.tsv",
    "compound": "compounds.tsv",
    "term": "terms.tsv",
}
"""Terms are everyday phrases such as "in other words". They are looked up, but are no idioms."""
COLUMNS = ("phrase", "class", "literal", "clear", "variants", "meanings")
EXAMPLES = "examples.tsv"
LITERAL = "literal"
"""In the file of examples, it stands for the number of a meaning."""
BETWEEN_EXAMPLES = " | "
BETWEEN_ITEMS = "; "
BEFORE_PLAIN = " = "

_Row = tuple[Kind, list[str]]


class ShippedDictionary:
    """Rows become entries only when they are asked for, so that it opens quickly."""

    name = NAME

    def __init__(self, folder: Path) -> None:
        self._texts = {kind: (folder / name).read_text("utf-8") for kind, name in FILES.items()}
        self._examples = (folder / EXAMPLES).read_bytes()
        whole = "".join(self._texts.values()).encode() + self._examples
        self.version = hashlib.sha256(whole).hexdigest()[:8]

    def rows(self) -> Iterator[_Row]:
        """The cells of each line after a file's comments and header."""
        for kind, text in self._texts.items():
            lines = [line for line in text.splitlines() if not line.startswith("#")]
            yield from ((kind, line.split("\t")) for line in lines[1:])

    @functools.cached_property
    def _by_spelling(self) -> dict[str, list[_Row]]:
        found = defaultdict(list)
        for row in self.rows():
            phrase, *_, variants, _ = row[1]
            for key in dict.fromkeys(map(spelling, (phrase, *_items(variants)))):
                found[key].append(row)
        return dict(found)

    def spellings(self) -> KeysView[str]:
        return self._by_spelling.keys()

    def look_up(self, spelling: str) -> list[Entry]:
        return list(map(self._entry, self._by_spelling.get(spelling, ())))

    def entries(self) -> Iterator[Entry]:
        return map(self._entry, self.rows())

    @functools.cached_property
    def _shown(self) -> dict[str, str]:
        """The examples of each phrase and reading, which have a tab between them."""
        return dict(line.rpartition("\t")[::2] for line in self._examples.decode().splitlines())

    def _entry(self, row: _Row) -> Entry:
        kind, (phrase, word_class, literal, clear, variants, meanings) = row

        def examples(reading: int | str) -> tuple[str, ...]:
            return _items(self._shown.get(f"{phrase}\t{reading}", ""), BETWEEN_EXAMPLES)

        parts = enumerate((item.partition(BEFORE_PLAIN) for item in _items(meanings)), 1)
        return Entry(
            phrase,
            NAME,
            kind,
            tuple(Meaning(said, plain or None, examples(n)) for n, (said, _, plain) in parts),
            _items(variants),
            figurative=kind != "term",
            literal_use=cast(LiteralUse, literal),
            verbal=word_class == "verb",
            literal_examples=examples(LITERAL),
            clear=clear == "yes",
            word_class=cast(WordClass, word_class),
        )


def _items(cell: str, between: str = BETWEEN_ITEMS) -> tuple[str, ...]:
    return tuple(cell.split(between)) if cell else ()


@functools.cache
def open_shipped(folder: Path) -> ShippedDictionary:
    return ShippedDictionary(folder)
