"""Text with a tag on each word, as in `red_JJ tape_NN` and `red/jj tape/nn`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from compositionality.formats.tagged_text import from_tokens, tag_remover
from indexer.readers.document import Document
from indexer.readers.faults import UnreadableError
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.text import text_documents

_SAMPLE_CHARACTERS = 8000
# The structure that CLAWS keeps, and the brackets around the Penn Treebank's noun phrases.
_STRUCTURE = re.compile(r"(?<!\S)(?:</?\w[^<>\n]*>|[\[\]](?!\S))")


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
