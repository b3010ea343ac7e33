"""TREC's SGML: the five collections of disks 4 and 5, and others in the same markup.

It is not XML: there is no root, attributes are unquoted, and end tags may be missing. So a record
is cut at its tags, and text is kept only inside the fields known to hold running text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from indexer.readers.document import Document, wrapped_paragraphs
from indexer.readers.entities import unescape
from indexer.readers.faults import UnreadableError
from indexer.readers.html import page_paragraphs
from indexer.readers.names import CR_LEFT_OUT
from indexer.readers.source import Source
from indexer.readers.words import FBIS_LABELS, FEDERAL_REGISTER_LABELS

OPENING = re.compile(
    r"\s*(<[?!][^<>]*>\s*|<\w+>\s*){0,4}(<DOC>|(?i:<doc(\s[^<>]*)?>\s*<docno>))",
)


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_TITLES = _tags("HEADLINE DOCTITLE TTL TI H3 TITLE HL HEAD")
_BODIES = _tags("TEXT H4 ABS LP LEADPARA")
_INLINE = _tags("A B I U EM STRONG SUB SUP FONT SPAN")
# Left out even inside a field of running text.
_METADATA = _tags("DOCNO DOCID PARENT PROFILE PUB PAGE BYLINE DATELINE DD FILEID")


@dataclass(frozen=True)
class Collection:
    """One collection: how its records are told, and what in them is not running text."""

    name: str
    docno: str
    """A pattern for the start of its document numbers."""
    total: int
    metadata: frozenset[str]
    boilerplate: re.Pattern[str] | None = None


COLLECTIONS = (
    Collection("CR", r"CR93[EH]", 27_922, _METADATA | _tags("DATE TI PRE")),
    Collection(
        "FBIS",
        r"FBIS[34]",
        130_471,
        _METADATA | _tags("HT H2 AU DATE1 F"),
        FBIS_LABELS,
    ),
    Collection(
        "FR94",
        r"FR94",
        55_630,
        _METADATA | _tags("CFRNO RINDOCK BILLING FRFILING SIGNER SIGNJOB"),
        FEDERAL_REGISTER_LABELS,
    ),
    Collection(
        "FT",
        r"FT9\d\d",
        210_158,
        _METADATA | _tags("DATE CO CN IN TP PE"),
        re.compile(r"\A\s*FT\s+\d{1,2}\s+[A-Za-z]{3}\s+\d{2,4}\s*/"),
    ),
    Collection(
        "LATIMES",
        r"LA\d{6}",
        131_896,
        _METADATA
        | _tags("DATE SECTION LENGTH TYPE SUBJECT GRAPHIC CORRECTION CORRECTION-DATE")
        | _tags("TABLE TABLEROW TABLECELL"),
    ),
)
KNOWN_TOTALS = {collection.name: collection.total for collection in COLLECTIONS}

_OTHER = Collection("", "", 0, _METADATA | _tags("DATE"))
_BY_DOCNO = re.compile("|".join(f"({row.docno})" for row in COLLECTIONS), re.IGNORECASE)
_DOCNO = re.compile(r"<DOCNO>([^<]*)", re.IGNORECASE)
_TAG = re.compile(r"""<(/?[A-Za-z0-9][-\w]*+)(?:\s++[-\w]++=(?:"[^"<]*+"|[^\s<>]*+))*+\s*+/?>""")
_NUMBERED_FIELD = re.compile(r"<FLD\d+>(?:[^<]*+</FLD\d+>|[^<\n]*+)", re.IGNORECASE)
_COMMENT = r"<!--(?:[^-<]++|-(?!->))*+-->"
_COMMENTS = re.compile(rf"{_COMMENT}(?:\s*+{_COMMENT})*+")
_STYLE = re.compile(r"ITAG l=(\d+)")
_BREAK = "\n\n"


def read_trec(source: Source) -> Iterator[Document]:
    line = 0
    for line, record in source.elements("DOC"):
        found = _DOCNO.search(record)
        if not found or not (docno := found[1].strip()):
            source.reject(UnreadableError("a record has no <DOCNO>. Mend the file", line))
            continue
        known = _BY_DOCNO.match(docno)
        collection = COLLECTIONS[known.lastindex - 1] if known and known.lastindex else _OTHER
        if collection.name == "CR" and source.options.exclude_cr:
            source.leave_out(CR_LEFT_OUT)
        else:
            yield Document(docno, _paragraphs(record, collection), collection.name)
    if not line and not source.bad_records:
        raise UnreadableError("it holds no <DOC> record. Copy it again, or name another --format")


def _paragraphs(record: str, collection: Collection) -> tuple[str, ...]:
    if collection is _OTHER and "</DOCHDR>" in record:
        return page_paragraphs(record.partition("</DOCHDR>")[2])
    if "<!--" in record:
        record = _without_comments(record)
    if collection.name == "CR":
        record = _NUMBERED_FIELD.sub(_BREAK, record)
    text = _running_text(record, collection)
    if collection.boilerplate:
        text = collection.boilerplate.sub(_BREAK, text)
    return tuple(wrapped_paragraphs(unescape(text)))


def _without_comments(record: str) -> str:
    """Drop comments with the blank lines around them.

    The Federal Register's comments carry its layout. A new line or paragraph style ends the
    paragraph, unless the sentence goes on in lower case; a change of font does not.
    """
    first, *texts = _COMMENTS.split(record)
    parts, style = [first.rstrip()], None
    for comments, text in zip(_COMMENTS.findall(record), map(str.strip, texts), strict=True):
        styles = _STYLE.findall(comments) or [style]
        ends = "frnewline" in comments or "QTAG" in comments or style not in (None, styles[-1])
        parts += _BREAK if ends and not text[:1].islower() else "\n", text
        style = styles[-1]
    return "".join(parts)


def _running_text(record: str, collection: Collection) -> str:
    """The titles, then the rest, with a blank line at every boundary between fields."""
    parts = _TAG.split(record)
    tags, texts = list(map(str.upper, parts[1::2])), parts[2::2]
    last = {tag: at for at, tag in enumerate(tags)}
    titles: list[str] = []
    body: list[str] = []
    # A record of another collection may have no fields at all.
    bare = collection is _OTHER and _BODIES.isdisjoint(last)
    target = body if bare else None
    field_end = metadata_end = ""
    for at, (tag, text) in enumerate(zip(tags, texts, strict=True)):
        if metadata_end:
            if tag != metadata_end:
                continue
            metadata_end = ""
        elif tag in collection.metadata:
            if last.get(f"/{tag}", 0) > at:
                metadata_end = f"/{tag}"
                continue
            text = text.partition("\n")[2]
        elif tag == field_end:
            target, field_end = body if bare else None, ""
        elif tag == "TEXT" or (not field_end and (tag in _TITLES or tag in _BODIES)):
            target, field_end = titles if tag in _TITLES else body, f"/{tag}"
        if target is not None:
            name = tag.lstrip("/")
            target += "" if name in _INLINE else " " if name.isdigit() else _BREAK, text
    return "".join(titles + body)
