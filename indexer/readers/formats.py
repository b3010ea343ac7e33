"""The table of formats."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from compositionality.formats.not_text import PARQUET
from compositionality.formats.prose import FORMATS as PROSE_FORMATS
from indexer.readers import (
    conllu,
    delimited,
    gutenberg,
    html,
    json_file,
    jsonl,
    mail,
    parquet,
    prose,
    table_layout,
    text,
    tokenized,
    trec,
    vertical,
    warc,
    wikiextractor,
    wikipedia,
    xml_corpora,
)
from indexer.readers.document import Document
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source

Matcher = Callable[[str, ReadOptions], bool]


@dataclass(frozen=True)
class FileType:
    """One kind of corpus file. `detection` says how the evidence for it is weighed."""

    name: str
    read: Callable[[Source], Iterator[Document]]
    suffixes: tuple[str, ...] = ()
    proves: Matcher | None = None
    """Whether a text that begins like this can only be of this format."""
    suggests: Matcher | None = None
    """Whether it may well be. A known suffix outranks that."""
    magic: bytes = b""
    """A pattern for the first bytes of a binary format."""
    decodes_itself: bool = False
    """Whether the reader gets the file's own bytes, in place of UTF-8."""
    quotes_others: bool = False
    """Whether a file may open with a sample of another format, so that its suffix is final."""


def _opens(pattern: re.Pattern[str]) -> Matcher:
    return lambda head, _: bool(pattern.match(head))


def _xml(name: str, vocabulary: xml_corpora.Vocabulary, *suffixes: str) -> FileType:
    read = partial(xml_corpora.read_xml, vocabulary)
    return FileType(name, read, suffixes, _opens(vocabulary.opening))


def _prose(name: str, **evidence: Any) -> FileType:
    read = partial(prose.read_prose, name)
    return FileType(name, read, PROSE_FORMATS[name].suffixes, quotes_others=True, **evidence)


# The first row that matches wins.
FORMATS: dict[str, FileType] = {
    row.name: row
    for row in (
        FileType("trec", trec.read_trec, (".sgml", ".trec"), _opens(trec.OPENING)),
        FileType(
            "conllu",
            conllu.read_conllu,
            (".conllu", ".conllx", ".cupt", ".conllulex"),
            conllu.is_conllu,
        ),
        FileType("vertical", vertical.read_vertical, (".vert", ".vrt"), vertical.is_vertical),
        FileType("wikiextractor", wikiextractor.read_wikiextractor, (), wikiextractor.is_extracted),
        FileType("jsonl", jsonl.read_jsonl, (".jsonl", ".ndjson"), jsonl.is_jsonl),
        FileType("json", json_file.read_json, (".json",), _opens(json_file.OPENING)),
        FileType("parquet", parquet.read_parquet, (".parquet",), magic=PARQUET.magic),
        FileType("wikipedia", wikipedia.read_wikipedia, (), _opens(wikipedia.OPENING)),
        _xml("tei", xml_corpora.TEI, ".tei"),
        _xml("bnc", xml_corpora.BNC),
        _xml("jats", xml_corpora.JATS, ".nxml", ".jats"),
        FileType("warc", warc.read_warc, (".warc", ".wet"), magic=warc.MAGIC, decodes_itself=True),
        FileType(
            "mbox", mail.read_mail, (".mbox", ".eml"), None, mail.is_mail, decodes_itself=True
        ),
        _prose("srt", proves=_opens(prose.SRT_OPENING)),
        _prose("vtt", proves=_opens(prose.VTT_OPENING)),
        _prose("markdown", suggests=prose.is_markdown),
        _prose("mdx"),
        _prose("rst"),
        _prose("latex"),
        _prose("docx", magic=prose.DOCX_MAGIC, decodes_itself=True),
        FileType(
            "html", html.read_html, (".html", ".htm", ".xhtml"), html.is_page, html.is_fragment
        ),
        FileType("gutenberg", gutenberg.read_gutenberg, suggests=gutenberg.is_gutenberg),
        FileType("csv", delimited.read_table, (".csv",), suggests=table_layout.is_table),
        FileType("tsv", delimited.read_table, (".tsv", ".tab")),
        FileType("tagged", tokenized.read_tagged, suggests=tokenized.is_tagged),
        FileType("tokenized", tokenized.read_tokenized, suggests=tokenized.is_tokenized),
        FileType("text", text.read_text),
    )
}
