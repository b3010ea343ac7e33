"""Messages in JSON: nested or flat, ARB, browser extensions, FormatJS and Xcode's catalogues."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.escapes import unescaped
from compositionality.formats.prose.excerpts import Excerpt
from compositionality.formats.prose.passages import MalformedError

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_STRING_OR_COMMENT = re.compile(
    rf"{_STRING}|//(?P<line>[^\r\n]*+)|/\*(?P<block>.*?)(?:\*/|\Z)", re.DOTALL
)
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[}}\]])", re.DOTALL)
_STRINGS = re.compile(_STRING, re.DOTALL)
# Beside one of these, the other fields are notes for the translator.
_MESSAGE_FIELDS = ("message", "defaultMessage")
_NOTE_FIELDS = frozenset({"description", "placeholders", "meaning", "id", "context", "comment"})

_Path = tuple[str, ...]


@dataclass(frozen=True)
class _Object:
    """An object whose names are excerpts. They may repeat."""

    members: list[tuple[Excerpt, object]]

    def get(self, name: str) -> object:
        return next((value for key, value in self.members if key.text == name), None)


def read_json(source: Excerpt, found: Collector) -> None:
    """A message's key is its path, joined by dots."""

    def without_comment(token: re.Match[str]) -> str:
        if token.lastgroup:
            found.comment(source.cut(*token.span(token.lastgroup)))
        return token[0] if token[0][0] == '"' else " " * len(token[0])

    text = _STRING_OR_COMMENT.sub(without_comment, source.text)
    text = _STRING_OR_LAST_COMMA.sub(lambda token: token[1] or " ", text)
    if not text.strip():
        return
    try:
        parsed = json.loads(text, object_pairs_hook=tuple, parse_int=float, strict=False)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise MalformedError(cause[0].lower() + cause[1:], error.pos) from None
    strings = (
        unescaped(source.cut(at.start() + 1, at.end() - 1)) for at in _STRINGS.finditer(text)
    )
    root = _placed(parsed, strings)
    for path, message in _xcode_messages(root) if _is_xcode(root) else _messages(root, ()):
        found.message(message, ".".join(path))


def _placed(value: object, strings: Iterator[Excerpt]) -> object:
    """The value with an excerpt for each string: the parser keeps their order, not their places."""
    if isinstance(value, tuple):
        return _Object([(next(strings), _placed(member, strings)) for _, member in value])
    if isinstance(value, list):
        return [_placed(item, strings) for item in value]
    return next(strings) if isinstance(value, str) else None


def _messages(value: object, path: _Path) -> Iterator[tuple[_Path, Excerpt]]:
    if isinstance(value, Excerpt):
        yield path, value
    elif isinstance(value, list):
        for number, item in enumerate(value):
            yield from _messages(item, (*path, str(number)))
    elif isinstance(value, _Object):
        names = {key.text for key, _ in value.members}
        is_entry = bool(path) and len(names - _NOTE_FIELDS) == 1 and names & {*_MESSAGE_FIELDS}
        for key, member in value.members:
            if is_entry and key.text in _MESSAGE_FIELDS:
                yield from _messages(member, path)
            elif not is_entry and not key.text.startswith("@"):
                yield from _messages(member, (*path, key.text))


def _is_xcode(root: object) -> bool:
    return isinstance(root, _Object) and all(map(root.get, ("sourceLanguage", "strings")))


def _xcode_messages(root: object) -> Iterator[tuple[_Path, Excerpt]]:
    """The source language's strings. Where there is none, the key is what users see."""
    language, strings = _member(root, "sourceLanguage"), _member(root, "strings")
    if isinstance(language, Excerpt) and isinstance(strings, _Object):
        for key, entry in strings.members:
            own = _messages(_member(_member(entry, "localizations"), language.text), ())
            for message in [text for path, text in own if path[-1:] == ("value",)] or [key]:
                yield (key.text,), message


def _member(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, _Object) else None
