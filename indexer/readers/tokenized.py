"""Text with spaces between its tokens (`do n't cut it .`), or a tag on each (`red_JJ tape_NN`)."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from compositionality.formats.tagged_text import SPLIT_CLITIC, from_tokens, tag_remover
from indexer.readers.document import Document
from indexer.readers.faults import UnreadableError
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.text import Start, gathered, nearly_all, read_text, text_documents

# COCA and its relatives open each text with its number, and each paragraph or heading with a tag.
_TEXT_NUMBER = re.compile(r"^(?:@@\d+|##\d{4,})\s", re.MULTILINE)
_BOUNDARY = re.compile(r"(?<!\S)(?:@@(\d+)|##(\d{4,})|</?[phs]>)(?!\S)")
# Words that COCA withholds, and those that WikiText takes for too rare.
_GAP = re.compile(r"(?<!\S)(?:@(?: @)++|<unk>)(?!\S)")
_JOINER = re.compile(r" @([-,.])@ ")
_PUNCTUATION = re.compile(r"(.)[,.](?!\S)")
_SAMPLE_CHARACTERS = 8000
# The structure that CLAWS keeps, and the brackets around the Penn Treebank's noun phrases.
_STRUCTURE = re.compile(r"(?<!\S)(?:</?\w[^<>\n]*>|[\[\]](?!\S))")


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


def is_tagged(head: str, _: ReadOptions) -> bool:
    return tag_remover(_STRUCTURE.sub("", head[:_SAMPLE_CHARACTERS])) is not None


def read_tagged(source: Source) -> Iterator[Document]:
    sample = _STRUCTURE.sub("", source.head[:_SAMPLE_CHARACTERS])
    untag = tag_remover(sample) or tag_remover(sample, any_tags=True)
    if untag is None:
        raise UnreadableError("its words have no tags after _, / or |. Name another --format")
    for document in text_documents(source, _lines(source, untag)):
        yield replace(document, paragraphs=tuple(map(from_tokens, document.paragraphs)))


def _lines(source: Source, untag: Callable[[str], str]) -> Iterator[str]:
    """Taggers write a sentence to a line, so a line that opens with a capital starts anew."""
    by_lines = source.options.split != "paragraph"
    for _, line in source.text_lines():
        words = untag(_STRUCTURE.sub("", line))
        yield f"\n{words}\n" if by_lines and words[:1].isupper() else f"{words}\n"
