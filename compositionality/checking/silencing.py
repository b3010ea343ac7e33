"""The comments with which a writer silences a line or a block."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate

from compositionality.checking.findings import Edit, Finding, offsets
from compositionality.errors import InputError
from compositionality.formats.prose import Comment, Extraction, Passage
from compositionality.formats.prose.excerpts import line_starts

_DIRECTIVE = re.compile(
    r"compositionality(?::\s*+|\s++(?=(?:ignore|off|on)\s*$))(\S*+)(.*)", re.IGNORECASE
)
_REASON = re.compile(r"\(.*")
_NO_SPACE = re.compile(r"\S")
_ALL = ""
"""Stands for every phrase."""

_IGNORE = "compositionality: ignore"
_XML = f"<!-- {_IGNORE} -->"
_TRAILING = {
    **dict.fromkeys(("text", "markdown", "html", "xml", "xliff", "android", "resx", "qt"), _XML),
    "notebook": _XML,
    "mdx": f"{{/* {_IGNORE} */}}",
    "latex": f"% {_IGNORE}",
    "yaml": f"# {_IGNORE}",
    "json": f"// {_IGNORE}",
    "strings": f"// {_IGNORE}",
}
"""The formats in which a comment may follow prose on its line."""
_LEADING = _TRAILING | {
    **dict.fromkeys(("gettext", "properties", "fluent"), f"# {_IGNORE}"),
    "asciidoc": f"// {_IGNORE}",
    "rst": f".. {_IGNORE}\n",
    "vtt": f"NOTE {_IGNORE}\n",
}
# No comment may come after such a line, within a block or a message.
_GOES_ON = {"rst": r"\s*\S", "vtt": r"\s*\S", "asciidoc": r"\s*\S", "gettext": r'msgctxt|msgid|"'}
_MOST_TRIED = 4


class Silences:
    r"""What a file's comments silence.

    >>> from compositionality.formats.prose import extract
    >>> silent = Silences(extract("% compositionality: ignore\nOne\ntwo\n\nThree", format="latex"))
    >>> silent.cover(31, 34, ["two"]), silent.cover(36, 41, ["three"])
    (True, False)
    """

    def __init__(self, file: Extraction) -> None:
        self.unknown: list[int] = []
        """The lines of the comments that were not understood."""
        self._file = file
        stretches: dict[str, list[tuple[int, int]]] = defaultdict(list)
        unclosed: dict[str, int] = {}
        directives = list(_directives(file.comments))
        passages = file.passages if directives else ()
        # Passages may nest, as a footnote does in its paragraph, so their ends are in no order.
        self._reach = list(accumulate((each.span()[1] for each in passages), max))
        self._line_ends = [*line_starts(file.source)[1:], len(file.source)] if directives else []
        self._message_ends = _message_ends(passages)
        for comment, action, phrases in directives:
            if action == "ignore":
                for stretch in self._ignored(comment):
                    for phrase in phrases:
                        stretches[phrase].append(stretch)
            elif action == "off":
                for phrase in phrases:
                    unclosed.setdefault(phrase, comment.end)
            elif action == "on":
                for phrase in [*unclosed] if _ALL in phrases else phrases & unclosed.keys():
                    stretches[phrase].append((unclosed.pop(phrase), comment.start))
            else:
                self.unknown.append(file.place(comment.start)[0])
        for phrase, start in unclosed.items():
            stretches[phrase].append((start, len(file.source)))
        self._starts = {p: sorted(start for start, _ in own) for p, own in stretches.items()}
        self._ends = {
            phrase: [0, *accumulate((end for _, end in sorted(own)), max)]
            for phrase, own in stretches.items()
        }

    def cover(self, start: int, end: int, names: Iterable[str]) -> bool:
        """Whether they silence the use at these offsets, which a comment may call by any name."""
        keys = (key for key in (_ALL, *map(_key, names)) if key in self._starts)
        return any(self._ends[key][bisect_left(self._starts[key], end)] > start for key in keys)

    def _ignored(self, comment: Comment) -> Iterator[tuple[int, int]]:
        """The comment's line if prose stands on it, or else the next paragraph or message."""
        file = self._file
        line, column = file.place(comment.start)
        line_start = comment.start - column + 1
        number = bisect_right(self._reach, line_start)
        if number == len(self._reach):
            return
        passage = file.passages[number]
        text = passage.excerpt.text
        first = bisect_left(
            range(len(text)), line_start, key=lambda at: passage.span(at, at + 1)[0]
        )
        word = _NO_SPACE.search(text, first)
        if word and file.place(passage.span(*word.span())[0])[0] <= line:
            yield line_start, self._line_ends[line - 1]
        else:
            yield comment.end, self._message_ends[number]


def _message_ends(passages: Sequence[Passage]) -> list[int]:
    """Where each passage's message ends. Its plural forms and paragraphs share its key."""
    ends, keys = [each.span()[1] for each in passages], [each.key() for each in passages]
    for at in reversed(range(len(passages) - 1)):
        if keys[at] and keys[at] == keys[at + 1]:
            ends[at] = max(ends[at : at + 2])
    return ends


def _directives(comments: Sequence[Comment]) -> Iterator[tuple[Comment, str, frozenset[str]]]:
    for comment in comments:
        if said := _DIRECTIVE.match(comment.text):
            phrases = map(_key, _REASON.sub("", said[2]).split(","))
            yield comment, said[1].lower(), frozenset([*filter(None, phrases)] or [_ALL])


def _key(phrase: str) -> str:
    return " ".join(re.findall(r"\w+", phrase.casefold()))


def ignoring(finding: Finding, source: str, read: Callable[[str], Extraction]) -> Edit | None:
    """The comment that silences a finding's line, in a place where it changes no prose."""
    file = read(source)
    # Only .jsonc may have comments.
    if file.format == "json" and not finding.path.lower().endswith(".jsonc"):
        return None
    start, end = offsets(finding, line_starts(source))
    for at, text in _comments(file, finding, start):
        try:
            edited = read(source[:at] + text + source[at:])
        except InputError:
            continue
        shift = len(text) * (at <= start)
        if _words(edited) == _words(file) and Silences(edited).cover(
            start + shift, end + shift, ()
        ):
            return Edit(*file.place(at), *file.place(at), text)
    return None


def _comments(file: Extraction, finding: Finding, start: int) -> Iterator[tuple[int, str]]:
    """What to insert at which offset, the narrowest in its effect first."""
    starts = line_starts(file.source)
    spans = (passage.span() for passage in reversed(file.passages))
    first, last = next((span for span in spans if span[0] <= start < span[1]), (start, start))
    if comment := _TRAILING.get(file.format):
        line = file.line(finding.end_line).rstrip()
        yield starts[finding.end_line - 1] + len(line), f" {comment}"
        if comment.endswith((">", "}")) and file.place(last)[0] == finding.end_line:
            yield last, f" {comment}"
    number = file.place(first)[0]
    goes_on = _GOES_ON.get(file.format)
    while goes_on and number > 1 and re.match(goes_on, file.line(number - 1)):
        number -= 1
    line_end = "\r\n" if "\r\n" in file.source else "\n"
    for at in range(number, 0, -1)[:_MOST_TRIED] if file.format in _LEADING else ():
        indent = file.line(at).removesuffix(file.line(at).lstrip())
        yield starts[at - 1], f"{indent}{_LEADING[file.format]}\n".replace("\n", line_end)


def _words(file: Extraction) -> list[list[str]]:
    return [passage.text.split() for passage in file.passages]
