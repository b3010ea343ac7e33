"""JSON and CSV, written alike for the command line and the service."""

import csv
import dataclasses
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import orjson

from compositionality.options import PAGE, Settings
from compositionality.results import Idiom, Result, Span

if TYPE_CHECKING:
    from compositionality.concordance.records import ConcordanceLine

Cell = str | int | float | bool | None

# What moves a terminal's cursor or turns the direction of text, and what UTF-8 cannot hold.
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)"
)
# Where the list separator is a semicolon, a spreadsheet cuts there and at line ends, in spite of
# quotation marks that opened after a comma.
_INNER_FORMULA = re.compile(r'(?<=[;\t\n])(?=(?:[^\S\t\n]|")*+[-=+@＝＋－＠])')
_SURROGATE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))")
_LAST = (
    "parts",
    "replacement",
    "replacement_start",
    "replacement_end",
    "other_meanings",
    "examples",
    "clear",
)
"""A span's last columns, after those of its place in a file."""


def harmless(text: str) -> str:
    r"""The text with its control characters spelled out; tabs and line ends stay.

    >>> print(harmless("red\x1b[2J tape"))
    red\x1b[2J tape
    """
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def to_json(value: object, *, indent: bool = False) -> bytes:
    """UTF-8 JSON of records, lists and dictionaries."""
    options = orjson.OPT_SERIALIZE_NUMPY | (orjson.OPT_INDENT_2 if indent else 0)
    try:
        return orjson.dumps(value, option=options)
    except orjson.JSONEncodeError:
        # A file name that is not UTF-8 holds lone surrogates, which strict parsers refuse.
        text = json.dumps(value, default=dataclasses.asdict)
        text = _SURROGATE.sub(lambda match: r"\ufffd" if match[1] else match[0], text)
        return orjson.dumps(json.loads(text), option=options)


def to_csv(rows: Iterable[Iterable[Cell]]) -> bytes:
    r"""CSV in which no cell is a formula to a spreadsheet. Numbers stay numbers.

    >>> to_csv([["=1+1 tape", -0.5, None, True]])
    b"'=1+1 tape,-0.5,,true\r\n"
    """
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_cell(value) for value in row] for row in rows)
    return buffer.getvalue().encode()


def _cell(value: Cell) -> Cell:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = _INNER_FORMULA.sub("'", harmless(value))
    # Some spreadsheets trim a cell, or take a full-width sign for the plain one.
    start = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return "'" + text if start in ("=", "+", "-", "@") or text[:1] in ("\t", "\r") else text


def metric_names(settings: Settings) -> list[str]:
    """The metrics that these settings ask for, in the table's order."""
    from compositionality import METRICS

    return [name for name in METRICS if settings.metrics is None or name in settings.metrics]


class ScoresJson:
    """The body of `POST /compositionality` in pieces, so that no batch is held whole."""

    media_type = "application/json"
    tail = b"]}"

    def __init__(self, signature: str) -> None:
        self.head = b'{"signature":' + to_json(signature) + b',"results":['

    def rows(self, results: Sequence[Result], *, first: bool) -> bytes:
        return (b"" if first else b",") + to_json(list(results))[1:-1]


class ScoresCsv:
    """The same as CSV: a row a phrase, a column a metric."""

    media_type = "text/csv"
    tail = b""
    _FIELDS = ("phrase", "score", "label", "confidence", "frequency", "documents")

    def __init__(self, signature: str, settings: Settings) -> None:
        self._signature = signature
        self._metrics = metric_names(settings)
        scaled = (f"{name}_scaled" for name in self._metrics)
        self.head = to_csv(
            [[*self._FIELDS, *self._metrics, "warnings", "error", "signature", *scaled]]
        )

    def rows(self, results: Sequence[Result], *, first: bool) -> bytes:
        return to_csv(map(self._row, results))

    def _row(self, result: Result) -> list[Cell]:
        values = {name: metric.value for name, metric in result.metrics.items()}
        scaled = {name: metric.scaled for name, metric in result.metrics.items()}
        return [
            *(getattr(result, name) for name in self._FIELDS),
            *(values.get(name) for name in self._metrics),
            " ".join(warning.code for warning in result.warnings),
            result.error.code if result.error else None,
            self._signature,
            *(scaled.get(name) for name in self._metrics),
        ]


def scores_writer(output: str, signature: str, settings: Settings) -> ScoresJson | ScoresCsv:
    return ScoresCsv(signature, settings) if output == "csv" else ScoresJson(signature)


def records_csv(kind: Any, records: Iterable[object]) -> bytes:
    """Flat dataclasses as CSV under a header."""
    return columns_csv([field.name for field in dataclasses.fields(kind)], map(vars, records))


def columns_csv(names: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> bytes:
    """The named values of each row, under a header. A list is joined with `|`."""
    cells = ([row[name] for name in names] for row in rows)
    joined = (["|".join(cell) if isinstance(cell, list) else cell for cell in row] for row in cells)
    return to_csv([names, *joined])


def spans_csv(kind: type[Span], spans: Iterable[Span]) -> bytes:
    """A row a span. Its parts and its replacement are spread over flat columns."""

    def row(span: Span) -> dict[str, Any]:
        edit = span.replacement
        return vars(span) | {
            "parts": [f"{part.start}-{part.end}" for part in span.parts],
            "replacement": edit and edit.text,
            "replacement_start": edit and edit.start,
            "replacement_end": edit and edit.end,
        }

    first = [field.name for field in dataclasses.fields(kind) if field.name not in _LAST]
    return columns_csv([*first, *_LAST], map(row, spans))


def concordance_csv(pieces: Iterable[Sequence["ConcordanceLine"]]) -> Iterator[bytes]:
    """A concordance in pieces, the header first, so that none is held whole."""
    from compositionality.concordance.records import ConcordanceLine

    yield records_csv(ConcordanceLine, ())
    for lines in pieces:
        yield to_csv(vars(line).values() for line in lines)


def for_output(choices: dict[str, Any], output: str) -> dict[str, Any]:
    """The choices, with the defaults that follow the output in place of those left unset.

    A synonyms file has no literal phrase unless asked, and a concordance's CSV has every line.

    >>> for_output({"literal": None, "top": 5}, "synonyms"), for_output({"limit": None}, "json")
    ({'literal': False, 'top': 5}, {'limit': 50})
    """
    defaults = {"literal": output != "synonyms", "limit": None if output == "csv" else PAGE}
    return {name: defaults.get(name) if it is None else it for name, it in choices.items()}


def idioms_file(output: str, idioms: list[Idiom], *, keep_words: bool = True) -> bytes:
    """A list of idioms as `csv` or as `synonyms` for Solr and Elasticsearch."""
    from compositionality.discovery import synonyms_file

    if output == "synonyms":
        return synonyms_file(idioms, keep_words=keep_words).encode()
    rows = (vars(idiom) | {"example": idiom.example and idiom.example.text} for idiom in idioms)
    return columns_csv([field.name for field in dataclasses.fields(Idiom)], rows)
