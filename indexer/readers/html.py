"""HTML: one page is one document, without its scripts, styles and navigation."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from html.entities import html5

from indexer.readers.document import Document, field_paragraphs, titled, wrapped_paragraphs
from indexer.readers.gutenberg import book_lines, is_gutenberg
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.xml_corpora import PROLOG

_PAGE = re.compile(
    r"\s*+(?:<\?xml[^<>]*>\s*+|<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_FRAGMENT = re.compile(
    PROLOG + r"<(?:title|meta|p|div|h[1-6]|article|section|main|table|[ou]l)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_UNSEEN = frozenset({
    "script", "style", "noscript", "template", "svg", "math", "iframe", "object", "canvas",
    "nav", "footer", "select", "button", "textarea", "rt",
})  # fmt: skip
_INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em",
    "font", "i", "ins", "kbd", "mark", "nobr", "ruby", "s", "samp", "small", "span", "strike",
    "strong", "sub", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
_BLOCK = r"p|div|h[1-6]|li|[ou]l|blockquote|pre|table|t[rdh]"
_ATTRIBUTES = r"""(?:\s++[-\w]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))*+\s*+/?>"""
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCK}|[bh]r){_ATTRIBUTES}", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:{'|'.join(sorted(_INLINE))}|img){_ATTRIBUTES}", re.IGNORECASE)
_LAYOUT = re.compile(rf"</(?:{_BLOCK})>|<br ?/?>|<a\s++href=[^<>]++>[^<]*+</a>", re.IGNORECASE)
_INLINE_END = re.compile(rf"</(?:{'|'.join(sorted(_INLINE))})>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});")


def is_page(head: str, _: ReadOptions) -> bool:
    return _PAGE.match(head) is not None


def is_fragment(head: str, _: ReadOptions) -> bool:
    return _FRAGMENT.match(head) is not None


def read_html(source: Source) -> Iterator[Document]:
    paragraphs = page_paragraphs(source.whole().decode())
    if is_gutenberg("\n".join(paragraphs[:100])):
        paragraphs = tuple(filter(str.strip, book_lines(paragraphs)))
    yield Document(source.name, paragraphs)


def marked_up_paragraphs(field: str) -> list[str]:
    """A record's field, which may be a page, text with some of HTML's tags, or plain text.

    >>> marked_up_paragraphs("<p>Red <b>tape</b></p><p>R&amp;D</p>")
    ['Red tape', 'R&D']
    >>> marked_up_paragraphs("If a<b, type <name>.<br /><br />Or <i>not</i>.")
    ['If a<b, type <name>.', 'Or not.']
    >>> marked_up_paragraphs("Type <p> for a paragraph, and <b>this</b> for bold.")
    ['Type <p> for a paragraph, and <b>this</b> for bold.']
    """
    if "<" in field and _is_html(field):
        if _PAGE.match(field) or _FRAGMENT.match(field):
            return list(page_paragraphs(field))
        field = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", field))
    if "&" in field:
        field = _ENTITY.sub(_decoded, field)
    return field_paragraphs(field)


def _is_html(field: str) -> bool:
    """Prose may hold a stray <b> or <script>, so such a tag needs a second sign beside it."""
    if _LAYOUT.search(field):
        return True
    signs = _PAGE.match(field) or _FRAGMENT.match(field) or _ENTITY.search(field)
    return bool(signs and _INLINE_END.search(field))


def _decoded(entity: re.Match[str]) -> str:
    """A name that HTML lacks is text, as in the code `f(&notes;`."""
    return unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])


def page_paragraphs(markup: str, unseen: Iterable[str] = ()) -> tuple[str, ...]:
    """The title and the blocks of text that a reader of the page sees, less `unseen` elements.

    >>> page_paragraphs("<title>Red</title><p>t<b>ap</b>e<script>x</script><p>caf&eacute;")
    ('Red', 'tape', 'café')
    """
    from lxml import etree

    page = _Page(_UNSEEN.union(unseen))
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    parser.feed(markup.encode(errors="replace") or b" ")
    parser.close()
    paragraphs = wrapped_paragraphs("".join(page.body))
    return titled("".join(page.title), paragraphs)


class _Page:
    """Receives the parser's events, which are balanced however the markup is written."""

    def __init__(self, left_out: frozenset[str]) -> None:
        self._left_out = left_out
        self.title: list[str] = []
        self.body: list[str] = []
        self._unseen = self._preformatted = 0
        self._in_title = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._unseen or tag in self._left_out or "hidden" in attributes:
            self._unseen += 1
            return
        self._in_title = tag == "title"
        self._preformatted += tag == "pre"
        if tag not in _INLINE:
            self.body.append("\n" if tag == "br" else "\n\n")

    def end(self, tag: str) -> None:
        if self._unseen:
            self._unseen -= 1
            if self._unseen:
                return
        elif tag == "pre":
            self._preformatted -= 1
        self._in_title = False
        if tag not in _INLINE and tag != "br":
            self.body.append("\n\n")

    def data(self, text: str) -> None:
        if self._unseen:
            return
        if not self._preformatted:
            text = text.replace("\r", " ").replace("\n", " ").replace("\t", " ")
        (self.title if self._in_title else self.body).append(text)

    def close(self) -> None:
        """The parser requires this method."""
