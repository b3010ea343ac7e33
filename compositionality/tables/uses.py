"""A file with a row for each use: a phrase, its text, and perhaps offsets, a label and a split."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from compositionality.errors import InputError, SettingError
from compositionality.results import Notice, Use, UseLabel
from compositionality.tables.headers import key
from compositionality.tables.reading import Column, Source, Table, read_table
from compositionality.tables.sheets import Row, number, numeric_columns
from compositionality.tables.words import PHRASE_HEADERS, RATING_HEADER, VAGUE_HEADERS

Higher = Literal["literal", "idiomatic"]

TEXT_HEADERS = ("text", "sentence", "context", "example", "usage", "passage", "utterance", "target")
"""In order of preference."""
LABEL_HEADERS = ("label", "goldlabel", "gold", "class", "reading", "sense", "usage", "annotation")
START_HEADERS = ("start", "begin", "startoffset", "startchar", "charstart")
END_HEADERS = ("end", "stop", "endoffset", "endchar", "charend")
SPANS_HEADERS = ("spans", "span", "offsets")
SPLIT_HEADERS = ("split", "partition", "subset")

LITERAL_LABELS = frozenset({"literal", "literally", "lit", "l", "nonidiomatic", "notidiomatic"})
IDIOMATIC_LABELS = frozenset(
    {"idiomatic", "idiomatically", "idiom", "i", "figurative", "figuratively", "fig", "nonliteral"}
)
TRUTH_VALUES = {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}
NO_OFFSET = frozenset({"", "-", "n/a", "na", "nan", "none", "null"})
_PAIRS = re.compile(r"[\s\[(]*(\d{1,9}[\s,:–-]+\d{1,9}(?!\d)[\s,;\[\]()]*)*[\])]*")


@dataclass(frozen=True)
class UseRow:
    """One row of a file of uses."""

    line: int
    use: Use
    label: UseLabel | None = None
    """None unless the file was read with `labelled`."""
    split: str | None = None


@dataclass(frozen=True)
class UseFile:
    """A file's uses, in its order."""

    rows: tuple[UseRow, ...]
    description: str = "uses"
    """The file's name, and how it was read."""
    warnings: tuple[Notice, ...] = ()

    @property
    def uses(self) -> list[Use]:
        """What `Annotator.judge_many` takes."""
        return [row.use for row in self.rows]


def read_uses(
    source: Source | Table,
    *,
    name: str | None = None,
    labelled: bool = False,
    column: Column | None = None,
    text_column: Column | None = None,
    label_column: Column | None = None,
    higher: Higher | None = None,
    split: str | None = None,
    sheet: str | None = None,
) -> UseFile:
    """Read uses from a path or a file's bytes: JSON Lines or any table, perhaps compressed.

    The columns are `phrase` and `text`; then `start` and `end`, or `spans`, which count code
    points; then `label` and `split`. A row whose phrase or text is empty, or whose offsets lie
    outside the text, is kept, so that judging it gives that row an error. Raises InputError.

    - `labelled`: every row must have a label. Without it, labels are not read.
    - `column`, `text_column`, `label_column`: another header, or a column's number from 1.
    - `higher`: what 1 means, where the labels are 0 and 1.
    - `split`: keep only the rows of this split.

    >>> read_uses(b"phrase,text,start,end\\nred tape,Cut the red tape.,8,16\\n").uses
    [Use(phrase='red tape', text='Cut the red tape.', start=8, end=16)]
    """
    check_higher(higher)
    named = [column, text_column, label_column]
    table = source if isinstance(source, Table) else use_table(source, name, sheet, named)
    phrases, texts = _phrases_and_texts(table, column, text_column)
    labels = _label_column(table, label_column, (phrases, texts)) if labelled else None
    splits = _headed(table, SPLIT_HEADERS)
    offsets = _offset_columns(table)
    kept = _rows_of_split(table, splits, split)
    rows = tuple(
        UseRow(
            row.line,
            _use(table, row, phrase, texts, offsets),
            None if labels is None else _label(table, row, labels, higher),
            None if splits is None else row[splits] or None,
        )
        for row, phrase in zip(table.rows, table.phrases(phrases), strict=True)
        if row.line in kept
    )
    parts = {"phrases": [phrases], "texts": [texts], "offsets": offsets}
    parts["labels"] = [] if labels is None else [labels]
    how = ", ".join(
        f"{part} from {' and '.join(map(table.label, columns))}"
        for part, columns in parts.items()
        if columns
    )
    which = "" if split is None else f", split {split!r}"
    return UseFile(rows, f"{table.name}{which}: {how}", tuple(table.notices))


def use_table(
    source: Source,
    name: str | None = None,
    sheet: str | None = None,
    columns: Sequence[Column | None] = (),
) -> Table:
    """A file as a table whose header names a column of texts, or any of `columns`."""
    return read_table(source, name=name, sheet=sheet, columns=[*columns, *TEXT_HEADERS])


