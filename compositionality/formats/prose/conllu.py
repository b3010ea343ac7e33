"""CoNLL-U, the format of Universal Dependencies: its sentences as prose, and tags for its words.

CoNLL-X before it and CoNLL-U Plus, which has further columns, are read alike.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, NoReturn

from compositionality.errors import InputError
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import Excerpt, Writer
from compositionality.formats.prose.passages import MalformedError

OUTSIDE = "O"

_COLUMNS = 10
_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|\Z)")
_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d{1,9}))?")
_COMMENT = re.compile(r"#\s*(newdoc|text|sent_id|global\.columns)(?:\s+id)?\s*(?:=(.*)|$)")
_GLUED = "SpaceAfter=No"

Offsets = tuple[int, int]
Spans = Sequence[tuple[int, int, str, *tuple[Offsets, ...]]]
"""Offsets in the file, in order, each with its label and then any parts, which alone are tagged."""


class Row(NamedTuple):
    """A numbered line."""

    place: int
    """The line's offset or number, as the parser was given it."""
    line: str
    cells: list[str]
    misc: int | None
    """Which of the cells is MISC, if the file has that column."""

    @property
    def form(self) -> str:
        return self.cells[1]

    @property
    def is_spaced(self) -> bool:
        """Whether a space follows."""
        return _GLUED not in self.cells[min(self.misc or -1, len(self.cells) - 1)]

    def offsets(self, column: int) -> Offsets:
        """Of a cell, where `place` is an offset."""
        start = end = 0
        for cell in self.cells[: column + 1]:
            start = self.line.index(cell, end)
            end = start + len(cell)
        return self.place + start, self.place + end


@dataclass
class Sentence:
    id: str
    """Its `sent_id`, or else its number from 1."""
    document: str | None = None
    """The id of the document that it starts, which may be empty."""
    text: str = ""
    """Its `# text`."""
    tokens: list[Row] = field(default_factory=list)
    """The forms that make up its text, such as "don't"."""
    words: list[Row] = field(default_factory=list)
    """The lines with a whole number for their id, such as "do" and "n't"."""
    written: list[Row] = field(default_factory=list)
    """The token of each word."""


def cells_of(line: str) -> list[str]:
    """A numbered line's columns, also where an editor has turned tabs into spaces; else none."""
    if "\t" in line:
        cells = line.rstrip().split("\t")
    elif (
        len(cells := line.split(None, _COLUMNS)) != _COLUMNS
        or not cells[6].replace("_", "0").isdigit()
    ):
        return []
    return cells if len(cells) > 2 and _ID.fullmatch(cells[0]) else []


def parse(lines: Iterable[tuple[int, str]], on_fault: Callable[[int], None]) -> Iterator[Sentence]:
    """A sentence ends at a comment or where the numbers start again, whatever the blank lines.

    Each line comes with its place. `on_fault` gets that of a line that is no part of the format.
    """
    numbers = map(str, count(1))
    sentence, last, parts = Sentence(next(numbers)), 0, range(0)
    misc: int | None = _COLUMNS - 1
    for place, line in lines:
        cells = cells_of(line)
        if cells and (found := _ID.fullmatch(cells[0])):
            if found[3]:
                continue  # An empty node stands for a word that the text leaves out.
            number, row = int(found[1]), Row(place, line, cells, misc)
            if parts and number == parts[0] and not found[2]:
                parts = parts[1:]
            else:
                if sentence.tokens and number <= last:
                    yield sentence
                    sentence = Sentence(next(numbers))
                sentence.tokens.append(row)
                last = int(found[2] or number)
                parts = range(number, last + 1) if found[2] else range(0)
            if not found[2]:
                sentence.words.append(row)
                sentence.written.append(sentence.tokens[-1])
        elif line.startswith("#"):
            if sentence.tokens:
                yield sentence
                sentence, parts = Sentence(next(numbers)), range(0)
            if comment := _COMMENT.match(line):
                key, value = comment[1], (comment[2] or "").strip()
                if key == "newdoc":
                    sentence.document = value
                elif key == "text":
                    sentence.text = value
                elif key == "sent_id":
                    sentence.id = value or sentence.id
                else:
                    names = value.split()
                    misc = names.index("MISC") if "MISC" in names else None
        elif line.strip():
            on_fault(place)
    if sentence.tokens or sentence.text:
        yield sentence


