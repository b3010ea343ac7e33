"""TEI, the XML of the British National Corpus, and JATS. Expat streams them and fetches nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from xml.parsers import expat

from compositionality.formats.tagged_text import detokenize
from indexer.readers.document import Document
from indexer.readers.entities import unescape
from indexer.readers.faults import UnreadableError
from indexer.readers.source import Source
from indexer.readers.text import Start, gathered

PROLOG = r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->|<!(?i:DOCTYPE)[^\[>]*+(?:\[.*?\]\s*+)?>)\s*+)*+"
_GAP = " \u2026 "


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


@dataclass(frozen=True)
class Vocabulary:
    """What the elements of one kind of XML do. Any other element is inline, and parts no word."""

    root: str
    """A pattern for what follows the prolog."""
    documents: frozenset[str]
    bodies: frozenset[str]
    """Text is kept only inside these."""
    blocks: frozenset[str]
    """These end a paragraph."""
    asides: frozenset[str]
    """Notes and the like: paragraphs of their own, around which the sentence runs on."""
    spaces: frozenset[str]
    gaps: frozenset[str]
    """These are left out, and no phrase forms across them."""
    unseen: frozenset[str]
    """These are left out without a trace."""
    spaced_words: bool = False
    """Whether the text itself has every space, so that `<w>` implies none."""

    @property
    def opening(self) -> re.Pattern[str]:
        return re.compile(PROLOG + self.root, re.DOTALL)


TEI = Vocabulary(
    # The Spoken BNC2014 opens with <text>, and OPUS with <text> or <document>. In vertical
    # text, <s> and <u> have a line to themselves.
    root=r"<(?:(?:tei:)?(?:TEI(?:\.2)?|teiCorpus(?:\.2)?)[\s>]"
    r"|text[\s>].*?<(?:(?:body|w)[\s>]|[us](?: [^<>]*+)?> *+\S)|document[\s>].*?<s[\s>])",
    documents=_tags("TEI TEI.2"),
    bodies=_tags("text document"),
    blocks=_tags(
        "text body div div1 div2 div3 div4 p ab s u sp lg head list item label table row cell "
        "stage opener closer salute signed trailer byline dateline epigraph argument"
    ),
    asides=_tags("note figure"),
    spaces=_tags("lb pb cb l space pause"),
    gaps=_tags("gap formula code eg egXML"),
    unseen=_tags("teiHeader header meta front back fw del rdg figDesc speaker desc index listBibl"),
)
BNC = replace(
    TEI,
    root=r"<(?:bncDoc|wtext|stext)[\s>]",
    documents=_tags("bncDoc"),
    bodies=_tags("wtext stext"),
    spaced_words=True,
)
JATS = Vocabulary(
    root=r"<(?:pmc-articleset[\s>]|article[\s>].*?<(?:front|body|sec)[\s>])",
    documents=_tags("article"),
    bodies=_tags("abstract body"),
    blocks=_tags("abstract body sec title p list-item term def disp-quote verse-group speech"),
    asides=_tags("fn fig table-wrap boxed-text"),
    spaces=_tags("break verse-line"),
    gaps=_tags("inline-formula disp-formula math code preformat"),
    unseen=_tags("back ref-list table label object-id alt-text"),
)
# Of the two readings in TEI's <choice>, these are the source's and the other is the editor's.
_AS_WRITTEN = _tags("sic orig abbr")
_JOINT = "\0"
"""Stands where white space does not part words. XML itself cannot hold this character."""


def read_xml(vocabulary: Vocabulary, source: Source) -> Iterator[Document]:
    return gathered(source, _paragraphs(vocabulary, source))


def _paragraphs(vocabulary: Vocabulary, source: Source) -> Iterator[Start | str]:
    walk = _Walk(vocabulary, source)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    # Entities of a DTD that is not at hand are then reported, and no error.
    parser.UseForeignDTD(True)
    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    parser.ExternalEntityRefHandler = partial(_unfetched, parser, source)
    parser.SkippedEntityHandler = lambda name, _: walk.text(unescape(f"&{name};"))
    parser.StartElementHandler, parser.EndElementHandler = walk.start, walk.end
    parser.CharacterDataHandler = walk.text
    begun = False
    try:
        for chunk in source.chunks():
            # Editors leave blank lines before the declaration, which Expat would refuse.
            chunk = chunk if begun else chunk.lstrip()
            begun = begun or bool(chunk)
            parser.Parse(chunk.replace("\x1a", ""), False)
            yield from walk.found
            walk.found.clear()
        parser.Parse("", True)
    except expat.ExpatError as error:
        yield from walk.found
        cause = expat.errors.messages[error.code]
        raise UnreadableError(
            f"the XML is damaged or cut short ({cause}). Mend it, or name --format html",
            error.lineno,
        ) from None
    yield from walk.found


def _unfetched(parser: expat.XMLParserType, source: Source, context: str | None, *_: object) -> int:
    """Take another file for empty. Expat would ignore the entities declared after an unread one."""
    if context is None:
        parser.ExternalEntityParserCreate(None).Parse("", True)
    else:
        source.leave_out("the files that its entities stand for")
    return 1


class _Walk:
    """Receives the parser's events, and collects documents' starts and paragraphs in `found`."""

    def __init__(self, vocabulary: Vocabulary, source: Source) -> None:
        self.found: list[Start | str] = []
        self._words, self._source = vocabulary, source
        self._open = [""]
        self._paragraphs: list[list[str]] = [[]]
        self._bodies = self._unseen = self._size = 0
        self._is_tokenized = self._is_empty = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, words = tag.rpartition(":")[2], self._words
        is_citation = tag == "xref" and attributes.get("ref-type") in ("bibr", "fn")
        is_unseen = tag in words.unseen or (tag in _AS_WRITTEN and self._open[-1] == "choice")
        self._open.append(tag)
        self._is_empty = True
        if tag in words.gaps:
            self.text(_GAP)
        if self._unseen or is_unseen or is_citation or tag in words.gaps:
            self._unseen += 1
            return
        self._bodies += tag in words.bodies
        if tag in words.documents:
            self.found.append(Start(attributes.get("xml:id") or attributes.get("id", "")))
        elif tag in words.blocks:
            self._end_paragraph()
        elif tag in words.asides:
            self._paragraphs.append([])
        elif tag in words.spaces:
            self.text(_JOINT if attributes.get("break") == "no" else " ")
        elif tag == "seg" and self._open[-2] == "u":
            self.text(" ")
        elif tag == "w":
            self._is_tokenized = True
            self.text("" if words.spaced_words else " ")

    def end(self, _: str) -> None:
        tag, words = self._open.pop(), self._words
        if self._unseen:
            self._unseen -= 1
            return
        if tag == "unclear" and self._is_empty:
            self.text(_GAP)  # Words that the transcriber could not make out.
        self._bodies -= tag in words.bodies
        if tag in words.blocks or tag in words.asides or tag in words.bodies:
            self._end_paragraph()
        if tag in words.asides:
            self._paragraphs.pop()

    def text(self, text: str) -> None:
        self._is_empty = False
        if (
            self._bodies
            and not self._unseen
            and not (self._open[-1] == "choice" and text.isspace())
        ):
            self._paragraphs[-1].append(text)
            self._size += len(text)
            if self._size > self._source.ceiling:
                raise self._source.too_large()

    def _end_paragraph(self) -> None:
        text = " ".join("".join(self._paragraphs[-1]).split())
        self._paragraphs[-1], self._size = [], 0
        if _JOINT in text:
            text = re.sub(rf"-? ?{_JOINT} ?", "", text)
        if text:
            self.found.append(detokenize(text) if self._is_tokenized else text)
