"""Messages in YAML, from PyYAML's events. Nothing is constructed, and no alias is expanded."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import yaml

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.escapes import unescaped
from compositionality.formats.prose.excerpts import Excerpt
from compositionality.formats.prose.passages import MalformedError, OtherKindError
from compositionality.formats.prose.trees import Leaf, read_leaves

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_COMMENT = re.compile(r"#([^\r\n]*)")
_PROPERTIES = re.compile(r"(?:[&!]\S*+\s++(?:#[^\n]*+\s++)*+)*+")
_HEADER = re.compile(r"[^\r\n]*")
_INDENT = re.compile(r"(?<=[\r\n])[ \t]+")
_DOUBLED_APOSTROPHE = re.compile("''")
_QUOTES: dict[str, tuple[quoting.Quote, ...]] = {
    '"': (quoting.backslashed,),
    "'": (quoting.doubled_apostrophes,),
    "|": (),
    ">": (),
}
_COMMANDS = frozenset({
    "run", "script", "before_script", "after_script", "command", "commands", "cmd", "cmds", "args",
    "entrypoint", "shell", "bash", "pwsh", "powershell", "sh",
})  # fmt: skip
_SENTENCE = re.compile(r"\s*+[A-Z](?:[a-z'’]*+[ ,.:!?]|[a-z]++$)")
# A value that opens with a tag is what makes a template no YAML. A catalogue's tags are in strings.
_TAG = r"\{\{(?:(?!\{\{|\}\})[\s\S])*+\}\}|\{[%#](?:(?!\{[%#]|[%#]\})[\s\S])*+[%#]\}|<%[^%]*+%>"
_TEMPLATE = re.compile(_TAG)
_BLANK = re.compile(rf"^(?:[ \t]*+(?:{_TAG}))*+[ \t]*+(?=\r?$|\#)", re.MULTILINE)
_STRING = re.compile(r""""[^"\n]*+"|'[^'\n]*+'|:[ ]++\w.*""")
_DEEPEST = 200


@dataclass
class _Level:
    is_mapping: bool
    is_flow: bool
    nodes: int = 0
    key: str = ""


def read_yaml(source: Excerpt, found: Collector) -> None:
    read_leaves([leaf for leaf in leaves(source, found) if not _is_command(leaf)], found)


def leaves(source: Excerpt, found: Collector) -> Iterator[Leaf]:
    """The strings that are no keys. Comments go to `found`."""
    levels: list[_Level] = []
    at = 0
    for event in _events(source.text):
        if isinstance(event, yaml.CollectionEndEvent):
            levels.pop()
        elif isinstance(event, yaml.NodeEvent):
            is_key = bool(levels) and levels[-1].is_mapping and levels[-1].nodes % 2 == 0
            if levels:
                level = levels[-1]
                if is_key or not level.is_mapping:
                    level.key = getattr(event, "value", "") if is_key else str(level.nodes)
                level.nodes += 1
            if isinstance(event, yaml.CollectionStartEvent):
                is_mapping = isinstance(event, yaml.MappingStartEvent)
                levels.append(_Level(is_mapping, bool(event.flow_style)))
                if len(levels) > _DEEPEST:
                    raise RecursionError
            elif isinstance(event, yaml.ScalarEvent) and event.value:
                start, end = _content(source.text, event)
                _comments(source, at, start, found)
                at = end
                if not is_key:
                    plain = (
                        quoting.flow_yaml if levels and levels[-1].is_flow else quoting.plain_yaml
                    )
                    quotes = _QUOTES.get(event.style or "", (plain,))
                    text = _value(source.cut(start, end), event.style)
                    yield Leaf(tuple(level.key for level in levels), text, quotes)
    _comments(source, at, len(source.text), found)


def _is_command(leaf: Leaf) -> bool:
    """A catalogue may have the key `run` too, but its text opens as a sentence does."""
    key = next((key for key in reversed(leaf.path) if not key.isdigit()), "")
    return key in _COMMANDS and not _SENTENCE.match(leaf.text.text)


def _events(text: str) -> list[Any]:
    try:
        return _parsed(text)
    except MalformedError as error:
        # Other parsers allow tabs on a blank line, and Helm or Jinja may fill the file in first.
        blanked = _TEMPLATE.sub(lambda tag: re.sub(".", "x", tag[0]), _BLANK.sub(_spaces, text))
        with suppress(MalformedError):
            return _parsed(blanked)
        if _TEMPLATE.search(_STRING.sub("", text)):
            raise OtherKindError("a template from which YAML is made, and no catalogue") from None
        raise error from None


def _spaces(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", match[0])


def _parsed(text: str) -> list[Any]:
    try:
        return list(yaml.parse(text, _LOADER))
    except yaml.MarkedYAMLError as error:
        at = error.problem_mark.index if error.problem_mark else 0
        raise MalformedError(error.problem or "it is damaged", at) from None
    except (yaml.YAMLError, UnicodeError):
        raise MalformedError("it holds a control character") from None


def _content(text: str, scalar: Any) -> tuple[int, int]:
    """Where a scalar stands, without its anchor, tag, quotation marks or header."""
    start, end = scalar.start_mark.index, scalar.end_mark.index
    if properties := _PROPERTIES.match(text, start, end):
        start = properties.end()
    if scalar.style in ("|", ">") and (header := _HEADER.match(text, start, end)):
        return header.end(), end
    return (start + 1, end - 1) if scalar.style else (start, end)


def _value(raw: Excerpt, style: str | None) -> Excerpt:
    if style == '"':
        raw = unescaped(raw)
    elif style == "'":
        raw = raw.sub(_DOUBLED_APOSTROPHE, lambda match: "'")
    return raw.sub(_INDENT, lambda match: "")


def _comments(source: Excerpt, start: int, end: int, found: Collector) -> None:
    for comment in _COMMENT.finditer(source.text, start, end):
        found.comment(source.cut(*comment.span(1)))
