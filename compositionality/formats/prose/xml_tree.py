"""An XML tree whose text keeps its place. Expat parses it, and fetches nothing from outside."""

import re
from dataclasses import dataclass, field
from html.entities import html5
from xml.parsers import expat

from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import THING, Excerpt
from compositionality.formats.prose.passages import MalformedError, OtherKindError

_TEMPLATE = re.compile(r"\A\s*+---|\{%|<%|<\?php|\{\{-?\s*+(?:if|range|end|with|printf|[#/])")
_DECLARATION = re.compile(r"\s*+(?:<\?xml[^<>]*+>)?")
_SECOND_ROOT = expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT
_WRAPPER = "part"


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    start: int
    end: int
    is_cdata: bool = False


@dataclass(slots=True)
class Element:
    name: str
    """Without its namespace's prefix."""
    attributes: dict[str, str]
    start: int
    children: list["Element | Text"] = field(default_factory=list)
    end: int = 0
    """Where its closing tag starts."""

    @property
    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    def first(self, name: str) -> "Element | None":
        return next((child for child in self.elements if child.name == name), None)

    @property
    def text(self) -> str:
        """Its own text, without that of the elements in it."""
        return "".join(child.text for child in self.children if isinstance(child, Text))


def parse(source: Excerpt, found: Collector, may_be_part: bool = False) -> Element:
    """The root. Comments go to `found`."""
    before = len(found.comments)
    try:
        return _Builder(source, found).root()
    except MalformedError as error:
        if _TEMPLATE.search(source.text):
            raise OtherKindError("a template from which XML is made, and no document") from None
        if str(error) != _SECOND_ROOT or not may_be_part:
            raise
    # A file that a book takes in as an entity may have several elements at its top.
    del found.comments[before:]
    return _Builder(source, found, _WRAPPER).root()


class _Builder:
    def __init__(self, source: Excerpt, found: Collector, wrapper: str = "") -> None:
        self._source, self._found = source, found
        self._open = [Element("", {}, 0)]
        # Editors leave blank lines before the declaration, which Expat would refuse.
        body = _DECLARATION.sub("", source.text, 1) if wrapper else source.text.lstrip()
        opening, closing = (f"<{wrapper}>", f"</{wrapper}>") if wrapper else ("", "")
        self._data = (opening + body + closing).encode(errors="replace")
        self._byte, self._offset = len(opening), len(source.text) - len(body)
        self._is_cdata = False
        # The text is decoded already, whatever its declaration says.
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.CommentHandler = self._comment
        parser.SkippedEntityHandler = lambda name, _: self._text(html5.get(f"{name};", THING))
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._turn_cdata
        # An entity may be declared in a file that includes this one.
        parser.UseForeignDTD(True)

    def root(self) -> Element:
        try:
            self._parser.Parse(self._data, True)
        except expat.ExpatError as error:
            raise MalformedError(expat.errors.messages[error.code], self._at()) from None
        return self._open[0].elements[0]

    def _at(self) -> int:
        """The parser's place in code points. It counts bytes, and only goes forward."""
        byte = max(self._parser.CurrentByteIndex, self._byte)
        self._offset += len(self._data[self._byte : byte].decode(errors="replace"))
        self._byte = byte
        return self._offset

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        element = Element(name.rpartition(":")[2], attributes, self._at())
        self._open[-1].children.append(element)
        self._open.append(element)

    def _end(self, name: str) -> None:
        self._open.pop().end = self._at()

    def _turn_cdata(self) -> None:
        self._is_cdata = not self._is_cdata

    def _text(self, text: str) -> None:
        start, source = self._at(), self._source.text
        is_reference = (
            not self._is_cdata
            and source.startswith("&", start)
            and (text == "&" or not source.startswith(text, start))
        )
        end = source.find(";", start, start + 99) + 1 if is_reference else 0
        self._open[-1].children.append(Text(text, start, end or start + len(text), self._is_cdata))

    def _comment(self, text: str) -> None:
        start = self._at() + len("<!--")
        self._found.comment(self._source.cut(start, self._source.text.find("-->", start)))