def check_higher(higher: Higher | None) -> None:
    if higher is not None and higher not in get_args(Higher):
        raise SettingError(f"--higher is {higher!r}: give literal or idiomatic.")


def holds_labelled_uses(table: Table) -> bool:
    """Whether a gold file labels single uses in words, and does not rate phrases."""
    texts = _headed(table, TEXT_HEADERS)
    labels = _headed(table, LABEL_HEADERS, [texts])
    if texts is None or labels is None or not table.header:
        return False
    numeric = numeric_columns(table.rows)
    rated = any(RATING_HEADER.fullmatch(key(table.header[i])) for i in numeric)
    return not rated and labels not in numeric


def _headed(table: Table, names: Sequence[str], taken: Collection[int | None] = ()) -> int | None:
    """The column under the first of these headers that the table has."""
    for name in names:
        if found := [i for i in table.headed({name}) if i not in taken]:
            if len(found) > 1:
                raise InputError(f"{table.name} has {table.listing(found)}. Rename all but one.")
            return found[0]
    return None


def _phrases_and_texts(
    table: Table, column: Column | None, text_column: Column | None
) -> tuple[int, int]:
    phrases = None if column is None else table.find(column, "--column")
    if text_column is None:
        texts = _headed(table, TEXT_HEADERS, [phrases])
    else:
        texts = table.find(text_column, "--text-column")
    if phrases is None:
        found = table.headed({"phrase"}) or table.headed(PHRASE_HEADERS)
        found = [i for i in found or table.headed(VAGUE_HEADERS) if i != texts]
        phrases = found[0] if len(found) == 1 else None
    if phrases is None or texts is None or phrases == texts:
        raise InputError(
            f"{table.name}: a use needs a phrase and a text, and the file has "
            f"{table.listing(range(table.width))}. Head two columns 'phrase' and 'text', "
            "or choose them with --column and --text-column."
        )
    return phrases, texts


def _label_column(table: Table, column: Column | None, taken: Collection[int]) -> int:
    if column is not None:
        return table.find(column, "--label-column")
    found = _headed(table, LABEL_HEADERS, taken)
    if found is None:
        raise InputError(
            f"{table.name} has no labels, only {table.listing(range(table.width))}. "
            "Head a column 'label', or choose one with --label-column."
        )
    return found


def _offset_columns(table: Table) -> list[int]:
    start, end = _headed(table, START_HEADERS), _headed(table, END_HEADERS)
    if start is not None and end is not None:
        return [start, end]
    if start is not None or end is not None:
        raise InputError(f"{table.name} has only one of 'start' and 'end'. Give both or neither.")
    spans = _headed(table, SPANS_HEADERS)
    return [] if spans is None else [spans]


def _rows_of_split(table: Table, column: int | None, split: str | None) -> set[int]:
    if split is None:
        return {row.line for row in table.rows}
    if column is None:
        raise InputError(f"{table.name} has no column 'split'. Leave out --split.")
    if lines := {row.line for row in table.rows if row[column].casefold() == split.casefold()}:
        return lines
    known = ", ".join(map(repr, sorted({row[column] for row in table.rows})[:10]))
    raise InputError(f"{table.name} has no split {split!r}. Give --split one of {known}.")


def _use(table: Table, row: Row, phrase: str, texts: int, offsets: list[int]) -> Use:
    cells = [row[i] for i in offsets]
    if len(cells) == 1 and _PAIRS.fullmatch(cells[0]):
        ends = [int(digits) for digits in re.findall(r"\d+", cells[0])]
        ends = [min(ends[::2]), max(ends[1::2])] if ends else []
    elif all(cell.casefold() in NO_OFFSET for cell in cells):
        ends = []
    else:
        # A data frame with gaps writes its whole numbers as 8.0.
        ends = [int(n) for n in map(number, cells) if n is not None and n.is_integer()]
        if len(ends) != 2:
            raise InputError(
                f"{table.name}, line {row.line}: the offsets are "
                f"{' and '.join(repr(cell[:40]) for cell in cells)}. Give a start and an end as "
                "whole numbers of characters from 0, or neither."
            )
    # Offsets count the spaces as they were written.
    return Use(phrase, row.written(texts), *ends)


def _label(table: Table, row: Row, column: int, higher: Higher | None) -> UseLabel:
    cell = row[column]
    if key(cell) in LITERAL_LABELS:
        return "literal"
    if key(cell) in IDIOMATIC_LABELS:
        return "idiomatic"
    where = f"{table.name}, line {row.line}: the label is {repr(cell[:40]) if cell else 'empty'}"
    value = TRUTH_VALUES.get(key(cell), number(cell))
    if value not in (0, 1):
        raise InputError(f"{where}. Write idiomatic or literal, or delete the line.")
    if higher is None:
        raise InputError(
            f"{where}, which could mean either reading. "
            "Say what 1, yes or true means with --higher idiomatic or --higher literal."
        )
    return "literal" if (higher == "literal") == (value == 1) else "idiomatic"
