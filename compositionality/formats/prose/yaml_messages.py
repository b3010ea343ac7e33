"""Messages in YAML, from PyYAML's events. Nothing is constructed, and no alias is expanded."""

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

import yaml

from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.escapes import unescaped
from compositionality.formats.prose.excerpts import Excerpt
from compositionality.formats.prose.passages import MalformedError

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_COMMENT = re.compile(r"#([^\r\n]*)")
_PROPERTIES = re.compile(r"(?:[&!]\S*+\s++(?:#[^\n]*+\s++)*+)*+")
_HEADER = re.compile(r"[^\r\n]*")
_INDENT = re.compile(r"(?<=[\r\n])[ \t]+")
_DOUBLED_APOSTROPHE = re.compile("''")


@dataclass
class _Level:
    is_mapping: bool
    nodes: int = 0
    key: str = ""


def read_yaml(source: Excerpt, found: Collector, only: Container[str] | None = None) -> None:
    """A message's key is its path, joined by dots. With `only`, other keys are passed over."""
    levels: list[_Level] = []
    at = 0
    for event in _events(source):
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
                levels.append(_Level(isinstance(event, yaml.MappingStartEvent)))
            elif isinstance(event, yaml.ScalarEvent) and event.value:
                start, end = _content(source.text, event)
                _comments(source, at, start, found)
                at, key = end, ".".join(level.key for level in levels)
                if not is_key and (only is None or key in only):
                    found.message(_value(source.cut(start, end), event.style), key)
    _comments(source, at, len(source.text), found)


def _events(source: Excerpt) -> list[Any]:
    try:
        return list(yaml.parse(source.text, _LOADER))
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
