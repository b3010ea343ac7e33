"""An XML tree whose text keeps its place. Expat parses it, and fetches nothing from outside."""

from dataclasses import dataclass, field
from xml.parsers import expat

from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import GAP, Excerpt
from compositionality.formats.prose.passages import MalformedError


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Element:
    name: str
    """Without its namespace's prefix."""
    attributes: dict[str, str]
    start: int
    children: list["Element | Text"] = field(default_factory=list)

    @property
    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    @property
    def text(self) -> str:
        """Its own text, without that of the elements in it."""
        return "".join(child.text for child in self.children if isinstance(child, Text))


def parse(source: Excerpt, found: Collector) -> Element:
    """The root. Comments go to `found`."""
    return _Builder(source, found).root()


class _Builder:
    def __init__(self, source: Excerpt, found: Collector) -> None:
        self._source, self._found = source, found
        self._open = [Element("", {}, 0)]
        # Editors leave blank lines before the declaration, which Expat would refuse.
        body = source.text.lstrip()
        self._data = body.encode(errors="replace")
        self._byte, self._offset = 0, len(source.text) - len(body)
        # The text is decoded already, whatever its declaration says.
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda name: self._open.pop()
        parser.CharacterDataHandler = self._text
        parser.CommentHandler = self._comment
        parser.SkippedEntityHandler = lambda name, is_parameter: self._text(GAP)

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

    def _text(self, text: str) -> None:
        start, source = self._at(), self._source.text
        is_reference = source.startswith("&", start) and (
            text == "&" or not source.startswith(text, start)
        )
        end = source.find(";", start, start + 99) + 1 if is_reference else 0
        self._open[-1].children.append(Text(text, start, end or start + len(text)))

    def _comment(self, text: str) -> None:
        start = self._at() + len("<!--")
        self._found.comment(self._source.cut(start, self._source.text.find("-->", start)))
