"""What is extracted from a file: passages of prose, and comments."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from compositionality.errors import InputError
from compositionality.formats.prose.excerpts import GAP, THING, Excerpt, line_starts
from compositionality.formats.prose.quoting import Quote
from compositionality.formats.prose.unread import first_unread

LONGEST_KEY = 200
"""A message may be its own key, and each of its findings repeats that."""

STAND_IN = "Ẋ"
"""The word for a thing. No dictionary has it, and a model that drops accents reads "X"."""

Keys = Sequence[tuple[int, str]]
"""Each key with the offset in the file from which it holds."""

_LONE_THING = re.compile(rf"{THING}(?<![\w{THING}]{THING})(?![\w{THING}])")
# Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean put no space beside a foreign word.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af]+"
)


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, heading, cell or message, without its markup."""

    excerpt: Excerpt
    keys: Keys = ()
    message_id: str | None = None
    """What its message is known by in every language's file."""
    translations: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Its whole message in the file's other languages, by language."""
    is_source: bool = False
    """Whether translations hang on these very words, as on a `msgid`."""
    quoting: tuple[Quote, ...] = ()
    """How new words are written here, from the innermost syntax to the file's own."""

    @property
    def text(self) -> str:
        """The words. Wrapped lines keep a line end, and "…" stands for code or a placeholder."""
        return self.excerpt.text.replace(THING, GAP)

    @property
    def reading(self) -> str:
        """The text for the annotator, with the same offsets.

        A placeholder, a formula, a reference or a piece of code is a word here, so that it can
        fill a phrase's slot and its sentence stays whole. Chinese or Japanese is a boundary.
        """
        text = self.excerpt.text
        if text.isascii():
            return text
        text = _UNSPACED.sub(lambda run: GAP * len(run[0]), text)
        return _LONE_THING.sub(STAND_IN, text).replace(THING, GAP)

    def span(self, start: int = 0, end: int | None = None) -> tuple[int, int]:
        """The offsets in `Extraction.source` of `text[start:end]`."""
        return self.excerpt.span(start, len(self.excerpt.text) if end is None else end)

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
    language: str | None = None
    """What the file declares for the text that was read."""
    messages: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Each message by its id, as it is written. One that lacks its translation is left out."""
    encoding: str | None = "utf-8"
    """None if `source` cannot be turned back into the file."""
    has_byte_order_mark: bool = False
    fixed: Sequence[tuple[int, int]] = ()
    """The stretches of prose that something else refers to, in order."""
    passed_over: Sequence[tuple[int, int]] = ()
    """The stretches that may look like prose, and that the file itself marks as something else."""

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
    def unread(self) -> int | None:
        """Where much looks like prose and little was read: the first line that was not."""
        known = [*((comment.start, comment.end) for comment in self.comments), *self.passed_over]
        read = (passage.span() for passage in self.passages)
        keyed = bool(self.messages) or any(p.message_id is not None for p in self.passages)
        offset = first_unread(self.source, read, known, keyed)
        return None if offset is None else self.place(offset)[0]

    def encoded(self, source: str) -> bytes:
        """An edited `source` as the file's bytes, with its encoding and byte order mark."""
        if self.encoding is None:
            raise InputError("The file cannot be written back. Save it as UTF-8 text.")
        return ("\ufeff" * self.has_byte_order_mark + source).encode(self.encoding)

    def can_hold(self, text: str) -> bool:
        """Whether the file can be written back with this text in it."""
        try:
            self.encoded(text)
        except (InputError, UnicodeError):
            return False
        return True

    def is_fixed(self, start: int, end: int) -> bool:
        """Whether any of these offsets is in a `fixed` stretch."""
        return self._fixed_reach[bisect_left(self.fixed, (end,))] > start

    @cached_property
    def _fixed_reach(self) -> list[int]:
        return [0, *accumulate((end for _, end in self.fixed), max)]

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.source)


class NoDocumentError(InputError):
    """A file may be sound, but it is no document or catalogue that is read."""


class MalformedError(Exception):
    """A file breaks its format's grammar. `extract` adds its name and the line."""

    def __init__(self, cause: str, offset: int | None = None) -> None:
        super().__init__(cause)
        self.offset = offset


class OtherKindError(Exception):
    """A file only shares its format's ending. The message says what it is, and the remedy."""
