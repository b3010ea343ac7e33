"""What is extracted from a file: passages of prose, and comments."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from compositionality.formats.prose.excerpts import Excerpt, line_starts

LONGEST_KEY = 200
"""A message may be its own key, and each of its findings repeats that."""

Keys = Sequence[tuple[int, str]]
"""Each key with the offset in the file from which it holds."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, heading, cell or message, without its markup."""

    excerpt: Excerpt
    keys: Keys = ()

    @property
    def text(self) -> str:
        """The words. Wrapped lines keep a line end, and "…" stands for code or a placeholder."""
        return self.excerpt.text

    def span(self, start: int = 0, end: int | None = None) -> tuple[int, int]:
        """The offsets in `Extraction.source` of `text[start:end]`."""
        return self.excerpt.span(start, len(self.text) if end is None else end)

    def key(self, offset: int = 0) -> str | None:
        """The key of the message, or the time of the cue, in which `text[offset]` stands."""
        if not self.keys:
            return None
        after = bisect_right(self.keys, self.span(offset, offset)[0], key=lambda key: key[0])
        key = self.keys[max(after - 1, 0)][1]
        return key if len(key) <= LONGEST_KEY else key[: LONGEST_KEY - 1] + "…"


@dataclass(frozen=True, slots=True)
class Comment:
    """A comment without its delimiters, and the offsets of that text in the file."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Extraction:
    """A file's prose and comments, in the file's order."""

    source: str
    """The file as text. That of a Word document has a line for each paragraph."""
    format: str
    passages: tuple[Passage, ...]
    comments: tuple[Comment, ...]
    fallback: bool = False
    """Whether the file is no Unicode, and was read as Windows-1252."""

    def place(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset in `source`. Both count from 1, in code points."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        """A line of `source`, without its end."""
        starts = self._line_starts
        end = starts[number] if number < len(starts) else None
        return self.source[starts[number - 1] : end].rstrip("\r\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.source)


class MalformedError(Exception):
    """A file breaks its format's grammar. `extract` adds its name and the line."""

    def __init__(self, cause: str, offset: int | None = None) -> None:
        super().__init__(cause)
        self.offset = offset
