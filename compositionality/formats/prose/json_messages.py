"""Messages in JSON: nested or flat, ARB, browser extensions, FormatJS and Xcode's catalogues."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector, Version
from compositionality.formats.prose.escapes import unescaped
from compositionality.formats.prose.excerpts import Excerpt
from compositionality.formats.prose.locales import declared
from compositionality.formats.prose.passages import MalformedError, OtherKindError
from compositionality.formats.prose.trees import KeyPath, Leaf, read_leaves

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_STRING_OR_COMMENT = re.compile(
    rf"{_STRING}|//(?P<line>[^\r\n]*+)|/\*(?P<block>.*?)(?:\*/|\Z)", re.DOTALL
)
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[}}\]])", re.DOTALL)
_STRINGS = re.compile(_STRING, re.DOTALL)
_VALUE = re.compile(r"[^\s\x1a]")
_TEMPLATE = re.compile(r"\A---|\{\{-?\s*+[\w.$#/<]|\{%|<%|<\?php|\$\{|@\w++@")
# Beside one of these, the other fields are notes for the translator.
_MESSAGE_FIELDS = ("message", "defaultMessage")
_NOTE_FIELDS = frozenset({"description", "placeholders", "meaning", "id", "context", "comment"})


@dataclass(frozen=True)
class _Object:
    """An object whose names are excerpts. They may repeat."""

    members: list[tuple[Excerpt, object]]

    def get(self, name: str) -> object:
        return next((value for key, value in self.members if key.text == name), None)


def read_json(source: Excerpt, found: Collector) -> None:
    roots = parse(source, found)
    root = roots[0] if len(roots) == 1 else roots
    if all(member(root, name) for name in ("sourceLanguage", "strings")):
        _xcode(root, found)
        return
    if isinstance(language := member(root, "@@locale"), Excerpt):
        found.language = declared(language.text)
    read_leaves([Leaf(*each, (quoting.backslashed,)) for each in strings_in(root)], found)


def parse(source: Excerpt, found: Collector) -> list[object]:
    """The file's values: one, or one for each line. Comments go to `found`."""

    def without_comment(token: re.Match[str]) -> str:
        if token.lastgroup:
            found.comment(source.cut(*token.span(token.lastgroup)))
        return token[0] if token[0][0] == '"' else " " * len(token[0])

    text = _STRING_OR_COMMENT.sub(without_comment, source.text)
    text = _STRING_OR_LAST_COMMA.sub(lambda token: token[1] or " ", text)
    decoder = json.JSONDecoder(object_pairs_hook=tuple, parse_int=float, strict=False)
    values: list[object] = []
    at = 0
    try:
        while start := _VALUE.search(text, at):
            if values and "\n" not in text[at : start.start()] and start[0] not in "{[":
                raise json.JSONDecodeError("Extra data", text, start.start())
            value, at = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        if _TEMPLATE.search(_STRINGS.sub('""', text)):
            raise OtherKindError("a template from which JSON is made, and no catalogue") from None
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise MalformedError(cause[0].lower() + cause[1:], error.pos) from None
    strings = (
        unescaped(source.cut(at.start() + 1, at.end() - 1)) for at in _STRINGS.finditer(text)
    )
    return [_placed(value, strings) for value in values]


def _placed(value: object, strings: Iterator[Excerpt]) -> object:
    """The value with an excerpt for each string: the parser keeps their order, not their places."""
    if isinstance(value, tuple):
        return _Object([(next(strings), _placed(item, strings)) for _, item in value])
    if isinstance(value, list):
        return [_placed(item, strings) for item in value]
    return next(strings) if isinstance(value, str) else value


def strings_in(value: object, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Excerpt]]:
    """Each string with its path, but for the notes to translators."""
    if isinstance(value, Excerpt):
        yield path, value
    elif isinstance(value, list):
        for number, item in enumerate(value):
            yield from strings_in(item, (*path, str(number)))
    elif isinstance(value, _Object):
        names = {key.text for key, _ in value.members}
        is_entry = bool(path) and len(names - _NOTE_FIELDS) == 1 and names & {*_MESSAGE_FIELDS}
        for key, item in value.members:
            if is_entry and key.text in _MESSAGE_FIELDS:
                yield from strings_in(item, path)
            elif not is_entry and not key.text.startswith("@"):
                yield from strings_in(item, (*path, key.text))


def _xcode(root: object, found: Collector) -> None:
    """Where the source language has no string, the key is what users see."""
    language, strings = member(root, "sourceLanguage"), member(root, "strings")
    if not isinstance(language, Excerpt) or not isinstance(strings, _Object):
        return
    own = declared(language.text)
    for key, entry in strings.members:
        if member(entry, "shouldTranslate") is False:
            found.passed_over += (
                text.span(0, len(text.text)) for _, text in [((), key), *strings_in(entry)]
            )
            continue
        source, targets = Version(own, [key], (quoting.never,)), []
        localizations = member(entry, "localizations")
        for tag, unit in localizations.members if isinstance(localizations, _Object) else ():
            forms = [text for path, text in strings_in(unit) if path[-1:] == ("value",)]
            version = Version(declared(tag.text), forms, (quoting.backslashed,))
            if version.language != own:
                targets.append(version)
            elif forms:
                source = version
        found.versions(key.text, source, targets)


def member(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, _Object) else None
