"""wikiextractor's output: `<doc id="..." title="...">` records, or JSON Lines with --json."""

import re
from collections.abc import Iterator

from indexer.readers.document import Document, field_paragraphs, titled
from indexer.readers.entities import unescape
from indexer.readers.faults import UnreadableError, cut_short
from indexer.readers.jsonl import json_lines
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source

_OPENING = re.compile(r"\s*<doc\s[^<>]*\b(title|url)=")
_JSON = re.compile(r'\s*\{(?="(?:id|url)")[^\n]{0,300}?(?:"revid": ?"|\?curid=\d+")')
_START = re.compile(r"<doc\s+\w+=")
_ATTRIBUTE = re.compile(r"""\b(id|title)=(["'])(.{0,1000}?)\2(?=\s+\w+=|\s*>)""")
# What --links and --html leave in, and what the extractor fails to take out.
_MARKUP = re.compile(r"</?(?:a|b|i|nowiki|onlyinclude|templatestyles)(?:\s[^<>]*)?>|__[A-Z]+__")
_BLOCK = re.compile(r"</?(?:br|h\d|li|ul|ol|dl|dt|dd)\s?/?>")


def is_extracted(head: str, options: ReadOptions) -> bool:
    is_chosen = options.text_field or options.id_field or options.title_field
    return bool(_OPENING.match(head) or (_JSON.match(head) and not is_chosen))


def read_wikiextractor(source: Source) -> Iterator[Document]:
    return _read_json(source) if source.head.lstrip().startswith("{") else _read_docs(source)


def _read_json(source: Source) -> Iterator[Document]:
    for line, record in json_lines(source):
        if isinstance(record, dict) and isinstance(text := record.get("text"), str):
            name = str(record.get("id") or f"{source.name}:{line}")
            yield _article(name, unescape(str(record.get("title") or "")), text)
        else:
            source.reject(UnreadableError("a record has no text. Mend the file", line))


def _read_docs(source: Source) -> Iterator[Document]:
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
    return _article(attributes.get("id") or place, attributes.get("title", ""), text)


def _article(name: str, title: str, text: str) -> Document:
    text = _BLOCK.sub("\n\n", _MARKUP.sub("", unescape(text)))
    text = text.lstrip().removeprefix(f"{title}\n")
    # It writes redirects as records with a title alone, and those are no articles.
    paragraphs = titled(title, field_paragraphs(text)) if text.strip() else ()
    return Document(name, paragraphs)
