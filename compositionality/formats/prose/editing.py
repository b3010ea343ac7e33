"""From an edit of a passage's words to an edit of its file."""

import re
from dataclasses import dataclass

from compositionality.formats.prose.excerpts import GAP
from compositionality.formats.prose.passages import Extraction, Passage

# What may stand for one character, or between two, and be lost with them: an entity, an escape,
# a tie, a doubled quotation mark, and the ways to wrap a line.
_SPELLING = re.compile(r"""&\#?\w+;|\\[uUx][\da-fA-F]+|\\[^\w\r\n]|~|''|""|\s*""")
_WRAP = re.compile(r"""[ \t]*+(?:\\?[\r\n]\s*+|"[ \t]*+[\r\n]\s*+")?""")
_QUOTED_WRAP = re.compile(r"(?![ ]{2,}+[\r\n])[\s>]*+")


@dataclass(frozen=True)
class Edit:
    """`text` takes the place of `Extraction.source[start:end]`."""

    start: int
    end: int
    text: str


def source_edit(
    file: Extraction, passage: Passage, start: int, end: int, words: str
) -> Edit | None:
    r"""The edit of the file that puts `words` in place of `passage.text[start:end]`.

    It is None where anything but these words would be lost or broken.

    >>> from compositionality.formats.prose import extract
    >>> file = extract("a: 'It is a piece of cake for {name}.'", name="en.yml")
    >>> source_edit(file, file.passages[0], 6, 21, "child's play")
    Edit(start=10, end=25, text="child''s play")
    >>> print(source_edit(file, file.passages[0], 22, 27, "now"))
    None
    """
    text = passage.text
    if not (0 <= start < end <= len(text) and words.strip() and words.isprintable()):
        return None
    # At a line's start, a sign or a number could open a list or a comment.
    if not words[0].isalpha() and (not start or text[start - 1] in "\r\n"):
        return None
    first, last = passage.span(start, end)
    if not _holds_only_words(file, passage, start, end) or file.is_fixed(first, last):
        return None
    written: str | None = words
    for quote in passage.quoting:
        written = written and quote(written)
    if not written or not file.can_hold(written) or _is_rst_title(file, last):
        return None
    return Edit(first, last, written)


def _holds_only_words(file: Extraction, passage: Passage, start: int, end: int) -> bool:
    text, source = passage.text, file.source
    wrap = _QUOTED_WRAP if file.format in ("markdown", "mdx") else _WRAP
    at = passage.span(start, start)[0]
    # One entity may stand for several words.
    if start and passage.span(start - 1, start)[1] > at:
        return False
    for offset in range(start, end):
        first, last = passage.span(offset, offset + 1)
        written = source[first:last]
        if first < at or not wrap.fullmatch(source, at, first):
            return False
        if written != text[offset] and (text[offset] == GAP or not _SPELLING.fullmatch(written)):
            return False
        if text[offset] == "\n" and written.strip():
            return False
        at = last
    return end == len(text) or passage.span(end, end)[0] >= at


def _is_rst_title(file: Extraction, offset: int) -> bool:
    """Its words are the address of its section. The parser tells it from no other text."""
    if file.format != "rst":
        return False
    from compositionality.formats.prose.rst import is_title

    return is_title(file, offset)
