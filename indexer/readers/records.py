"""Records with named fields, as JSON, CSV and Parquet have them, turned into documents."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

from compositionality.formats.tagged_text import from_tokens
from compositionality.tables.words import ID_FIELDS, TEXT_FIELDS, TITLE_FIELDS
from indexer.readers.document import Document, titled
from indexer.readers.faults import UnreadableError
from indexer.readers.html import marked_up_paragraphs
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.text import nearly_all

_PUNCTUATION = re.compile(r"[\s_\-\ufeff]")
_KEYS_SHOWN = 12
_DEEPEST_LISTS = 8

Keys = tuple[str, ...]


@dataclass(frozen=True)
class Fields:
    """Where a record's parts are. A path is a key, then the keys of nested records."""

    text: tuple[Keys, ...]
    id: Keys
    title: Keys
    spare: tuple[Keys, ...]
    """Where to look if the text is empty, unless the user has named its field."""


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
        () if wanted else tuple(filter(None, (_find(keys, name, ()) for name in TEXT_FIELDS)))[1:],
    )


def missing_field(keys: tuple[str, ...], wanted: str, flag: str) -> UnreadableError:
    missing = f"field {wanted!r}" if wanted else "text field"
    return UnreadableError(f"no {missing}; the fields are {_shown(keys)}. Name one with {flag}")


def _shown(keys: Sequence[str]) -> str:
    return ", ".join(repr(key[:40]) for key in keys[:_KEYS_SHOWN]) or "none"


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
                yield Document(f"{source.name}:{number}", tuple(marked_up_paragraphs(record)))
                continue
            if not isinstance(record, dict):
                raise UnreadableError("a record is neither an object nor a string. Mend the file")
            if tuple(record) != keys:
                fields, keys = find_fields(tuple(record), options), tuple(record)
                title_seen = title_seen or bool(fields.title)
            body = "\n\n".join([_field(record, path, needed=True) for path in fields.text])
            for path in fields.spare:
                body = body if body.strip() else _field(record, path)
            title, name = _field(record, fields.title), _field(record, fields.id).strip()
        except UnreadableError as fault:
            fault.line = line
            source.reject(fault)
            continue
        paragraphs = titled(" ".join(marked_up_paragraphs(title)), marked_up_paragraphs(body))
        yield Document(name or f"{source.name}:{number}", paragraphs)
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
    if isinstance(value, str) and not path[1:]:
        return value
    try:
        return _within(value, path, 1)
    except UnreadableError:
        if needed:
            raise
        return ""


def _within(value: object, path: Keys, depth: int, lists: int = 0) -> str:
    """The text at the rest of a path. Each item of a list is a paragraph, or else a token."""
    if isinstance(value, list) and lists < _DEEPEST_LISTS:
        texts = [_within(item, path, depth, lists + 1) for item in value]
        are_strings = all(isinstance(item, str) for item in value)
        if are_strings and value[2:] and nearly_all([len(text.split()) < 2 for text in texts]):
            return from_tokens(" ".join(texts))
        # An inner list of longer strings holds a paragraph's sentences.
        return (" " if lists and are_strings and len(path) == 1 else "\n\n").join(texts)
    if value is not None and path[depth:]:
        if isinstance(value, dict) and path[depth] in value:
            return _within(value[path[depth]], path, depth + 1, lists)
        raise UnreadableError(f"no field {'.'.join(path)!r}. Check --text-field")
    is_item = isinstance(value, dict) and lists and depth < _DEEPEST_LISTS
    if is_item and (inner := _find(tuple(cast(dict[str, Any], value)), "", TEXT_FIELDS)):
        return _within(value, path + inner, depth, lists)
    if isinstance(value, dict | list):
        outer, keys = ".".join(path), list(value) if isinstance(value, dict) else []
        raise UnreadableError(
            f"the field {outer!r} holds more fields, not text: {_shown(keys)}. "
            f"Name the text with --text-field, as in {outer}.{keys[0][:40] if keys else 'text'}"
        )
    return _text(value)


def _text(value: object) -> str:
    # Data frames write a missing value as NaN, and whole numbers beside one as 7.0.
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
