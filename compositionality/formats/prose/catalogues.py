"""gettext, iOS strings and Java properties.

Their libraries drop the columns of a string, so each small grammar is parsed here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector, Version
from compositionality.formats.prose.escapes import unescaped
from compositionality.formats.prose.excerpts import Excerpt, Writer
from compositionality.formats.prose.locales import declared
from compositionality.formats.prose.message_syntax import doubles_apostrophes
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
_HEADER_FIELD = re.compile(r"^([\w-]++):[ ]*+(.*)", re.MULTILINE)
_ARGUMENT = re.compile(r"\{\d")


@dataclass
class _Entry:
    is_fuzzy: bool = False
    context: str = ""
    sources: list[Excerpt] = field(default_factory=list)
    targets: list[Excerpt] = field(default_factory=list)


def read_gettext(source: Excerpt, found: Collector) -> None:
    """An entry's key is its context, or else its `msgid`."""
    source_language, language = None, found.named_language
    for entry in _gettext_entries(source, found):
        msgid = entry.sources[0].text
        if not msgid:
            header = dict(_HEADER_FIELD.findall("".join(each.text for each in entry.targets)))
            language = declared(header.get("Language")) or language
            source_language = declared(header.get("X-Source-Language"))
            continue
        # A program shows the source in place of a translation that is only a guess.
        target = Version(language, [] if entry.is_fuzzy else entry.targets, (quoting.backslashed,))
        found.versions(
            entry.context or msgid,
            Version(source_language, entry.sources, (quoting.never,)),
            [target],
            f"{entry.context}\x04{msgid}" if entry.context else msgid,
        )


def _gettext_entries(source: Excerpt, found: Collector) -> Iterator[_Entry]:
    entry = _Entry()
    for keyword, value, is_fuzzy in _gettext_fields(source, found):
        if keyword in ("msgctxt", "msgid") and entry.sources:
            yield entry
            entry = _Entry()
        entry.is_fuzzy |= is_fuzzy
        if keyword == "msgctxt":
            entry.context = value.text
        elif keyword.startswith(("msgid", "msgstr")):
            (entry.sources if keyword.startswith("msgid") else entry.targets).append(value)
    if entry.sources:
        yield entry


def _gettext_fields(source: Excerpt, found: Collector) -> Iterator[tuple[str, Excerpt, bool]]:
    keyword, writer, is_fuzzy, next_is_fuzzy = "", Writer(source), False, False
    for kind, token in _tokens(_GETTEXT, source.text, "msgid, msgstr or a closed string"):
        if kind == "comment":
            found.comment(source.cut(*token.span(kind)))
            mark = token[0].lstrip()[:2]
            # The flags before an obsolete entry are that entry's.
            next_is_fuzzy = mark != "#~" and (
                next_is_fuzzy or (mark == "#," and "fuzzy" in token[0])
            )
        elif kind == "keyword":
            yield keyword, unescaped(writer.take()), is_fuzzy
            keyword, is_fuzzy, next_is_fuzzy = token[kind], next_is_fuzzy, False
        elif keyword:
            writer.copy(*token.span(kind))
        else:
            raise MalformedError("a string stands before any msgid", token.start(kind))
    yield keyword, unescaped(writer.take()), is_fuzzy


def read_strings(source: Excerpt, found: Collector) -> None:
    """Apple's `"key" = "value";`. A key that stands alone is its own value."""
    if source.text.lstrip().startswith("<"):
        from compositionality.formats.prose.xml_messages import read_xml

        read_xml(source, found)
        return
    entry: list[Excerpt] = []
    shape = ""
    quote: quoting.Quote = quoting.never
    for kind, token in _tokens(_STRINGS, source.text, "a closed string or comment"):
        if kind in ("comment", "remark"):
            found.comment(source.cut(*token.span(kind)))
            continue
        shape += token[kind] if kind == "sign" else "s"
        if kind != "sign":
            entry.append(unescaped(source.cut(*token.span(kind))))
            quote = quoting.backslashed if kind == "string" and shape != "s" else quoting.never
        if shape in ("s;", "s=s;"):
            found.message(entry[-1], entry[0].text, quote)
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
            # Java's MessageFormat, which fills in arguments, drops an apostrophe that is alone.
            formats = _ARGUMENT.search(value.text) and not doubles_apostrophes(value.text)
            quotes = [quoting.doubled_apostrophes] if formats else []
            found.message(value, key.text, *quotes, quoting.properties)


def _tokens(
    grammar: re.Pattern[str], text: str, expected: str
) -> Iterator[tuple[str, re.Match[str]]]:
    at = 0
    while token := grammar.match(text, at):
        yield token.lastgroup or "", token
        at = token.end()
    if rest := text[at:].lstrip():
        raise MalformedError(f"expected {expected}", len(text) - len(rest))
