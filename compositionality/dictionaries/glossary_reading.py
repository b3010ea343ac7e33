"""The entries of a user's glossary: a list of phrases, or a table that says more of each."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar, get_args

from compositionality.dictionaries import words
from compositionality.dictionaries.base import (
    KINDS,
    Entry,
    LiteralUse,
    Meaning,
    WordClass,
    is_phrase,
)
from compositionality.errors import InputError
from compositionality.formats.decoding import decode
from compositionality.formats.not_text import ZIP
from compositionality.formats.unpacking import unpacked
from compositionality.options import MAX_CHARACTERS
from compositionality.results import Notice
from compositionality.tables.headers import is_text, key
from compositionality.tables.reading import Column, Table, phrase_column, read_table
from compositionality.tables.sheets import Row, mostly
from compositionality.tables.words import PHRASE, PHRASE_HEADERS, VAGUE_HEADERS
from compositionality.text.language import open_language

T = TypeVar("T")

_KINDS = {key(kind) + ending: kind for kind in KINDS for ending in ("", "s")}
_KINDS |= {word: _KINDS[key(kind)] for word, kind in words.KIND_SYNONYMS.items()}
_LITERAL_USES: dict[str, LiteralUse] = {each: each for each in get_args(LiteralUse)}
_CLASSES: dict[str, WordClass] = {each: each for each in get_args(WordClass)}
_SENTENCES = ("meanings", "examples", "literal_examples")
_TRUTHS = dict.fromkeys(words.YES, True) | dict.fromkeys(words.NO, False)
_KNOWN_HEADERS = {name for names in words.GLOSSARY_HEADERS.values() for name in names}
_LISTS = ("entries", "results", "phrases")
"""The fields under which a JSON object holds its rows."""

_DEFINED = re.compile(r'([^\t;|,:"{\[]*?[^\W\d_][^\t;|,:"]*?)(?::\**| [-–—=]) +([^\t]+)')
_RULER = re.compile(r"-+(  -+)+")
_FORMULA_GUARD = re.compile(r"(?:^|(?<=;))'(?=\s*[-=+@])")
_EMPTY = ("", "-")


@dataclass(frozen=True)
class GlossaryFile:
    entries: list[Entry]
    warnings: list[Notice]


def read_glossary(
    data: bytes,
    name: str,
    *,
    source: str,
    column: Column | None = None,
    meaning_column: Column | None = None,
    plain_column: Column | None = None,
    sheet: str | None = None,
) -> GlossaryFile:
    r"""`name` is what messages call the file, and `source` the entries' dictionary.

    >>> (entry,) = read_glossary(b"Term;Meaning\nblue jam;a delay\n", "a.csv", source="a").entries
    >>> entry.phrase, entry.kind, entry.meanings
    ('blue jam', 'idiom', ['a delay'])
    """
    named = [column, meaning_column, plain_column]
    data = _as_table(unpacked(data, name), name)
    table = _with_header(read_table(data, name=name, sheet=sheet, columns=named))
    chosen = {
        "meanings": (meaning_column, "--meaning-column"),
        "plain": (plain_column, "--plain-column"),
    }
    columns = {
        field: table.find(at, flag) for field, (at, flag) in chosen.items() if at is not None
    }
    place, columns = _columns(table, column, columns)
    entries: dict[tuple[str, str, bool | None], Entry] = {}
    unfit = []
    for row, written in zip(table.rows, table.phrases(place), strict=True):
        if _is_entry(phrase := written.strip("*_`")):
            entry = _entry(phrase, source, _Cells(table, row, columns))
            same = phrase.casefold(), entry.kind, entry.verbal
            entries[same] = _merged(entries[same], entry) if same in entries else entry
        elif row.filled:
            unfit.append(phrase)
    rule = f"An entry has a word or more, and at most {MAX_CHARACTERS} characters."
    if not entries:
        raise InputError(
            f"{name} holds no phrase in {table.listing([place])}. {rule} "
            "Choose another column with --column."
        )
    shown = ", ".join(repr(phrase[:40]) for phrase in unfit[:5]) + ", ..." * (len(unfit) > 5)
    left_out = Notice("not_phrases", f"Left out {len(unfit):,} of the rows: {shown}. {rule}")
    return GlossaryFile(list(entries.values()), [*table.notices, *([left_out] if unfit else [])])


def _is_entry(text: str) -> bool:
    """A team's own jargon may be a single word."""
    return is_phrase(text) or (len(text) <= MAX_CHARACTERS and any(map(str.isalpha, text)))


