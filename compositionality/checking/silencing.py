"""The comments with which a writer silences a line or a block."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, takewhile

from compositionality.annotation.documents import PlacedSpan
from compositionality.formats.prose import Comment, Extraction

_DIRECTIVE = re.compile(
    r"compositionality(?::\s*+|\s++(?=(?:ignore|off|on)\s*$))(\S*+)(.*)", re.IGNORECASE
)
_REASON = re.compile(r"\(.*")


@dataclass(frozen=True)
class Silence:
    """A stretch of a file in which these phrases are not reported, or none if none is named."""

    start: int
    end: int
    phrases: frozenset[str]

    def covers(self, span: PlacedSpan) -> bool:
        named = not self.phrases or not self.phrases.isdisjoint(
            map(_key, (span.phrase, span.words))
        )
        return named and span.start < self.end and self.start < span.end


def silences(file: Extraction) -> tuple[list[Silence], list[int]]:
    r"""What a file's comments silence, and the lines of those that were not understood.

    >>> from compositionality.formats.prose import extract
    >>> silences(extract("% compositionality: ignore\nOne\ntwo\n\nThree", format="latex"))
    ([Silence(start=26, end=34, phrases=frozenset())], [])
    """
    found: list[Silence] = []
    unclosed: list[Silence] = []
    unknown = []
    directives = list(_directives(file.comments))
    # Passages may nest, as a footnote does in its paragraph, so their ends are in no order.
    reach = list(accumulate((each.span()[1] for each in file.passages if directives), max))
    for comment, action, phrases in directives:
        if action == "ignore":
            found += (Silence(*stretch, phrases) for stretch in _ignored(file, comment, reach))
        elif action == "off":
            unclosed.append(Silence(comment.end, len(file.source), phrases))
        elif action == "on":
            found += (replace(each, end=comment.start) for each in unclosed)
            unclosed = [each for each in unclosed if phrases and each.phrases != phrases]
        else:
            unknown.append(file.place(comment.start)[0])
    return found + unclosed, unknown


def _directives(comments: Sequence[Comment]) -> Iterator[tuple[Comment, str, frozenset[str]]]:
    for comment in comments:
        if said := _DIRECTIVE.match(comment.text):
            phrases = map(_key, _REASON.sub("", said[2]).split(","))
            yield comment, said[1].lower(), frozenset(filter(None, phrases))


def _key(phrase: str) -> str:
    return " ".join(re.findall(r"\w+", phrase.casefold()))


def _ignored(file: Extraction, comment: Comment, reach: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The comment's line if prose stands on it, or else the paragraph or message that follows."""
    line, column = file.place(comment.start)
    line_start = comment.start - column + 1
    line_end = line_start + len(file.line(line))
    number = bisect_right(reach, line_start)
    if number == len(reach):
        return
    passage = file.passages[number]
    offsets = range(len(passage.text))
    first = bisect_left(offsets, line_start, key=lambda at: passage.span(at, at + 1)[0])
    first = len(passage.text) - len(passage.text[first:].lstrip())
    if first < len(offsets) and passage.span(first, first + 1)[0] < line_end:
        yield line_start, line_end
        return
    # A message's plural forms and paragraphs share its key.
    key = passage.key()
    rest = takewhile(lambda each: key and each.key() == key, file.passages[number + 1 :])
    yield comment.end, max(each.span()[1] for each in (passage, *rest))
