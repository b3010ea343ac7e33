"""CoNLL-U, the format of Universal Dependencies: its sentences as prose, and tags for its words."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import Excerpt, Writer
from compositionality.formats.prose.passages import MalformedError

OUTSIDE = "O"

_COLUMNS = 10
_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|\Z)")
_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d{1,9}))?")
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=(.*)")

Offsets = tuple[int, int]


@dataclass(frozen=True)
class Word:
    """A syntactic word: a line with a whole number for its id."""

    form: str
    written: Offsets
    """Where the text has it. The two words of "don't" share the form on their range's line."""
    misc: Offsets
    """Its last column."""


@dataclass
class Sentence:
    id: str
    """Its `sent_id`, or else its number from 1."""
    words: list[Word] = field(default_factory=list)
    tokens: list[tuple[Offsets, bool]] = field(default_factory=list)
    """The forms that make up its text, each with whether a space follows."""


def read_conllu(source: Excerpt, found: Collector) -> None:
    for sentence in sentences(source.text):
        writer = Writer(source)
        for (start, end), spaced in sentence.tokens:
            writer.copy(start, end)
            writer.put(" " * spaced, end, end)
        found.verbatim(writer.take(), sentence.id)
    for line in _LINE.finditer(source.text):
        if line[1].startswith("#"):
            found.comment(source.cut(line.start() + 1, line.end(1)))


def sentences(text: str) -> Iterator[Sentence]:
    count, sentence = 0, Sentence("1")
    written, covered = (0, 0), 0
    for line in _LINE.finditer(text):
        if not line[1].strip():
            if sentence.words:
                yield sentence
                count += 1
                sentence, covered = Sentence(str(count + 1)), 0
        elif named := _SENTENCE_ID.match(line[1]):
            sentence.id = named[1].strip()
        elif not line[1].startswith("#"):
            cells = line[1].rstrip().split("\t")
            if len(cells) != _COLUMNS or not (number := _ID.fullmatch(cells[0])):
                cause = f"expected a word's number and {_COLUMNS - 1} more columns after tabs"
                raise MalformedError(cause, line.start())
            if number[3]:
                continue  # An empty node stands for a word that the text leaves out.
            if number[2] or int(number[1]) > covered:
                start = line.start() + len(cells[0]) + 1
                written, covered = (start, start + len(cells[1])), int(number[2] or 0)
                sentence.tokens.append((written, "SpaceAfter=No" not in cells[-1].split("|")))
            if not number[2]:
                end = line.start() + len(line[1].rstrip())
                sentence.words.append(Word(cells[1], written, (end - len(cells[-1]), end)))


def bio_tags(sentence: Sentence, spans: Sequence[tuple[int, int, str]]) -> list[str]:
    """A tag for each word. `spans` are offsets in the file, in order, each with its label."""
    tags, before = [], None
    for word in sentence.words:
        at = bisect_right(spans, word.written[0], key=lambda span: span[1])
        span = spans[at] if at < len(spans) and spans[at][0] < word.written[1] else None
        tags.append(f"{'I' if span == before else 'B'}-{span[2]}" if span else OUTSIDE)
        before = span
    return tags


def with_tags(text: str, spans: Sequence[tuple[int, int, str]], attribute: str) -> str:
    r"""The file with each word's tag as an attribute in its last column, and no other change.

    >>> with_tags("1\tred" + "\t_" * 8, [(2, 5, "idiom")], "Idiom").split("\t")[-1]
    'Idiom=B-idiom'
    """
    pieces, done = [], 0
    for sentence in sentences(text):
        for word, tag in zip(sentence.words, bio_tags(sentence, spans), strict=True):
            start, end = word.misc
            items = text[start:end].split("|")
            kept = [item for item in items if item.partition("=")[0] not in ("_", attribute)]
            pieces += [text[done:start], "|".join([*kept, f"{attribute}={tag}"])]
            done = end
    return "".join([*pieces, text[done:]])
