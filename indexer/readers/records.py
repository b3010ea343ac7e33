"""Records with named fields, as JSON, CSV and Parquet have them, turned into documents."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from indexer.readers.document import Document, field_paragraphs, titled
from indexer.readers.faults import UnreadableError
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source

# In order of preference, and compared without case, spaces or punctuation.
TEXT_FIELDS = (
    "contents", "text", "body", "content", "fulltext", "bodytext", "maintext", "rawcontent",
    "article", "document", "passage", "paragraphs", "paragraph", "sentences", "sentence",
    "reviewtext", "review", "abstract",
)  # fmt: skip
ID_FIELDS = ("id", "docid", "docno", "documentid", "pid", "uid", "url")
TITLE_FIELDS = ("title", "headline")

_PUNCTUATION = re.compile(r"[\s_\-\ufeff]")
_KEYS_SHOWN = 12

Keys = tuple[str, ...]


@dataclass(frozen=True)
class Fields:
    """Where a record's parts are. A path is a key, then the keys of nested records."""

    text: tuple[Keys, ...]
    id: Keys
    title: Keys


@lru_cache(maxsize=256)
def find_fields(keys: tuple[str, ...], options: ReadOptions) -> Fields:
    """Choose among a record's keys, or raise an error that lists them."""

    def required(wanted: str, usual: tuple[str, ...], flag: str) -> Keys:
        if path := _find(keys, wanted, usual):
            return path
        raise missing_field(keys, wanted, flag)

    wanted = options.text_field or ""
    texts = [wanted] if _find(keys, wanted, ()) else wanted.split(",")
    return Fields(
        tuple(required(name, TEXT_FIELDS, "--text-field") for name in texts),
        required(options.id_field, (), "--id-field")
        if options.id_field
        else _find(keys, "", ID_FIELDS),
        _find(keys, options.title_field or "", TITLE_FIELDS),
    )


def missing_field(keys: tuple[str, ...], wanted: str, flag: str) -> UnreadableError:
    shown = ", ".join(repr(key[:40]) for key in keys[:_KEYS_SHOWN]) or "none"
    missing = f"field {wanted!r}" if wanted else "text field"
    return UnreadableError(f"no {missing}; the fields are {shown}. Name one with {flag}")


def has_text(keys: Iterable[str], options: ReadOptions) -> bool:
    keys, wanted = tuple(keys), options.text_field or ""
    return bool(_find(keys, wanted, TEXT_FIELDS) or _find(keys, wanted.split(",")[0], ()))


def documents(source: Source, records: Iterable[tuple[int | None, Any]]) -> Iterator[Document]:
    """The document of each (line, record). A bare string is a text with no other fields."""
    options = source.options
    keys: tuple[str, ...] | None = None
    title_seen = False
    for number, (line, record) in enumerate(records, 1):
        try:
            if isinstance(record, str):
                yield Document(f"{source.name}:{number}", tuple(field_paragraphs(record)))
                continue
            if not isinstance(record, dict):
                raise UnreadableError("a record is neither an object nor a string. Mend the file")
            if tuple(record) != keys:
                fields, keys = find_fields(tuple(record), options), tuple(record)
                title_seen = title_seen or bool(fields.title)
            body = "\n\n".join([_field(record, path, needed=True) for path in fields.text])
            title, name = _field(record, fields.title), _field(record, fields.id).strip()
        except UnreadableError as fault:
            fault.line = line
            source.reject(fault)
            continue
        yield Document(name or f"{source.name}:{number}", titled(title, field_paragraphs(body)))
    if options.title_field and keys is not None and not title_seen:
        raise UnreadableError(f"no record has a field {options.title_field!r}. Check --title-field")


def _find(keys: tuple[str, ...], wanted: str, usual: tuple[str, ...]) -> Keys:
    if wanted and wanted in keys:
        return (wanted,)
    plain = {_plain(key): key for key in reversed(keys)}
    for name in (_plain(wanted),) if wanted else usual:
        if name in plain:
            return (plain[name],)
    outer, *inner = wanted.strip().split(".")
    return (outer, *inner) if inner and outer in keys else ()


def _plain(key: str) -> str:
    return _PUNCTUATION.sub("", key).lower()


def _field(record: dict[str, Any], path: Keys, needed: bool = False) -> str:
    if not path:
        return ""
    value = record[path[0]]
    for key in path[1:]:
        if needed and value is not None and not (isinstance(value, dict) and key in value):
            raise UnreadableError(f"no field {'.'.join(path)!r}. Check --text-field")
        value = value.get(key) if isinstance(value, dict) else None
    if isinstance(value, str):
        return value
    parts = value if isinstance(value, list) else [value]
    if not any(isinstance(part, dict | list) for part in parts):
        return "\n\n".join(map(_text, parts))
    if needed:
        raise UnreadableError(
            f"the field {'.'.join(path)!r} holds more fields, not text. "
            "Name the text with --text-field, as in outer.inner"
        )
    return ""


def _text(value: object) -> str:
    # Data frames write a missing value as NaN, and whole numbers beside one as 7.0.
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
