"""Which files a check reads. Whatever it leaves out, it says why."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from compositionality.checking.findings import FileNotice
from compositionality.checking.patterns import Patterns
from compositionality.checking.projects import Project, Projects, lies_in
from compositionality.checking.settings import FILE_NAMES, repository
from compositionality.formats.decoding import from_system
from compositionality.formats.prose import format_of

STANDARD_INPUT = "-"
UNREADABLE = "unreadable"

_REASONS = {
    "excluded": "It matches `exclude`.",
    "ignored": "It matches .gitignore.",
    "generated": "It belongs to a tool.",
    "unknown_format": "Its name tells no format. Name the file, or give it one in `formats`.",
    "link": "It is no regular file, or a link to none in the project.",
    "settings": "It holds settings, a baseline or a glossary.",
}
_OF_TOOLS = re.compile(
    r"\.(?:hg|svn|tox|nox|idea|\w+_cache)|node_modules|__pycache__|site-packages|.*\.egg-info"
    r"|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml"
)


@dataclass(frozen=True)
class File:
    path: str
    """As the system knows it, or `-`."""
    name: str
    """As reports show it."""
    place: str
    """The absolute path, or the one that standard input stands for."""
    project: Project
    format: str | None
    """None leaves it to the file's opening."""
    named: bool = False
    """Whether the user asked for this very file, which is then never skipped in silence."""


class Selection:
    """Turns the paths that a user names into files, and notices for all that is left out."""

    def __init__(self, projects: Projects, format: str | None = None) -> None:
        self._projects, self._format = projects, format
        self._seen: set[str] = set()

    def named(
        self, path: str, stdin_filename: str | None = None, as_in_folder: bool = False
    ) -> Iterator[File | FileNotice]:
        """A named file is read whatever .gitignore says, and whatever its name ends in."""
        is_piped = path == STANDARD_INPUT
        name = os.path.normpath(stdin_filename if is_piped and stdin_filename else path)
        whole = os.path.abspath(name)
        is_folder = not is_piped and os.path.isdir(path)
        if whole in self._seen:
            return
        reason = self._refusal(whole, is_folder)
        if not reason and as_in_folder and not is_folder:
            root = self._projects.of(whole).root
            folders = (str(at) for at in Path(whole).parents if at.parent.is_relative_to(root))
            if _is_generated(whole, False) or any(_is_generated(at, True) for at in folders):
                reason = "generated"
            else:
                reason = self._unfit(whole, None if is_piped else root)
        if reason:
            yield _skipped(name, reason)
        elif is_folder:
            yield from self._walk(name, _ignores_above(whole), whole)
        else:
            yield self._file(path, name, whole, named=not as_in_folder)
        self._seen.add(whole)

    def _walk(
        self, folder: str, ignores: Sequence[Patterns], top: str
    ) -> Iterator[File | FileNotice]:
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            yield unreadable(from_system(folder), error)
            return
        is_repository = any(entry.name == ".git" for entry in entries)
        ignores = [*(() if is_repository else ignores), *_ignores_in(os.path.abspath(folder))]
        for entry in entries:
            name, whole = os.path.normpath(entry.path), os.path.abspath(entry.path)
            if entry.name == ".git" or whole in self._seen:
                continue
            is_folder = entry.is_dir(follow_symlinks=False)
            if reason := self._refusal(whole, is_folder) or _unwanted(whole, is_folder, ignores):
                yield _skipped(name, reason)
            elif is_folder:
                yield from self._walk(name, ignores, top)
            elif reason := self._unfit(whole, top):
                yield _skipped(name, reason)
            else:
                self._seen.add(whole)
                yield self._file(whole, name, whole, named=False)

    def _file(self, path: str, name: str, whole: str, named: bool) -> File:
        format = self._format or self._format_of(whole)
        return File(path, from_system(name), whole, self._projects.of(whole), format, named)

    def _refusal(self, path: str, is_folder: bool) -> str | None:
        if self._projects.is_excluded(path, is_folder):
            return "excluded"
        return "settings" if not is_folder and self._projects.is_own(path) else None

    def _unfit(self, file: str, top: str | None) -> str | None:
        """Why a file that nobody asked for is not read. Without a `top`, it is not on disk."""
        if (
            top
            and os.path.lexists(file)
            and not is_at_hand(file, self._projects.of(file).root, top)
        ):
            return "link"
        if self._format_of(file):
            return None
        return "settings" if os.path.basename(file) in FILE_NAMES else "unknown_format"

    def _format_of(self, path: str) -> str | None:
        return self._projects.of(path).format_of(path) or format_of(path)


def is_at_hand(file: str, *folders: str) -> bool:
    """Whether it is a regular file, or a link to one in its repository or else in these folders.

    A link in a stranger's pull request must not get the machine's own files quoted.
    """
    if not os.path.isfile(file) or not os.path.islink(file):
        return os.path.isfile(file)
    return is_within(file, *folders)


def is_within(file: str, *folders: str) -> bool:
    real, top = os.path.realpath(file), repository(Path(file).parent)
    bounds = [str(top)] if top else [each for each in folders if lies_in(file, each)]
    return any(lies_in(real, os.path.realpath(each)) for each in bounds)


def unreadable(name: str, error: OSError) -> FileNotice:
    return FileNotice(name, UNREADABLE, f"Cannot read {name}: {error.strerror}. Check the path.")


def _skipped(name: str, reason: str) -> FileNotice:
    return FileNotice(from_system(name), reason, _REASONS[reason])


def _unwanted(path: str, is_folder: bool, ignores: Sequence[Patterns]) -> str | None:
    if _is_generated(path, is_folder):
        return "generated"
    return "ignored" if _is_ignored(path, is_folder, ignores) else None


def _is_generated(path: str, is_folder: bool) -> bool:
    name = os.path.basename(path)
    is_environment = is_folder and os.path.exists(os.path.join(path, "pyvenv.cfg"))
    # Word keeps a ~$ file beside each document that is open, and macOS a ._ file beside a copy.
    return bool(is_environment or _OF_TOOLS.fullmatch(name) or name.startswith(("~$", "._")))


def _is_ignored(path: str, is_folder: bool, ignores: Sequence[Patterns]) -> bool:
    verdicts = (patterns.verdict(path, is_folder) for patterns in reversed(ignores))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _ignores_above(folder: str) -> list[Patterns]:
    """Those of the repository that holds the folder, unless they would hide all of it."""
    ignores: list[Patterns] = []
    for parent in (Path(folder), *Path(folder).parents):
        if str(parent) != folder:
            ignores[:0] = _ignores_in(str(parent))
        if os.path.exists(parent / ".git"):
            return [] if _is_ignored(folder, True, ignores) else ignores
    return []


def _ignores_in(folder: str) -> Iterator[Patterns]:
    for name in (".git/info/exclude", ".gitignore"):
        # Git, too, passes over a list that it cannot read.
        with suppress(OSError):
            text = os.fsdecode(Path(folder, name).read_bytes()).removeprefix("\ufeff")
            yield Patterns(folder, re.split(r"\r?\n", text))
