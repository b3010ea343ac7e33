"""wikiextractor's `<doc id="..." title="...">` output. What it writes with --json is JSON Lines."""

import re
from collections.abc import Iterator

from indexer.readers.document import Document, field_paragraphs, titled
from indexer.readers.entities import unescape
from indexer.readers.faults import UnreadableError, cut_short
from indexer.readers.source import Source

OPENING = re.compile(r"\s*<doc\s[^<>]*\b(title|url)=")

_START = re.compile(r"<doc\s+\w+=")
_ATTRIBUTE = re.compile(r"""\b(id|title)=(["'])(.{0,1000}?)\2(?=\s+\w+=|\s*>)""")
# What --links and --html leave in, and what the extractor fails to take out.
_MARKUP = re.compile(r"</?(?:a|b|i|nowiki|onlyinclude|templatestyles)(?:\s[^<>]*)?>|__[A-Z]+__")
_BLOCK = re.compile(r"</?(?:br|h\d|li|ul|ol|dl|dt|dd)\s?/?>")


def read_wikiextractor(source: Source) -> Iterator[Document]:
    """Goes by lines, as an article about XML may itself mention `<doc>`."""
    lines: list[str] = []
    start = size = 0
    for number, data in source.lines():
        line = data.decode().strip("\ufeff\x1a \t\r\n")
        if _START.match(line):
            if lines:
                source.reject(UnreadableError("a record has no </doc>. Mend the file", start))
            lines, start, size = [], number, 0
        elif not lines:
            if line:
                source.reject(UnreadableError("text lies outside a <doc>. Mend the file", number))
            continue
        lines.append(line)
        size += len(data)
        if size > source.ceiling:
            raise source.too_large(start)
        if line == "</doc>" or (len(lines) == 1 and line.endswith("</doc>")):
            yield _document("\n".join(lines), f"{source.name}:{start}")
            lines = []
    if lines:
        raise cut_short("inside a <doc> record", start)


def _document(record: str, place: str) -> Document:
    tag, _, text = record.removesuffix("</doc>").partition(">")
    attributes = {name: unescape(value) for name, _, value in _ATTRIBUTE.findall(f"{tag}>")}
    text = _BLOCK.sub("\n\n", _MARKUP.sub("", unescape(text)))
    title = attributes.get("title", "")
    text = text.lstrip().removeprefix(f"{title}\n")
    # It writes redirects as records with a title alone, and those are no articles.
    paragraphs = titled(title, field_paragraphs(text)) if text.strip() else ()
    return Document(attributes.get("id") or place, paragraphs)
