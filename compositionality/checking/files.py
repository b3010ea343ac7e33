"""Which files a check reads. Whatever it leaves out, it says why."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from compositionality.checking.findings import FileNotice
from compositionality.checking.settings import CheckSettings
from compositionality.errors import SettingError
from compositionality.formats.decoding import from_system
from compositionality.formats.prose import format_of

STANDARD_INPUT = "-"
UNREADABLE = "unreadable"

_REASONS = {
    "excluded": "It matches `exclude`.",
    "ignored": "It matches .gitignore.",
    "generated": "It belongs to a tool.",
    "unknown_format": "Its name tells no format. Name the file, or give it one in `formats`.",
    "link": "It is a link to a folder, or not a regular file.",
    "settings": "It is the baseline or a glossary.",
}
_OF_TOOLS = re.compile(
    r"\.(?:hg|svn|tox|nox|idea|\w+_cache)|node_modules|__pycache__|site-packages|.*\.egg-info"
    r"|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml"
)
_WITHOUT_SUFFIX = re.compile("README|CHANGELOG|CHANGES|CONTRIBUTING|FAQ|INSTALL|NEWS")


@dataclass(frozen=True)
class File:
    path: str
    """As the system knows it, or `-`."""
    name: str
    """As reports show it."""
    format: str | None
    """None leaves it to the file's opening."""
    named: bool = False
    """Whether the user asked for this very file, which is then never skipped in silence."""


@dataclass(frozen=True)
class _Patterns:
    """Patterns as in .gitignore, with the folder in which they hold."""

    folder: str
    spec: GitIgnoreSpec

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Whether an absolute path matches; None if no pattern speaks of it."""
        relative = path.removeprefix(os.path.join(self.folder, ""))
        return self.spec.check_file(relative + "/" * is_folder).include


class Selection:
    """Turns the paths that a user names into files, and notices for all that is left out."""

    def __init__(self, settings: CheckSettings, format: str | None = None) -> None:
        root = os.path.abspath(settings.root)
        self._exclude = _patterns(root, settings.exclude, "exclude")
        self._formats = [
            (_patterns(root, [pattern], "formats"), name)
            for pattern, name in settings.formats.items()
        ]
        self._format = format
        own = (settings.baseline_file, *settings.glossary)
        self._own = {os.path.abspath(settings.root / file) for file in own}
        self._seen: set[str] = set()

    def named(
        self, path: str, stdin_filename: str | None = None, as_in_folder: bool = False
    ) -> Iterator[File | FileNotice]:
        """A named file is read whatever .gitignore says, and whatever its name ends in."""
        name = stdin_filename if path == STANDARD_INPUT and stdin_filename else path
        name = os.path.normpath(name)
        whole = os.path.abspath(name)
        is_folder = path != STANDARD_INPUT and os.path.isdir(path)
        if whole in self._seen:
            return
        if reason := self._refusal(whole, is_folder):
            yield _skipped(name, reason)
        elif is_folder:
            yield from self._walk(name, _ignores_above(whole))
        elif as_in_folder and not self._format_of(whole):
            yield _skipped(name, "unknown_format")
        else:
            format = self._format or self._format_of(whole)
            yield File(path, from_system(name), format, not as_in_folder)
        self._seen.add(whole)

    def _walk(self, folder: str, ignores: Sequence[_Patterns]) -> Iterator[File | FileNotice]:
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            yield unreadable(from_system(folder), error)
            return
        ignores = [*ignores, *_ignores_in(os.path.abspath(folder))]
        for entry in entries:
            name, whole = os.path.normpath(entry.path), os.path.abspath(entry.path)
            if entry.name == ".git" or whole in self._seen:
                continue
            is_folder = entry.is_dir(follow_symlinks=False)
            format = None if is_folder else self._format_of(whole)
            if reason := self._refusal(whole, is_folder) or _unwanted(whole, is_folder, ignores):
                yield _skipped(name, reason)
            elif is_folder:
                yield from self._walk(name, ignores)
            elif os.path.exists(whole) and not os.path.isfile(whole):
                yield _skipped(name, "link")
            elif format is None:
                yield _skipped(name, "unknown_format")
            else:
                self._seen.add(whole)
                yield File(whole, from_system(name), self._format or format)

    def _refusal(self, path: str, is_folder: bool) -> str | None:
        if path in self._own:
            return "settings"
        is_root = path == self._exclude.folder
        return "excluded" if not is_root and self._exclude.verdict(path, is_folder) else None

    def _format_of(self, path: str) -> str | None:
        for patterns, format in reversed(self._formats):
            if patterns.verdict(path, False):
                return format
        return "text" if _WITHOUT_SUFFIX.fullmatch(os.path.basename(path)) else format_of(path)


def unreadable(name: str, error: OSError) -> FileNotice:
    return FileNotice(name, UNREADABLE, f"Cannot read {name}: {error.strerror}. Check the path.")


def _skipped(name: str, reason: str) -> FileNotice:
    return FileNotice(from_system(name), reason, _REASONS[reason])


def _unwanted(path: str, is_folder: bool, ignores: Sequence[_Patterns]) -> str | None:
    name = os.path.basename(path)
    is_environment = is_folder and os.path.exists(os.path.join(path, "pyvenv.cfg"))
    # Word keeps a ~$ file beside each document that is open, and macOS a ._ file beside a copy.
    if is_environment or _OF_TOOLS.fullmatch(name) or name.startswith(("~$", "._")):
        return "generated"
    return "ignored" if _is_ignored(path, is_folder, ignores) else None


def _is_ignored(path: str, is_folder: bool, ignores: Sequence[_Patterns]) -> bool:
    verdicts = (patterns.verdict(path, is_folder) for patterns in reversed(ignores))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _ignores_above(folder: str) -> list[_Patterns]:
    """Those of the repository that holds the folder, unless they would hide all of it."""
    ignores: list[_Patterns] = []
    for parent in (Path(folder), *Path(folder).parents):
        if str(parent) != folder:
            ignores[:0] = _ignores_in(str(parent))
        if os.path.exists(parent / ".git"):
            return [] if _is_ignored(folder, True, ignores) else ignores
    return []


def _ignores_in(folder: str) -> Iterator[_Patterns]:
    for name in (".git/info/exclude", ".gitignore"):
        # Git, too, passes over a list that it cannot read, and a line that is no pattern.
        with suppress(OSError):
            lines = os.fsdecode(Path(folder, name).read_bytes()).removeprefix("\ufeff").splitlines()
            yield _Patterns(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines)))


def _is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _patterns(folder: str, lines: Iterable[str], setting: str) -> _Patterns:
    try:
        anchored = [re.sub(r"^\./", "/", line) for line in lines]
        return _Patterns(folder, GitIgnoreSpec.from_lines(anchored))
    except (ValueError, re.error) as error:
        raise SettingError(f"{setting} takes patterns as in .gitignore. {error}") from None
