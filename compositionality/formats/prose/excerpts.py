"""Text that was cut out of other text, and remembers from where."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass

GAP = "…"
"""Stands for markup that was taken out. No phrase runs over it, and it ends no sentence."""
THING = "\ufffc"
"""Stands for a placeholder, a formula, a reference or code, which has a word's place."""

LINE_END = re.compile(r"\r\n?|\n")
_WORD = re.compile(r"\w+|\S")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A text made of runs of its parent's. One without a parent is the file itself."""

    text: str
    parent: "Excerpt | None" = None
    offsets: Sequence[int] = ()
    """Where each run begins in this text."""
    origins: Sequence[tuple[int, int]] = ()
    """What each run stands for in the parent. One of the same length maps letter by letter."""

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The offsets in the file of `text[start:end]`."""
        if self.parent is None:
            return start, end
        first = self._origin(start)[0]
        return self.parent.span(first, self._origin(end - 1)[1] if end > start else first)

    def cut(self, start: int, end: int) -> "Excerpt":
        return Excerpt(self.text[start:end], self, (0,), ((start, end),))

    def stripped(self) -> "Excerpt":
        text = self.text
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        return self if end - start == len(text) else self.cut(start, max(start, end))

    def written(self, start: int, end: int) -> str:
        """What the file has for `text[start:end]`."""
        file = self
        while file.parent is not None:
            file = file.parent
        return file.text[slice(*self.span(start, end))]

    def sub(self, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> "Excerpt":
        """As `re.sub`.

        >>> plain = Excerpt("a &amp; b").sub(re.compile("&amp;"), lambda match: "&")
        >>> plain.text, plain.span(2, 3), plain.span(4, 5)
        ('a & b', (2, 7), (8, 9))
        """
        writer, at = Writer(self), 0
        for match in pattern.finditer(self.text):
            writer.copy(at, match.start())
            writer.put(new(match), *match.span())
            at = match.end()
        if not at:
            return self
        writer.copy(at, len(self.text))
        return writer.take()

    def _origin(self, offset: int) -> tuple[int, int]:
        run = bisect_right(self.offsets, offset) - 1
        stop = self.offsets[run + 1] if run + 1 < len(self.offsets) else len(self.text)
        start, end = self.origins[run]
        if stop - self.offsets[run] != end - start:
            return start, end
        at = start + offset - self.offsets[run]
        return at, at + 1


class Writer:
    """Puts excerpts of one parent together, run by run."""

    def __init__(self, parent: Excerpt) -> None:
        self.parent = parent
        self._pieces: list[str] = []
        self._offsets: list[int] = []
        self._origins: list[tuple[int, int]] = []
        self._length = 0

    def copy(self, start: int, end: int) -> None:
        self.put(self.parent.text[start:end], start, end)

    def gap(self, start: int, end: int) -> None:
        self.put(GAP, start, end)

    def thing(self, start: int, end: int) -> None:
        self.put(THING, start, end)

    def put(self, text: str, start: int, end: int) -> None:
        """Adds text that stands for the parent's from `start` to `end`."""
        if text:
            self._pieces.append(text)
            self._offsets.append(self._length)
            self._origins.append((start, end))
            self._length += len(text)

    def take(self) -> Excerpt:
        """What was written since the last call."""
        if not self._pieces:
            return self.parent.cut(0, 0)
        taken = Excerpt("".join(self._pieces), self.parent, self._offsets, self._origins)
        self._pieces, self._offsets, self._origins, self._length = [], [], [], 0
        return taken


def line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in LINE_END.finditer(text))]


class LineFinder:
    """Finds a block in its source, for a parser that tells only the line on which it begins."""

    def __init__(self, source: Excerpt) -> None:
        self._source = source
        self._starts = [*line_starts(source.text), len(source.text)]
        # How far each line is used, since the cells of a table's row may hold the same words.
        self._used = self._starts.copy()

    def holds(self, block: str, line: int) -> bool:
        """Whether the block's lines stand in those from `line` on, which counts from 0."""
        pieces = block.split("\n")
        return 0 <= line < len(self._starts) - len(pieces) and all(
            self._find(piece.strip(), at) >= 0 for at, piece in enumerate(pieces, line)
        )

    def span(self, first: int, stop: int) -> tuple[int, int]:
        """The offsets in the file of these lines."""
        return self._source.span(self._starts[first], self._starts[stop])

    def excerpt(self, block: str, line: int) -> Excerpt:
        """The block itself, with the way back to the source."""
        writer = Writer(self._source)
        for number, piece in enumerate(block.split("\n")):
            at = max(0, min(line + number, len(self._starts) - 2))
            if number:
                writer.put("\n", self._used[at], self._used[at])
            if not self._write(writer, piece, at):
                # The parser has changed the line, as by widening a tab.
                done = 0
                for word in _WORD.finditer(piece):
                    writer.put(piece[done : word.start()], self._used[at], self._used[at])
                    if not self._write(writer, word[0], at):
                        writer.put(word[0], self._used[at], self._used[at])
                    done = word.end()
                writer.put(piece[done:], self._used[at], self._used[at])
        return writer.take()

    def _find(self, piece: str, line: int) -> int:
        return self._source.text.find(piece, self._used[line], self._starts[line + 1])

    def _write(self, writer: Writer, piece: str, line: int) -> bool:
        start = self._find(piece, line)
        if start >= 0:
            self._used[line] = start + len(piece)
            writer.copy(start, self._used[line])
        return start >= 0
