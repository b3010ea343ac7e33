"""Text with spaces between its tokens, as in `do n't cut it .`: COCA, WikiText and the like."""

import re
from collections.abc import Iterator
from dataclasses import replace

from compositionality.formats.tagged_text import SPLIT_CLITIC, from_tokens
from indexer.readers.document import Document
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.text import Start, gathered, nearly_all, read_text

# COCA and its relatives open each text with its number, and each paragraph or heading with a tag.
_TEXT_NUMBER = re.compile(r"^(?:@@\d+|##\d{4,})\s", re.MULTILINE)
_BOUNDARY = re.compile(r"(?<!\S)(?:@@(\d+)|##(\d{4,})|</?[phs]>)(?!\S)")
# Words that COCA withholds, and those that WikiText takes for too rare.
_GAP = re.compile(r"(?<!\S)(?:@(?: @)++|<unk>)(?!\S)")
_JOINER = re.compile(r" @([-,.])@ ")
_PUNCTUATION = re.compile(r"(.)[,.](?!\S)")


def is_tokenized(head: str, _: ReadOptions) -> bool:
    """Whether punctuation stands apart, and so does something that would be taken for a word."""
    if not any(sign.search(head) for sign in (SPLIT_CLITIC, _TEXT_NUMBER, _JOINER)):
        return False
    # Abbreviations keep their full stops, and are short.
    marks = [found for found in _PUNCTUATION.finditer(head) if not _is_abbreviation(found)]
    return nearly_all([found[1].isspace() for found in marks])


def read_tokenized(source: Source) -> Iterator[Document]:
    if _TEXT_NUMBER.search(source.head):
        lines = (line for _, line in source.text_lines())
        yield from gathered(source, (item for line in lines for item in as_written(line)))
        return
    for document in read_text(source):
        items = (item for paragraph in document.paragraphs for item in as_written(paragraph))
        yield replace(document, paragraphs=tuple(item for item in items if isinstance(item, str)))


def as_written(tokens: str) -> Iterator[Start | str]:
    """The paragraphs of some tokens, and the starts of documents among them.

    >>> list(as_written("@@7 <p> It is n't red @-@ hot , @ @ @ <p> No ."))
    [Start(id='7'), "It isn't red-hot, …", 'No.']
    """
    parts = _BOUNDARY.split(tokens)
    for at in range(0, len(parts), 3):
        if at and (number := parts[at - 2] or parts[at - 1]):
            yield Start(number)
        if text := from_tokens(_JOINER.sub(r"\1", _GAP.sub("\u2026", parts[at]))):
            yield text


def _is_abbreviation(mark: re.Match[str]) -> bool:
    before = mark.string[max(mark.start() - 3, 0) : mark.end()]
    return re.search(r"(?:\b[A-Z][a-z]{0,2}|\.\w|\.)\.$", before) is not None