def sentences(text: str) -> Iterator[Sentence]:
    """Those of a whole file, whose rows are placed by their offsets."""
    for sentence in parse(((line.start(), line[1]) for line in _LINE.finditer(text)), _refuse):
        for row in sentence.words:
            if row.misc is not None and len(row.cells) <= row.misc:
                _refuse(row.place)
        if sentence.words:
            yield sentence


def _refuse(place: int) -> NoReturn:
    cause = f"expected a word's number and {_COLUMNS - 1} more columns after tabs"
    raise MalformedError(cause, place)


def read_conllu(source: Excerpt, found: Collector) -> None:
    for sentence in sentences(source.text):
        writer = Writer(source)
        for token in sentence.tokens:
            start, end = token.offsets(1)
            writer.copy(start, end)
            writer.put(" " * token.is_spaced, end, end)
        found.verbatim(writer.take(), sentence.id)
    for line in _LINE.finditer(source.text):
        if line[1].startswith("#"):
            found.comment(source.cut(line.start() + 1, line.end(1)))


def bio_tags(sentence: Sentence, spans: Spans) -> list[str]:
    """A tag for each word. One between a span's parts is outside, and the span goes on after it."""
    tags, before = [], None
    for token in sentence.written:
        start, end = token.offsets(1)
        at = bisect_right(spans, start, key=lambda span: span[1])
        span = spans[at] if at < len(spans) and spans[at][0] < end else None
        if span and (not span[3:] or any(a < end and start < b for a, b in span[3:])):
            tags.append(f"{'I' if span == before else 'B'}-{span[2]}")
            before = span
        else:
            tags.append(OUTSIDE)
    return tags


def with_tags(text: str, spans: Spans, attribute: str) -> str:
    r"""The file with each word's tag as an attribute in its MISC column, and no other change.

    >>> with_tags("1\tred" + "\t_" * 8, [(2, 5, "idiom")], "Idiom").split("\t")[-1]
    'Idiom=B-idiom'
    >>> with_tags("1\tred" + "\t_" * 7 + "\tIdiom=Yes", [], "Idiom").split("\t")[-1]
    'Idiom=Yes|Idiom2=O'
    """
    cells = _tagged_cells(text, spans)
    name = _free_attribute(text, cells, attribute)
    pieces, done = [], 0
    for (start, end), tag in cells:
        items = [item for item in text[start:end].split("|") if item != "_"]
        pieces += [text[done:start], "|".join(dict.fromkeys([*items, f"{name}={tag}"]))]
        done = end
    return "".join([*pieces, text[done:]])


def free_attribute(text: str, spans: Spans, attribute: str) -> str:
    """The name that `with_tags` writes: `attribute`, numbered if the file has other values."""
    return _free_attribute(text, _tagged_cells(text, spans), attribute)


def _free_attribute(text: str, cells: Sequence[tuple[Offsets, str]], attribute: str) -> str:
    def is_free(name: str) -> bool:
        held = [
            [item for item in text[start:end].split("|") if item.partition("=")[0] == name]
            for (start, end), _ in cells
        ]
        return not any(held) or held == [[f"{name}={tag}"] for _, tag in cells]

    return next(filter(is_free, (f"{attribute}{n if n > 1 else ''}" for n in count(1))))


def _tagged_cells(text: str, spans: Spans) -> list[tuple[Offsets, str]]:
    cells = []
    for sentence in sentences(text):
        for word, tag in zip(sentence.words, bio_tags(sentence, spans), strict=True):
            if word.misc is None:
                raise InputError("The file has no MISC column for the tags. Give --output bio.")
            cells.append((word.offsets(word.misc), tag))
    return cells
