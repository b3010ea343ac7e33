"""Project Fluent's messages, through fluent.syntax."""

import re

from fluent.syntax import FluentParser, ast

from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import Excerpt, Writer
from compositionality.formats.prose.message_syntax import BREAK
from compositionality.formats.prose.passages import MalformedError, OtherKindError

_LONE_RETURN = re.compile(r"\r(?!\n)")
_INDENT = re.compile(r"(?<=[\r\n])[ ]+")
# An indented line belongs to a message, so every other that opens with the sign is a comment.
_COMMENT = re.compile(r"^#{1,3}+([^\r\n]*+)", re.MULTILINE)
_FREEMARKER = re.compile(r"[<\[]/?[#@][\w-]|\$\{|^\s*+<[!a-zA-Z]")


def read_fluent(source: Excerpt, found: Collector) -> None:
    """An attribute's key is that of its message, a dot, and its own name."""
    text = _LONE_RETURN.sub("\n", source.text)
    for entry in FluentParser().parse(text).body:
        if isinstance(entry, ast.Junk):
            if _FREEMARKER.search(text):
                raise OtherKindError("a FreeMarker template, and no Fluent catalogue")
            fault = entry.annotations[0]
            cause = fault.message or "it is damaged"
            raise MalformedError(cause[0].lower() + cause[1:].rstrip("."), _span(fault)[0])
        if isinstance(entry, ast.Message | ast.Term):
            key = "-" * isinstance(entry, ast.Term) + entry.id.name
            attributes = [(f"{key}.{each.id.name}", each.value) for each in entry.attributes]
            for name, pattern in [(key, entry.value), *attributes]:
                writer = Writer(source)
                _write(pattern, writer)
                found.message(writer.take().sub(_INDENT, lambda match: ""), name)
    for comment in _COMMENT.finditer(text):
        found.comment(source.cut(*comment.span(1)))


def _write(pattern: ast.Pattern | None, writer: Writer) -> None:
    for element in pattern.elements if pattern else ():
        start, end = _span(element)
        if isinstance(element, ast.TextElement):
            writer.copy(start, end)
        elif isinstance(element.expression, ast.SelectExpression):
            for number, variant in enumerate(element.expression.variants):
                writer.put(BREAK * bool(number), _span(variant)[0], _span(variant)[0])
                _write(variant.value, writer)
        else:
            writer.thing(start, end)


def _span(node: ast.SyntaxNode) -> tuple[int, int]:
    return (node.span.start, node.span.end) if node.span else (0, 0)
