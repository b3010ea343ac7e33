"""HTML, through the standard library's parser, which tells where each tag stands."""

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import pairwise

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import GAP, THING, Excerpt, Writer
from compositionality.formats.prose.inline import INLINE_TAGS
from compositionality.formats.prose.locales import declared
from compositionality.formats.prose.passages import MalformedError
from compositionality.formats.prose.templates import without_templates

_INLINE_CODE = frozenset({"code", "kbd", "samp", "tt", "var", "sub", "sup", "rt"})
_THINGS = frozenset({"code", "kbd", "samp", "tt", "var"})
_BLOCK_CODE = frozenset({"script", "style", "pre", "svg", "math", "xmp"})
# Each parts a phrase, but not its sentence.
_OBJECTS = frozenset({"img", "input", "q"})
_SHOWN_ATTRIBUTES = frozenset({"alt", "title", "placeholder", "aria-label"})
_SHOWN_METADATA = re.compile(r"""(?:name|property)\s*=\s*["']?(?:\w+:)?(?:description|title)\b""")
_BUTTON = re.compile(r"""(?i)\stype\s*+=\s*+["']?(?:submit|button|reset)\b""")
_ATTRIBUTE = re.compile(r"""\s([\w:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]++))""")
_MOST_LEFT_OPEN = 20
_RENDERED = re.compile(r"&\#?\w{1,32};?|[ \t\r\n]{2,}")


def read_html(source: Excerpt, found: Collector) -> None:
    read_fragment(without_templates(source, found), found)


def read_fragment(source: Excerpt, found: Collector) -> None:
    """HTML that has no template's tags left in it."""
    flow = Flow(source, found, quoting.html)
    flow.markup(0, len(source.text))
    flow.end_paragraph()


class Flow:
    """Text among tags. Markdown writes its own text here too, since it may stand among them."""

    def __init__(self, source: Excerpt, found: Collector, quote: quoting.Quote) -> None:
        self._source, self._found, self._quote = source, found, quote
        self._writer = Writer(source)
        self._code: list[str] = []
        self._code_start = 0

    def put(self, text: str, start: int, end: int) -> None:
        if not self._code:
            self._writer.put(text, start, end)

    def end_paragraph(self) -> None:
        self._found.paragraph(self._writer.take(), self._quote)

    def markup(self, start: int, end: int) -> None:
        """Reads this part of the source as HTML."""
        for event, name, first, stop in _events(self._source, start, end):
            if event == "comment":
                closed = self._source.text.endswith("-->", first, stop)
                self._found.comment(self._source.cut(first + 4, stop - 3 * closed))
            elif event == "text":
                self._text(first, stop)
            elif event != "other":
                self._tag(event, name, first, stop)

    def _text(self, start: int, end: int) -> None:
        text = self._source.text
        for match in _RENDERED.finditer(text, start, end):
            self.put(text[start : match.start()], start, match.start())
            self.put(_rendered(match), *match.span())
            start = match.end()
        self.put(text[start:end], start, end)

    def _tag(self, event: str, name: str, start: int, end: int) -> None:
        is_code = name in _INLINE_CODE or name in _BLOCK_CODE
        is_block = not (name in INLINE_TAGS or name in _INLINE_CODE or name in _OBJECTS)
        if is_block and name != "br" and _BLOCK_CODE.isdisjoint(self._code):
            # A `code` that was never closed must not hide the rest of the page.
            self._code.clear()
        if event != "end" and not self._code:
            self._attributes(name, start, end)
        if name == "br":
            self.put("\n", start, end)
        elif is_block:
            self.end_paragraph()
        elif name not in INLINE_TAGS and not self._code:
            self._writer.put(THING if name in _THINGS else GAP, start, end)
        if is_code and event == "start":
            self._code_start = self._code_start if self._code else start
            self._code.append(name)
        elif event == "end" and name in self._code:
            while self._code.pop() != name:
                pass
            if name in _BLOCK_CODE:
                self._found.passed_over.append(self._source.span(self._code_start, end))

    def _attributes(self, tag: str, start: int, end: int) -> None:
        text = self._source.text
        described = tag == "meta" and _SHOWN_METADATA.search(text, start, end)
        is_button = tag == "input" and _BUTTON.search(text, start, end)
        for match in _ATTRIBUTE.finditer(text, start, end):
            name = match[1].lower()
            if name in _SHOWN_ATTRIBUTES or (described and name == "content"):
                value = self._source.cut(*match.span(match.lastindex or 0))
                quote = quoting.never if match[4] else quoting.attribute
                self._found.paragraph(value.sub(_RENDERED, _rendered), quote)
            elif is_button and name == "value":
                # The form sends these words to its server.
                value = self._source.cut(*match.span(match.lastindex or 0))
                self._found.paragraph(value.sub(_RENDERED, _rendered), quoting.never)
            elif (tag, name) == ("html", "lang"):
                self._found.language = declared(match[match.lastindex or 0])


def _rendered(match: re.Match[str]) -> str:
    if match[0][0] == "&":
        return html.unescape(match[0])
    return "\n" if "\n" in match[0] else " "


def _events(source: Excerpt, start: int, end: int) -> Iterator[tuple[str, str, int, int]]:
    """Each event with its tag's name and its offsets. One ends where the next begins."""
    parser = _Parser(source.text[start:end])
    try:
        parser.feed(source.text[start:end])
        parser.close()
    except (AssertionError, ValueError, _LeftOpenError) as error:
        at = source.span(start + parser.at(), start + parser.at())[0]
        if isinstance(error, _LeftOpenError):
            raise MalformedError("tags or comments are never closed", at) from None
        raise MalformedError("a declaration or character reference is damaged", at) from None
    for (event, name, first), (_, _, stop) in pairwise([*parser.events, ("", "", end - start)]):
        yield event, name, start + first, start + stop


class _LeftOpenError(Exception):
    pass


class _Parser(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.events: list[tuple[str, str, int]] = []
        self._is_closing, self._left_open = False, 0
        # The parser counts only line feeds.
        self._lines = [0, *(end.end() for end in re.finditer("\n", text))]

    def close(self) -> None:
        self._is_closing = True
        super().close()

    def at(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _note(self, event: str, name: str = "") -> None:
        self.events.append((event, name, self.at()))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._note("start", tag)

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self._note("empty", tag)

    def handle_endtag(self, tag: str) -> None:
        self._note("end", tag)

    def handle_data(self, data: str) -> None:
        # The parser gives up on an open tag or comment only after a search to the file's end.
        self._left_open += self._is_closing and len(data) > 1 and data[0] == "<"
        if self._left_open > _MOST_LEFT_OPEN:
            raise _LeftOpenError
        self._note("text")

    def handle_comment(self, data: str) -> None:
        self._note("comment")

    def _other(self, data: str) -> None:
        self._note("other")

    def handle_decl(self, decl: str) -> None:
        self._note("other")

    handle_pi = unknown_decl = _other
