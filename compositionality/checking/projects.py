"""Which settings and which baseline hold for a file, in a repository that may have several."""

import functools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from compositionality.checking import patterns
from compositionality.checking.settings import (
    FILE_NAMES,
    CheckSettings,
    find_settings,
    overridden,
    repository,
    settings_in,
)


class Project:
    """The settings of one folder, with their patterns compiled."""

    def __init__(self, settings: CheckSettings) -> None:
        self.settings, self.root = settings, os.path.abspath(settings.root)
        self.exclude = patterns.of_setting(self.root, settings.exclude, "exclude")
        self._formats = self._table(settings.formats, "formats")
        self._severities = self._table(settings.severity.paths, "severity.paths")
        listed: tuple[str | Path, ...] = (*settings.glossary, *(settings.dictionaries or ()))
        self.word_files = [settings.root / each for each in listed]
        """The glossaries, and the dictionaries if they are files."""
        self.own_files = set(map(os.path.abspath, (settings.baseline_file, *self.word_files)))

    def _table(self, given: Mapping[str, str], name: str) -> list[tuple[patterns.Patterns, str]]:
        """The last pattern that matches holds."""
        return [(patterns.of_setting(self.root, [p], name), given[p]) for p in reversed([*given])]

    def format_of(self, file: str) -> str | None:
        return next((format for each, format in self._formats if each.cover(file)), None)

    def severity_of(self, file: str) -> str | None:
        return next((level for each, level in self._severities if each.cover(file)), None)


class Projects:
    """The settings as they are during one run. Paths are absolute.

    Settings that are `given` hold for every file. `overrides` apply to all settings. The files
    on which the answers depend are added to `consulted`.
    """

    def __init__(
        self,
        given: CheckSettings | None,
        paths: Sequence[str],
        overrides: Mapping[str, Any],
        consulted: set[Path],
    ) -> None:
        self._is_given, self._consulted = given is not None, consulted
        self._by_root: dict[str, Project] = {}
        # Before they are read, so that an editor hears when a broken one is mended.
        starts = {Path.cwd(), *(Path(os.path.abspath(path)).parent for path in paths)}
        new = (start for start in starts if start / FILE_NAMES[0] not in consulted)
        folders = {folder for start in new for folder in (start, *start.parents)}
        consulted.update(folder / name for folder in folders for name in FILE_NAMES)
        self._overrides = {name: value for name, value in overrides.items() if name != "exclude"}
        self.home = self._project(given or find_settings(paths))
        """That of the working folder, or else the one that holds all the paths."""
        self._exclude = patterns.of_setting(self.home.root, overrides.get("exclude", ()), "exclude")
        self._nearest = functools.cache(self._find_nearest)
        self.is_excluded = functools.cache(self._is_excluded)
        self.baseline_of = functools.cache(self._baseline_of)

    def of(self, path: str) -> Project:
        """The nearest in the path's repository. A folder belongs to the project around it."""
        return self.home if self._is_given else self._nearest(os.path.dirname(path))

    def is_own(self, path: str) -> bool:
        """Whether it is a baseline or a glossary."""
        return any(path in project.own_files for project in (self.of(path), self.home))

    def _find_nearest(self, folder: str) -> Project:
        if folder in self._by_root:
            return self._by_root[folder]
        settings, above = settings_in(Path(folder)), os.path.dirname(folder)
        # A submodule without settings takes those of the project that is being checked.
        is_top = os.path.exists(os.path.join(folder, ".git")) and not lies_in(
            folder, self.home.root
        )
        if settings is None and not is_top:
            return self.home if above == folder else self._nearest(above)
        return self._project(settings or CheckSettings(Path(folder)))

    def _project(self, settings: CheckSettings) -> Project:
        project = Project(overridden(settings, **self._overrides))
        self._consulted.update([project.settings.baseline_file, *project.word_files])
        return self._by_root.setdefault(project.root, project)

    def _is_excluded(self, path: str, is_folder: bool) -> bool:
        """As in git, nothing comes back from a folder that is left out."""
        if lies_in(self.home.root, path) or os.path.dirname(path) == path:
            return False
        if self.is_excluded(os.path.dirname(path), True):
            return True
        verdict = self._exclude.verdict(path, is_folder)
        return bool(self.of(path).exclude.verdict(path, is_folder) if verdict is None else verdict)

    def _baseline_of(self, project: Project) -> Path:
        """One that has none of its own shares that of a project around it."""
        own = project.settings.baseline_file
        top = repository(Path(project.root))
        if project.settings.baseline or own.exists() or top in (None, Path(project.root)):
            return own
        outer = self.of(project.root)
        if outer is project or not lies_in(project.root, outer.root):
            return own
        shared = self.baseline_of(outer)
        return shared if shared.exists() else own


def lies_in(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))
