"""Long texts in slices, so that requests take turns and work ends when its client has gone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from compositionality.results import Part, Replacement, Span
from compositionality.text.language import Language
from compositionality.text.tokenized import read_passage
from compositionality.text.tokens import SENTENCE

T = TypeVar("T")
_Placed = TypeVar("_Placed", Span, Part, Replacement)

WORDS = 300
"""The most in a slice. Ordinary prose has some twenty uses to judge in so many."""
OVERLAP = 64
"""Words beyond a cut within a sentence: more than a phrase and the context that judges it."""


@dataclass(frozen=True)
class Slice:
    """A stretch of one text, with enough on each side to mark it as the whole would be marked."""

    number: int
    """The text's place in the request."""
    text: str
    offset: int
    own: range
    """The offsets in the whole text at which this slice's spans may start."""

    def placed(self, spans: Iterable[Span]) -> list[Span]:
        return [self._moved(span) for span in spans if span.start + self.offset in self.own]

    def _moved(self, span: Span) -> Span:
        def shifted(of: _Placed) -> _Placed:
            return replace(of, start=of.start + self.offset, end=of.end + self.offset)

        edit = span.replacement and shifted(span.replacement)
        return replace(shifted(span), parts=list(map(shifted, span.parts)), replacement=edit)


def slices(number: int, text: str, language: Language, words: int = WORDS) -> Iterator[Slice]:
    """Cuts between sentences, unless one is longer than a slice.

    >>> from compositionality.text.language import open_language
    >>> pieces = slices(0, "It is red. We cut it.", open_language(), words=4)
    >>> [(piece.text, piece.own) for piece in pieces]
    [('It is red. We', range(0, 11)), ('red. We cut it.', range(11, 21))]
    """
    if len(text) <= 2 * words:
        yield Slice(number, text, 0, range(len(text)))
        return
    tokens = read_passage(text, language)
    count, opens = len(tokens), [bool(flag & SENTENCE) for flag in tokens.flags]

    def margin(cut: int) -> int:
        return 1 if cut == count or opens[cut] else OVERLAP

    def offset(token: int) -> int:
        return 0 if token <= 0 else len(text) if token >= count else tokens.starts[token]

    first = 0
    while first < count:
        stop = min(first + words, count)
        if stop < count:
            stop = next((cut for cut in range(stop, first, -1) if opens[cut]), stop)
        start, last = offset(first - margin(first)), stop + margin(stop) - 1
        end = tokens.ends[last] if last < count else len(text)
        yield Slice(number, text[start:end], start, range(offset(first), offset(stop)))
        first = stop


def in_groups(items: Iterable[T], size: Callable[[T], int], most: int) -> list[Sequence[T]]:
    """Runs of items whose sizes add up to `most` at the most. A larger item stands alone.

    >>> in_groups(["a", "bc", "defg", "h"], len, 3)
    [['a', 'bc'], ['defg'], ['h']]
    """
    groups: list[list[T]] = []
    room = 0
    for item in items:
        if not groups or size(item) > room:
            groups.append([])
            room = most
        groups[-1].append(item)
        room -= size(item)
    return list(groups)
