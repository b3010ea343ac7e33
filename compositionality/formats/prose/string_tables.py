"""Tables of strings in CSV or TSV: a row for each message, and a column for each language.

Python's `csv` drops the place of a cell, so its small grammar is parsed here.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector, Version
from compositionality.formats.prose.excerpts import Excerpt
from compositionality.formats.prose.locales import locale, same_language
from compositionality.formats.prose.passages import MalformedError, OtherKindError
from compositionality.formats.prose.quoting import Quote

_SEPARATORS = ",;\t|"
_HEADER_ROWS = 10
_HEAD = 1 << 14
_COMMENT = re.compile(r"\#[ ]([^\r\n]*+)(?:\r?\r?\n|\r|\Z)|\#(compositionality[^\r\n]*+)")
_DOUBLED_QUOTE = re.compile('""')
_KEY = re.compile(r"(?:string |message |resource )?(?:keys?|id|identifier|name)|term|context")
_SOURCE = re.compile(r"(?:source|original|default)(?: text| string| content)?")
_TARGET = re.compile(r"target|translation|translated(?: text| content)?")
_TEXT = re.compile(r"text|value|string|message")
_NOTE = re.compile(r"(?:\w+ )?(?:comments?|notes?|description)")
_TAG = re.compile(r"[^()\[\]]*+[(\[]([\w-]++)[)\]]|(?:text|value|string|lang)[_ .-]([\w-]++)")
_NAMES = {
    "english": "en", "german": "de", "deutsch": "de", "french": "fr", "français": "fr",
    "spanish": "es", "español": "es", "italian": "it", "italiano": "it", "portuguese": "pt",
    "dutch": "nl", "polish": "pl", "russian": "ru", "ukrainian": "uk", "czech": "cs",
    "swedish": "sv", "danish": "da", "norwegian": "no", "finnish": "fi", "turkish": "tr",
    "greek": "el", "arabic": "ar", "hebrew": "he", "hindi": "hi", "chinese": "zh",
    "japanese": "ja", "korean": "ko", "thai": "th", "vietnamese": "vi", "indonesian": "id",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class _Cell:
    value: Excerpt
    quote: Quote


@dataclass(frozen=True)
class _Columns:
    key: int | None
    source: int
    languages: dict[int, str | None]
    """Of each column with text, the source's too."""
    notes: Sequence[int] = ()


def read_csv(source: Excerpt, found: Collector) -> None:
    head = source.cut(0, min(_HEAD, len(source.text)))
    separators = sorted(_SEPARATORS, key=head.text.count, reverse=True)
    # A separator that is wrong makes one cell of the header, which may pass for a language.
    headers = [
        (len(columns.languages) + (columns.key is not None), -number, separator, columns)
        for separator in separators
        for number, row in _possible_headers(head, separator)
        if (columns := _columns([cell.value.text.strip() for cell in row], found))
    ]
    if headers:
        _, above, separator, columns = max(headers, key=lambda each: each[:2])
        for row in islice(_rows(source, separator, found), 1 - above, None):
            _message(row, columns, found)
        return
    widths = set(map(len, _first_rows(head, separators[0]))) - {1}
    if found.named_language and widths == {2}:
        # As Magento has it: no header, and the source beside its translation.
        for row in _rows(source, separators[0], found):
            _message(row, _Columns(None, 0, {0: None, 1: found.named_language}), found)
    elif found.in_folder:
        raise OtherKindError("a table with no column for a language. Name it to read all its cells")
    else:
        for row in _rows(source, separators[0], found):
            for cell in row:
                found.message(cell.value, "", cell.quote)


def _possible_headers(head: Excerpt, separator: str) -> Iterator[tuple[int, list[_Cell]]]:
    """Titles may stand above the header, but no row that is as full as it."""
    fullest = 0
    for number, row in enumerate(_first_rows(head, separator)):
        filled = sum(bool(cell.value.text.strip()) for cell in row)
        if filled > fullest:
            fullest = filled
            yield number, row


def _first_rows(head: Excerpt, separator: str) -> Iterator[list[_Cell]]:
    try:
        yield from islice(_rows(head, separator, Collector()), _HEADER_ROWS)
    except MalformedError:
        return  # The head may end within a cell.


