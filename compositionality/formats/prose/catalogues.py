"""gettext, iOS strings and Java properties.

Their libraries drop the columns of a string, so each small grammar is parsed here.
"""

import re
from collections.abc import Iterator

from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.escapes import unescaped
from compositionality.formats.prose.excerpts import Excerpt, Writer
from compositionality.formats.prose.passages import MalformedError

_GETTEXT = re.compile(
    r"""\s*+(?:
      \#[.:,|~]?(?P<comment>[^\r\n]*+)
    | (?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\[\d++\])?|domain)
    | "(?P<string>(?:[^"\\\r\n]++|\\.)*+)"
    )""",
    re.VERBOSE,
)
_STRINGS = re.compile(
    r"""\s*+(?:
      /\*(?P<comment>.*?)\*/ | //(?P<remark>[^\r\n]*+)
    | "(?P<string>(?:[^"\\]++|\\.)*+)" | (?P<word>[\w.$:-]++)
    | (?P<sign>[=;])
    )""",
    re.VERBOSE | re.DOTALL,
)
_PROPERTY = re.compile(
    r"""\s*+(?:
      [\#!](?P<comment>[^\r\n]*+)
    | (?P<key>(?:[^\s=:\\]++|\\(?:\r\n|.|\Z))*+)[ \t\f]*+[=:]?[ \t\f]*+
      (?P<value>(?:[^\r\n\\]++|\\(?:\r\n|.|\Z))*+)
    )""",
    re.VERBOSE | re.DOTALL,
)
_DOUBLED_APOSTROPHE = re.compile(r"(?<=\w)''")


def read_gettext(source: Excerpt, found: Collector) -> None:
    """The source strings. An entry's key is its context, or else its `msgid`."""
    context = key = ""
    for keyword, value in _gettext_fields(source, found):
        if keyword == "msgctxt":
            context = value.text
        elif keyword == "msgid":
            key, context = context or value.text, ""
        if keyword in ("msgid", "msgid_plural"):
            found.message(value, key)


def _gettext_fields(source: Excerpt, found: Collector) -> Iterator[tuple[str, Excerpt]]:
    keyword, writer = "", Writer(source)
    for kind, token in _tokens(_GETTEXT, source.text, "msgid, msgstr or a closed string"):
        if kind == "comment":
            found.comment(source.cut(*token.span(kind)))
        elif kind == "keyword":
            yield keyword, unescaped(writer.take())
            keyword = token[kind]
        elif keyword:
            writer.copy(*token.span(kind))
        else:
            raise MalformedError("a string stands before any msgid", token.start(kind))
    yield keyword, unescaped(writer.take())


def read_strings(source: Excerpt, found: Collector) -> None:
    """Apple's `"key" = "value";`. A key that stands alone is its own value."""
    entry: list[Excerpt] = []
    shape = ""
    for kind, token in _tokens(_STRINGS, source.text, "a closed string or comment"):
        if kind in ("comment", "remark"):
            found.comment(source.cut(*token.span(kind)))
            continue
        shape += token[kind] if kind == "sign" else "s"
        if kind != "sign":
            entry.append(unescaped(source.cut(*token.span(kind))))
        if shape in ("s;", "s=s;"):
            found.message(entry[-1], entry[0].text)
            entry, shape = [], ""
        elif not "s=s;".startswith(shape):
            raise MalformedError('expected "key" = "value";', token.start(kind))
    if shape:
        raise MalformedError("the last entry is not finished", len(source.text.rstrip()))


def read_properties(source: Excerpt, found: Collector) -> None:
    for entry in _PROPERTY.finditer(source.text):
        if entry["comment"] is not None:
            found.comment(source.cut(*entry.span("comment")))
        else:
            key, value = (unescaped(source.cut(*entry.span(part))) for part in ("key", "value"))
            # Java's MessageFormat writes an apostrophe twice.
            found.message(value.sub(_DOUBLED_APOSTROPHE, lambda match: "'"), key.text)


def _tokens(
    grammar: re.Pattern[str], text: str, expected: str
) -> Iterator[tuple[str, re.Match[str]]]:
    at = 0
    while token := grammar.match(text, at):
        yield token.lastgroup or "", token
        at = token.end()
    if rest := text[at:].lstrip():
        raise MalformedError(f"expected {expected}", len(text) - len(rest))