def list_cell(field: str, items: Sequence[str]) -> str:
    """A list as one cell of a table, from which `read_glossary` gets the same list.

    >>> list_cell("meanings", ["a; b", "c"]), list_cell("plain", ["a; b", "c"])
    ('a; b|c', "['a; b', 'c']")
    """
    is_unclear = any(_between_items(field).search(item) or item[:1] == "[" for item in items)
    return repr(list(items)) if is_unclear else "|".join(items)


def _between_items(field: str) -> re.Pattern[str]:
    """A meaning often has a semicolon of its own."""
    return re.compile("[|;,]" if field == "labels" else "[|]" if field in _SENTENCES else "[|;]")


def _as_table(data: bytes, name: str) -> bytes:
    """Rewrite the layouts that only glossaries have, so that `read_table` can take them."""
    if ZIP.opens(data):
        return data
    text = decode(data, name=name).text
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
        return json.dumps(_listed(value)).encode() if isinstance(value, dict) else data
    lines = [line.strip(" ") for line in text.splitlines()]
    if lines[1:] and _RULER.fullmatch(lines[1]):
        # A table as our commands print it, which ends at the first empty line.
        rows = [re.split("  +", line) for line in lines[: [*lines, ""].index("")]]
        return json.dumps(rows).encode()
    found = {line: _DEFINED.fullmatch(line[:2000]) for line in lines if line[:1] not in ("", "#")}
    if mostly([match is not None for match in found.values()]):
        rows = [[m[1], line[m.start(2) :]] if m else [line] for line, m in found.items()]
        return json.dumps([[PHRASE, "meanings"], *rows]).encode()
    return data


def _listed(value: dict[str, object]) -> object:
    """The rows of a JSON object: a list within it, itself, or a phrase under each key."""
    for field in _LISTS:
        if isinstance(value.get(field), list):
            return value[field]
    if len(value) == 1 and not is_phrase(title := next(iter(value))):
        inner = value[title]
        if isinstance(inner, dict | list):
            return _listed(inner) if isinstance(inner, dict) else inner
    if not (PHRASE_HEADERS | VAGUE_HEADERS).isdisjoint(map(key, value)):
        return [value]
    return [
        {PHRASE: phrase, **(about if isinstance(about, dict) else {"meanings": about})}
        for phrase, about in value.items()
    ]


def _with_header(table: Table) -> Table:
    """A glossary's header may call the phrases anything, as in "Avoid, Use instead"."""
    first, *rest = table.rows
    if table.header or not rest or is_phrase(first[0]):
        return table
    is_header = not _KNOWN_HEADERS.isdisjoint(map(key, first.cells[1:]))
    return replace(table, header=first, rows=rest) if is_header else table


def _columns(
    table: Table, column: Column | None, chosen: dict[str, int]
) -> tuple[int, dict[str, int]]:
    """The place of the phrases, and that of each other field that the table has."""
    named = None if column is None else phrase_column(table, column)
    columns = dict(chosen)
    for field, headers in words.GLOSSARY_HEADERS.items():
        found = [at for header in headers for at in table.headed({header})]
        if found := [at for at in found if at not in (named, *columns.values())]:
            columns.setdefault(field, found[0])
    free = []
    for at in sorted(set(range(table.width)) - {named, *columns.values()}):
        cells = [row[at] for row in table.rows if row[at] not in _EMPTY]
        if cells and "kind" not in columns and all(key(cell) in _KINDS for cell in cells):
            columns["kind"] = at
        elif mostly(list(map(is_text, cells))):
            free.append(at)
    headed = (*table.headed({PHRASE}), *table.headed(PHRASE_HEADERS), *table.headed(VAGUE_HEADERS))
    likely = [at for at in headed if at in free] or (free if columns or not table.header else [])
    place = named if named is not None else likely[0] if likely else phrase_column(table, None)
    others = [at for at in free if at != place]
    if not table.header and not chosen and others:
        if others[1:]:
            raise InputError(
                f"{table.name} has no header to tell apart {table.listing(free)}. Add one, such "
                "as phrase,meaning,plain, and put any cell that holds a comma in double quotes."
            )
        columns["meanings"] = others[0]
    return place, columns