def _rows(source: Excerpt, separator: str, found: Collector) -> Iterator[list[_Cell]]:
    """The rows that hold anything. A quotation mark within a cell is text, as in spreadsheets."""
    sign = re.escape(separator)
    grammar = re.compile(
        rf"""(?:[ ]*+"(?P<quoted>(?:[^"]++|"")*+)"[ ]*+|(?P<bare>[^{sign}\r\n]*+))
        (?P<end>[{sign}]|\r?\r?\n|\r|\Z)""",
        re.VERBOSE,
    )
    bare = partial(quoting.bare_cell, separator)
    text, at = source.text, 0
    row: list[_Cell] = []
    while at < len(text) or row:
        if not row and (comment := _COMMENT.match(text, at)):
            found.comment(source.cut(*comment.span(comment.lastindex or 0)))
            at = comment.end()
            continue
        cell = grammar.match(text, at)
        if not cell or ((cell["bare"] or "").startswith('"') and cell["bare"].count('"') % 2):
            raise MalformedError("a quotation mark is never closed", at)
        if cell["bare"] is None:
            value = source.cut(*cell.span("quoted")).sub(_DOUBLED_QUOTE, lambda match: '"')
            row.append(_Cell(value, quoting.quoted_cell))
        else:
            row.append(_Cell(source.cut(*cell.span("bare")), bare))
        at = cell.end()
        if cell["end"] != separator:
            if any(each.value.text.strip() for each in row):
                yield row
            row = []


def _columns(names: Sequence[str], found: Collector) -> _Columns | None:
    """What this row makes of each column, if it is the header of a table of strings."""
    plain = [re.sub(r"[\s_-]+", " ", name.lower()) for name in names]

    def first(pattern: re.Pattern[str]) -> int | None:
        return next((at for at, name in enumerate(plain) if pattern.fullmatch(name)), None)

    key, source, target, text = map(first, (_KEY, _SOURCE, _TARGET, _TEXT))
    languages: dict[int, str | None] = {
        at: language for at, name in enumerate(names) if (language := _language(name))
    }
    # "id" is also Indonesian, and "no" a row's number.
    start = min((at for at in languages if plain[at] not in ("id", "no")), default=len(names))
    languages = {at: each for at, each in languages.items() if at >= start and names[at] != "Id"}
    key = None if key in languages else key
    own = [at for at, language in languages.items() if same_language(language, found.wanted)]
    notes = [at for at, name in enumerate(plain) if _NOTE.fullmatch(name)]
    if source is not None and target is not None:
        return _Columns(key, source, {source: None, target: found.named_language}, notes)
    # A column named "to" or "os" makes no table of strings.
    is_keyed = key is not None and "key" in plain[key]
    if languages and (own or is_keyed or len(languages) > 2 or source is not None):
        source = own[0] if own else start if source is None else source
        if key is None and min(source, start) == 1:
            key = 0
        return _Columns(key, source, {source: None, **languages}, notes)
    text = source if text is None else text
    if text is not None and is_keyed:
        return _Columns(key, text, {text: found.named_language}, notes)
    return None


def _language(name: str) -> str | None:
    """From "de", "pt_BR", "German", "German (de)", "English (US)" or "text_de"."""
    named = _NAMES.get(re.split(r"[(\[]", name.lower())[0].strip())
    tag = _TAG.fullmatch(name)
    tagged = locale(tag[1] or tag[2]) if tag else locale(name)
    return tagged if not named or same_language(tagged, named) else named


def _message(row: Sequence[_Cell], columns: _Columns, found: Collector) -> None:
    for at in columns.notes:
        if at < len(row):
            found.comment(row[at].value)
    if columns.source >= len(row):
        return
    cell = row[columns.source]
    key = row[columns.key].value.text.strip() if columns.key is not None else ""
    # Without a key of its own, a row is looked up by its source.
    quote = quoting.never if not key and len(columns.languages) > 1 else cell.quote
    source = Version(columns.languages[columns.source], [cell.value], (quote,))
    targets = [
        Version(language, [row[at].value], (row[at].quote,))
        for at, language in columns.languages.items()
        if at != columns.source and at < len(row)
    ]
    found.versions(key or source.text, source, targets)
