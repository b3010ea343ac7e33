"""Patterns as in .gitignore.

Git asks of each folder and file by itself. pathspec answers for all that lies below a match too,
so that `*`, `!*/`, `!*.md` would hide every file.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from compositionality.errors import SettingError

_PIECE = re.compile(
    r"""(?P<folders>(?<![^/])(?:\*\*+/)+) | (?P<rest>(?<=/)\*\*+$) | (?P<name>\*+) | (?P<one>\?)
    | \[(?P<negated>[!^])?+(?P<members>\]?+(?:\[:\w+:\]|\\.|[^\]\\])*+)\]
    | (?P<broken>\[|\\$) | \\?(?P<plain>.)""",
    re.VERBOSE | re.DOTALL,
)
_WILDCARDS = {"folders": "(?:.*/)?", "rest": ".+", "name": "[^/]*", "one": "[^/]"}
_MEMBER = re.compile(r"\[:(\w+):\]|(-)|\\?(.)")
_CLASSES = {"digit": "0-9", "lower": "a-z", "upper": "A-Z", "alpha": "A-Za-z", "space": r"\s"}
_CLASSES |= {"alnum": "A-Za-z0-9", "xdigit": "0-9A-Fa-f", "blank": r" \t"}
_END_SPACES = re.compile(r"(?<!\\) +$")


class Patterns:
    """They hold from one folder. Paths are absolute.

    >>> patterns = Patterns("/p", ["docs/**", "!docs/keep.md"])
    >>> [patterns.verdict(f"/p/{name}", False) for name in ("docs/a.md", "docs/keep.md", "b.md")]
    [True, False, None]
    """

    def __init__(self, folder: str, lines: Iterable[str]) -> None:
        self._prefix = os.path.join(folder, "")
        self._rules: list[tuple[re.Pattern[str], bool, bool]] = []
        for line in lines:
            # Git, too, passes over a line that is no pattern.
            with suppress(ValueError):
                self._rules += _rule(line)
        self._rules.reverse()

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Whether this very path matches; None if no pattern speaks of it."""
        relative = path.removeprefix(self._prefix).replace(os.sep, "/")
        for pattern, matches, only_folders in self._rules:
            if (is_folder or not only_folders) and pattern.fullmatch(relative):
                return matches
        return None

    def cover(self, file: str) -> bool:
        """Whether the file matches, or a folder that holds it."""
        folders = (str(each) for each in Path(file).parents if str(each).startswith(self._prefix))
        return self.verdict(file, False) or any(self.verdict(each, True) for each in folders)


def of_setting(folder: str | Path, lines: Iterable[str], setting: str) -> Patterns:
    anchored = [re.sub(r"^(!?)\./", r"\1/", line) for line in lines]
    for line in anchored:
        try:
            list(_rule(line))
        except ValueError:
            raise SettingError(
                f"{setting} has {line!r}: give a pattern as in .gitignore."
            ) from None
    return Patterns(os.path.abspath(folder), anchored)


def _rule(line: str) -> Iterator[tuple[re.Pattern[str], bool, bool]]:
    line = _END_SPACES.sub("", line)
    glob = line.removeprefix("!").removesuffix("/")
    if glob and not line.startswith("#"):
        anywhere = "" if "/" in glob else _WILDCARDS["folders"]
        try:
            pattern = re.compile(anywhere + _PIECE.sub(_regex, glob.removeprefix("/")), re.DOTALL)
        except (re.error, KeyError):
            raise ValueError(line) from None
        yield pattern, not line.startswith("!"), line.endswith("/")


def _regex(piece: re.Match[str]) -> str:
    if piece.lastgroup == "members":
        members = _MEMBER.sub(
            lambda each: _CLASSES[each[1]] if each[1] else each[2] or re.escape(each[3]),
            piece["members"],
        )
        return f"(?!/)[{'^' * bool(piece['negated'])}{members}]"
    if piece.lastgroup == "broken":
        raise ValueError(piece.string)
    return re.escape(piece["plain"]) if piece["plain"] else _WILDCARDS[piece.lastgroup or ""]
