"""What every reader yields, and the two ways in which a text falls into paragraphs."""

import re
from dataclasses import dataclass

from compositionality.formats.decoding import uncoloured

_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass(frozen=True, slots=True)
class Document:
    """One document. No phrase runs from one paragraph into the next."""

    id: str
    paragraphs: tuple[str, ...]
    """The title, if there is one, comes first. None holds a blank line."""
    collection: str = ""


def field_paragraphs(text: str) -> list[str]:
    r"""Cut a record's field: a newline ends the paragraph, unless a lower-case letter follows.

    >>> field_paragraphs("Red\nTape is red\ntape\n\nand more")
    ['Red', 'Tape is red tape', 'and more']
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    paragraphs: list[list[str]] = []
    above = ""
    for line in map(str.strip, uncoloured(text).split("\n")):
        if above and line[:1].islower():
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
        above = line
    return list(map(" ".join, paragraphs))


def wrapped_paragraphs(text: str) -> list[str]:
    r"""Cut hard-wrapped text: only a blank line ends the paragraph.

    >>> wrapped_paragraphs("Red\nTape\n \nand more\n")
    ['Red Tape', 'and more']
    """
    return [line for part in _BLANK_LINE.split(uncoloured(text)) if (line := unwrap(part))]


def unwrap(text: str) -> str:
    """Put a paragraph on one line, with single spaces."""
    # Several times faster than splitting into words and joining them.
    text = text.strip().replace("\n", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text


def titled(title: str, paragraphs: list[str]) -> tuple[str, ...]:
    """Put the title first, unless the text already opens with it."""
    title = " ".join(uncoloured(title).split())
    if not title or paragraphs[:1] == [title]:
        return tuple(paragraphs)
    return (title, *paragraphs)