@dataclass(frozen=True)
class _Cells:
    """One row, by the fields of an entry."""

    table: Table
    row: Row
    columns: dict[str, int]

    def text(self, field: str) -> str:
        cell = self.row[self.columns[field]] if field in self.columns else ""
        return "" if cell in _EMPTY else _FORMULA_GUARD.sub("", cell)

    def items(self, field: str) -> list[str]:
        """A list arrives as Python prints one, from JSON and from a data frame alike."""
        cell = self.text(field)
        listed: list[object] = [*_between_items(field).split(cell)]
        if re.fullmatch(r"""\[(['"\d].*)?\]""", cell):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                listed = list(ast.literal_eval(cell))
        return [text for item in listed if item is not None and (text := str(item).strip())]

    def choice(self, field: str, values: dict[str, T], remedy: str) -> T | None:
        if not (cell := self.text(field)):
            return None
        if key(cell) not in values:
            raise InputError(
                f"{self.table.name}, line {self.row.line}: {self.table.label(self.columns[field])} "
                f"is {cell[:40]!r}. Write {remedy}, or leave it empty, or rename the column."
            )
        return values[key(cell)]

    def truth(self, field: str) -> bool | None:
        return self.choice(field, _TRUTHS, "true or false")


def _entry(phrase: str, source: str, cells: _Cells) -> Entry:
    kind = cells.choice("kind", _KINDS, f"one of {', '.join(KINDS)}") or "idiom"
    verbal = cells.truth("verbal")
    is_infinitive = phrase.lower().split()[0] == open_language().words.infinitive_mark
    if verbal is None and kind == "phrasal_verb" and not is_infinitive:
        verbal = True
    return Entry(
        phrase,
        source,
        kind,
        tuple(_senses(cells)),
        tuple(filter(_is_entry, cells.items("variants"))),
        figurative=cells.truth("figurative") is not False,
        literal_use=cells.choice("literal_use", _LITERAL_USES, "common, rare or never"),
        verbal=verbal,
        inflects=cells.truth("inflects") is not False,
        labels=tuple(cells.items("labels")),
        literal_examples=tuple(cells.items("literal_examples")),
        clear=bool(cells.truth("clear")),
        part_of_speech=cells.text("part_of_speech") or None,
        word_class=cells.choice("word_class", _CLASSES, f"one of {', '.join(_CLASSES)}"),
    )


def _senses(cells: _Cells) -> Iterator[Meaning]:
    meanings = cells.items("meanings") or cells.items("plain")[:1]
    plain, examples = (_by_meaning(cells, field, len(meanings)) for field in ("plain", "examples"))
    for meaning, own, shown in zip(meanings, plain, examples, strict=True):
        yield from (Meaning(meaning, each or None, tuple(shown)) for each in own or [""])


def _by_meaning(cells: _Cells, field: str, count: int) -> list[list[str]]:
    """An item goes with the meaning of its number, or else with the one in its own place."""
    items, numbers = cells.items(field), cells.items(f"{field}_for")
    known = [str(number) for number in range(1, count + 1)]
    if known and (len(numbers) != len(items) or not set(numbers) <= set(known)):
        numbers = [known[min(at, count - 1)] for at in range(len(items))]
    return [[item for item, its in zip(items, numbers, strict=True) if its == n] for n in known]


def _merged(first: Entry, second: Entry) -> Entry:
    """A phrase may have a row for each meaning."""
    return replace(
        first,
        senses=tuple(dict.fromkeys(first.senses + second.senses)),
        variants=tuple(dict.fromkeys(first.variants + second.variants)),
        labels=tuple(dict.fromkeys(first.labels + second.labels)),
        literal_examples=tuple(dict.fromkeys(first.literal_examples + second.literal_examples)),
        figurative=first.figurative or second.figurative,
        literal_use=first.literal_use or second.literal_use,
    )
