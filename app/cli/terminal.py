"""Writing results to stdout. Whatever the text holds, it cannot steer the terminal."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence

from app.exports import Cell, harmless, to_csv, to_json
from compositionality.results import Judgement, Span

# JSON escapes the first 32 controls itself. These are the other ones that `harmless` spells out.
_JSON_CONTROL = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]|\xe2\x81[\xa6-\xa9]")
_SHARES = ("literalness", "score")
"""Columns that run from 0 to 1, where a tiny value is as good as 0."""
_NUMBER = re.compile(r"[-+]?[\d,.]+(e[-+]\d+)?%?|-|")
_NARROWEST_TEXT = 30
_CHARACTERS_A_WORD = 15


def write(data: bytes) -> None:
    # A pipe whose reader has left may take a part without an error: the next write raises it.
    rest = memoryview(data)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


def write_json_piece(data: bytes) -> None:
    write(_JSON_CONTROL.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), data))


def show_json(value: object) -> None:
    write_json_piece(to_json(value, indent=sys.stdout.isatty()) + b"\n")


def show_csv(rows: Iterable[Sequence[Cell]]) -> None:
    write(to_csv(rows))


def show(*blocks: str) -> None:
    """Writes the blocks that are not empty, with a blank line between them."""
    write(harmless("\n\n".join(filter(None, blocks))).encode() + b"\n")


def note(message: str) -> None:
    """One line, so that a line end in a file's name cannot pass for another message."""
    print(spelled_out(message), file=sys.stderr)


def spelled_out(message: str) -> str:
    return harmless(message).replace("\r", "\\r").replace("\n", "\\n")


def section(title: str, body: str) -> str:
    """A titled, indented block; nothing if it has no body."""
    return body and f"{one_line(title)}\n{textwrap.indent(body, '  ')}"


def one_line(text: str) -> str:
    return harmless(re.sub(r"\r\n|[\t\r\n]", " ", text))


def meanings(use: Span | Judgement) -> str | None:
    """The meaning that fits, and then those that fit nearly as well."""
    others = f" (Or: {'; '.join(use.other_meanings)})" if use.other_meanings else ""
    return use.meaning and use.meaning + others


def in_context(text: str, start: int, end: int, words: int) -> str:
    """A use in square brackets, with at most so many words on each side.

    >>> in_context('They call it "red tape", and they hate it.', 14, 22, 2)
    '…call it "[red tape]", and they…'
    """
    reach = words * _CHARACTERS_A_WORD
    before, after = text[:start].lstrip(), text[end:].rstrip()
    left = _opening(before[::-1][:reach], words)[::-1]
    right = _opening(after[:reach], words)
    opens, closes = "…" * (left != before), "…" * (right != after)
    return " ".join(f"{opens}{left}[{text[start:end]}]{right}{closes}".split())


def _opening(text: str, words: int) -> str:
    found = re.match(rf"\S*(?:\s+\S+){{,{words}}}", text)
    return found[0] if found else ""


def cell(value: Cell) -> str:
    """A value as a table shows it.

    >>> [cell(value) for value in (None, 12345, 0.5, 0.0000123, 4321.5, True)]
    ['-', '12,345', '0.500', '1.23e-05', '4,321.500', 'yes']
    """
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.2e}" if 0 < abs(value) < 0.0005 else f"{value:,.3f}"
    return one_line(value)


def table(header: Sequence[str], rows: Iterable[Sequence[Cell]], *, wrap: bool = True) -> str:
    """Aligned columns, numbers to the right; nothing if there is no row.

    >>> print(table(["phrase", "count"], [["red tape", 7], ["red car", 1200]]))
    phrase    count
    --------  -----
    red tape      7
    red car   1,200
    >>> table(["literalness", "p"], [[0.00012, 0.00012]]).split()[-2:]
    ['0.000', '1.20e-04']
    """
    import tabulate

    shares = {at for at, name in enumerate(header) if name in _SHARES}
    body = [
        [
            f"{value:.3f}" if at in shares and isinstance(value, float) else cell(value)
            for at, value in enumerate(row)
        ]
        for row in rows
    ]
    if not body:
        return ""
    numeric = [all(map(_NUMBER.fullmatch, column)) for column in zip(*body, strict=True)]
    # Only a terminal gets its last column wrapped: in a pipe, a row stays one line.
    columns = zip(*([header, *body] if header else body), strict=True)
    indent = sum(max(map(width, column)) + 2 for column in list(columns)[:-1])
    room = max(shutil.get_terminal_size().columns - indent - 3, _NARROWEST_TEXT)
    if wrap and sys.stdout.isatty():
        for row in body:
            row[-1] = textwrap.fill(row[-1], room, break_long_words=False, break_on_hyphens=False)
    tabulate.MIN_PADDING = 0
    lines = tabulate.tabulate(
        body,
        [one_line(name) for name in header],
        "simple" if header else "plain",
        colalign=["right" if right else "left" for right in numeric],
        disable_numparse=True,
        preserve_whitespace=True,
    ).split("\n")
    if header:
        lines[1] = lines[1][: indent + room]
    return "\n".join(lines)


def width(text: str) -> int:
    """The columns that a terminal gives the text."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)
