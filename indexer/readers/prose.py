"""Markdown, reST, LaTeX, Word and subtitles, through the extraction that `check` has."""

import re
from collections.abc import Iterator

from compositionality.errors import InputError
from compositionality.formats.prose import extract
from indexer.readers.document import Document
from indexer.readers.faults import UnreadableError
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.text import text_documents

SRT_OPENING = re.compile(r"\s*+\d++\s++[\d:,.]++ *--> *\d")
VTT_OPENING = re.compile(r"\s*+WEBVTT(?:\s|$)")
# The archive's first member is one of Word's own, so a zip of Word documents is not one itself.
DOCX_MAGIC = (
    rb"(?s)PK\x03\x04.{26}(?=\[Content_Types\]|_rels/|docProps/|customXml/|word/)"
    rb".*?word/(?:document\d*\.xml|_rels/)"
)

_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)
_FENCE = re.compile(r"^```", re.MULTILINE)
_QUOTED_TAG = re.compile(r"`</?[a-z]\w*[^`<>\n]{0,200}>`")


def is_markdown(head: str, _: ReadOptions) -> bool:
    """Whether there are signs of Markdown that neither plain text nor HTML has."""
    if head.lstrip().startswith("<"):
        has_code = re.search("<(?:script|pre|style)", head, re.IGNORECASE)
        return not has_code and any(sign.search(head) for sign in (_HEADING, _FENCE, _QUOTED_TAG))
    return bool(_HEADING.search(head) and len(_FENCE.findall(head)) > 1)


def read_prose(format: str, source: Source) -> Iterator[Document]:
    content = source.whole()
    try:
        found = extract(content if format == "docx" else content.decode(), name="it", format=format)
    except InputError as error:
        raise UnreadableError(str(error).removesuffix(".")) from None
    paragraphs = (" ".join(passage.text.split()) for passage in found.passages)
    return text_documents(source, (f"{paragraph}\n\n" for paragraph in paragraphs))
