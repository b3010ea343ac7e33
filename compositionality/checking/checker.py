"""A check from end to end: select, read, mark, silence, compare with the baseline, and fix."""

import functools
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from cachetools import LRUCache

from compositionality.annotation import Annotator
from compositionality.checking import files, reading
from compositionality.checking.baseline import read_baseline, write_baseline
from compositionality.checking.cache import ResultCache, key_of, open_cache
from compositionality.checking.files import STANDARD_INPUT, File, Selection
from compositionality.checking.findings import Edit, FileNotice, Finding, Original, Report
from compositionality.checking.fixes import Fix, fixes_of
from compositionality.checking.marking import Marker, language_of
from compositionality.checking.outcomes import Found, Outcome, enter, outcome_of, warnings_of
from compositionality.checking.projects import Project, Projects, lies_in
from compositionality.checking.settings import CheckSettings, add_accepted
from compositionality.checking.siblings import Catalogues
from compositionality.checking.silencing import Silences, ignoring
from compositionality.errors import InputError, SettingError
from compositionality.formats.prose import Extraction, extract, locale_of
from compositionality.formats.prose.collector import Parsed
from compositionality.languages.detection import OTHER_LANGUAGE
from compositionality.results import Part, Replacement, Span
from compositionality.text.language import DEFAULT

_BATCH_CHARACTERS = 1 << 20
_MOST_NAMED = 5
_KEPT_PASSAGES, _KEPT_MARKERS, _KEPT_CATALOGUES = 20_000, 64, 128
_KEPT_PARSED = 2_000
_SKIPPED_UNLESS_NAMED = (OTHER_LANGUAGE, reading.NO_DOCUMENT)

Paths = Iterable[str | os.PathLike[str]]


class _Pending(NamedTuple):
    file: File
    key: bytes
    prose: Extraction
    language: str


class _Run:
    """The files of one call, under the settings as they are then."""

    def __init__(self, projects: Projects, text: str | None) -> None:
        self.projects, self.text, self.report = projects, text, Report("")
        self.selected: dict[str, list[File | FileNotice]] = {}
        self.files: list[File] = []
        self.markers: dict[tuple[Project, str], Marker] = {}

    def select(
        self, path: str, selection: Selection, stdin_filename: str | None, as_in_folder: bool
    ) -> None:
        self.selected[path] = list(selection.named(path, stdin_filename, as_in_folder))
        report = self.report
        for each in self.selected[path]:
            if isinstance(each, File):
                self.files.append(each)
            else:
                (report.errors if each.code == files.UNREADABLE else report.skipped).append(each)

    def content_of(self, file: File) -> bytes | str | FileNotice:
        if self.text is None:
            return reading.content_of(file)
        return reading.too_large(file, self.text) or self.text

    def leave_out(self, file: File, notice: FileNotice) -> None:
        is_skipped = notice.code in _SKIPPED_UNLESS_NAMED and not file.named
        (self.report.skipped if is_skipped else self.report.errors).append(notice)


class Checker:
    """Checks files and texts. It keeps the models open, and is for one thread at a time.

    Each file takes its nearest settings as they are at each call, unless `settings` are given.
    `format` overrides the format of every file. With `cache` off, no results are read from disk or
    kept there. The other keywords are fields of `CheckSettings`: `exclude`, `accept`, `reject` and
    `glossary` add to the settings' lists, and the rest replace their values.

    >>> (finding,) = Checker().check_text("He is a *couch potato*.", "a.md").findings
    >>> finding.column, finding.phrase, finding.severity
    (10, 'couch potato', 'error')
    """

    def __init__(
        self,
        settings: CheckSettings | None = None,
        *,
        format: str | None = None,
        cache: bool = True,
        **overrides: Any,
    ) -> None:
        self._settings, self._overrides = settings, overrides
        self._format, self._cache = format, cache
        self._open_annotator = functools.cache(Annotator.open)
        self._markers: LRUCache[str, Marker] = LRUCache(_KEPT_MARKERS)
        self._recent: LRUCache[bytes, list[Span]] = LRUCache(_KEPT_PASSAGES)
        self._messages: LRUCache[bytes, Mapping[str, str]] = LRUCache(_KEPT_CATALOGUES)
        self._parsed: Parsed = LRUCache(_KEPT_PARSED)
        self.consulted: set[Path] = set()
        """The settings, glossaries and baselines that results have depended on, present or not."""

    def check(
        self,
        paths: Paths,
        *,
        stdin_filename: str | None = None,
        as_in_folder: bool = False,
        baseline: bool = True,
    ) -> Report:
        """Find the idioms in these files and folders; `-` is standard input.

        `stdin_filename` gives standard input a name. With `as_in_folder`, a named file is skipped
        if it would be in a folder. With `baseline` off, the baseline's findings are reported too.
        A file that cannot be read is among the report's `errors`, and the others are still checked.
        """
        run = self._run(paths, stdin_filename, as_in_folder)
        return self._report(run, stored=self._cache, baseline=baseline)

    def check_text(
        self, text: str, name: str, *, format: str | None = None, as_in_folder: bool = False
    ) -> Report:
        """Check a text as if the file of this name held it. Nothing of it is written to disk."""
        run = self._run([STANDARD_INPUT], name, as_in_folder, text, format)
        return self._report(run, stored=False, baseline=True)

    def write_baseline(
        self, paths: Paths, *, stdin_filename: str | None = None, as_in_folder: bool = False
    ) -> Report:
        """Record these paths' findings in their projects' baselines, so that they are let stand."""
        run = self._run(paths, stdin_filename, as_in_folder)
        report, projects = self._report(run, stored=self._cache, baseline=False), run.projects
        baseline_of = {file.name: projects.baseline_of(file.project) for file in run.files}
        checked: dict[Path, set[str]] = defaultdict(set)
        findings: dict[Path, list[Finding]] = defaultdict(list)
        for name in report.checked:
            checked[baseline_of[name]].add(name)
        for finding in report.findings:
            findings[baseline_of[finding.path]].append(finding)
        named = (file.project for file in run.files if file.project.settings.baseline)
        wanted = set(map(projects.baseline_of, (projects.home, *named)))
        written = [file for file in checked if findings[file] or file.exists() or file in wanted]
        for file in written:
            write_baseline(file, checked[file], findings[file])
        recorded = len(report.findings)
        return replace(report, findings=[], in_baseline=recorded, baselines=[*map(str, written)])

    def fixes(self, report: Report, *, suggestions: bool = False) -> list[Fix]:
        """The files as they would be with the replacements of the errors and warnings in them.

        A file that cannot be reworded is added to the report's `errors`.
        """
        found = list(fixes_of(report, suggestions=suggestions))
        report.errors += (each for each in found if isinstance(each, FileNotice))
        return [each for each in found if isinstance(each, Fix)]

    def fix(
        self,
        paths: Paths,
        *,
        suggestions: bool = False,
        as_in_folder: bool = False,
        baseline: bool = True,
    ) -> Report:
        """Write the `fixes` of these paths, and report what is left."""
        if STANDARD_INPUT in (names := _names(paths)):
            raise SettingError("Standard input cannot be fixed in place. Use --diff.")
        check = functools.partial(self.check, names, as_in_folder=as_in_folder, baseline=baseline)
        report, fixed = check(), 0
        before = len(report.errors)
        for fix in self.fixes(report, suggestions=suggestions):
            try:
                fix.write()
                fixed += fix.edits
            except InputError as error:
                report.errors.append(FileNotice(fix.name, "not_fixed", str(error)))
        if not fixed:
            return report
        left = check()
        return replace(left, fixed=fixed, errors=[*left.errors, *report.errors[before:]])

    def prose(
        self, paths: Paths, *, stdin_filename: str | None = None, as_in_folder: bool = False
    ) -> tuple[dict[str, Extraction], Report]:
        """What is read from each file, and a report of what is not. No model is needed."""
        run, read = self._run(paths, stdin_filename, as_in_folder), {}
        for file in run.files:
            content = run.content_of(file)
            prose = content if isinstance(content, FileNotice) else reading.prose_of(file, content)
            if isinstance(prose, FileNotice):
                run.leave_out(file, prose)
            else:
                read[file.name] = prose
                enter(run.report, file, {"warnings": warnings_of(prose, Silences(prose))})
        return read, run.report

    def accept(self, phrase: str, name: str) -> Path:
        """Add a phrase to `accept` in this file's nearest settings, and return their file."""
        place = os.path.abspath(name)
        root = self._projects([name]).of(place).root
        return add_accepted(Path(root if lies_in(place, root) else os.path.dirname(place)), phrase)

    def ignoring(self, finding: Finding, text: str, *, format: str | None = None) -> Edit | None:
        """The comment that silences a finding of `check_text`, if its format has comments."""
        (file,) = self._run([STANDARD_INPUT], finding.path, False, text, format).files
        language = file.project.settings.language or DEFAULT
        read = functools.partial(extract, name=file.name, format=file.format, language=language)
        return ignoring(finding, text, read)

    def _projects(self, names: Sequence[str]) -> Projects:
        return Projects(self._settings, names, self._overrides, self.consulted)

    def _run(
        self,
        paths: Paths,
        stdin_filename: str | None,
        as_in_folder: bool,
        text: str | None = None,
        format: str | None = None,
    ) -> _Run:
        names = _names(paths)
        places = [stdin_filename or "." if name == STANDARD_INPUT else name for name in names]
        run = _Run(self._projects(places), text)
        selection = Selection(run.projects, format or self._format)
        for name in names:
            run.select(name, selection, stdin_filename, as_in_folder)
        # A hook may be given nothing but files that are no documents.
        if as_in_folder:
            run.selected.clear()
        return run

    def _marker(self, run: _Run, project: Project, language: str | None = None) -> Marker:
        settings = project.settings
        language = language or settings.language or DEFAULT
        if (project, language) not in run.markers:
            key = repr((settings, language, *map(stamp, project.word_files)))
            if (marker := self._markers.get(key)) is None:
                marker = self._markers[key] = Marker(settings, language, self._open_annotator)
            run.markers[project, language] = marker
            run.report.warnings += [w for w in marker.warnings if w not in run.report.warnings]
        return run.markers[project, language]

    def _report(self, run: _Run, *, stored: bool, baseline: bool) -> Report:
        report = run.report
        report.signature = self._marker(run, run.projects.home).signature
        with open_cache(stored=stored) as cache:
            outcomes, found = dict(self._outcomes(run, cache)), []
            for file in run.files:
                if isinstance(outcome := outcomes[file], FileNotice):
                    run.leave_out(file, outcome)
                elif fault := outcome.get("language_fault"):
                    said = f"{file.name}: {fault}" if file.named else fault
                    run.leave_out(file, FileNotice(file.name, OTHER_LANGUAGE, said))
                else:
                    found += enter(report, file, outcome)
            report.errors += _unread_folders(run.selected, report)
            catalogues = Catalogues(cache, self._messages)
            found = catalogues.merged(found)
            new = _new(found, run) if baseline else found
            report.findings = list(map(catalogues.translated, new))
        report.in_baseline = len(found) - len(new)
        return report

    def _outcomes(
        self, run: _Run, cache: ResultCache
    ) -> Iterator[tuple[File, Outcome | FileNotice]]:
        batches: dict[Marker, list[_Pending]] = defaultdict(list)
        contents: dict[File, bytes | str] = {}
        done: list[tuple[File, Outcome | FileNotice]] = []
        size = 0
        for file in run.files:
            content = run.content_of(file)
            read = (
                content
                if isinstance(content, FileNotice)
                else self._read(run, file, content, cache)
            )
            if not isinstance(content, FileNotice):
                contents[file] = content
                size += len(content)
            if isinstance(read, _Pending):
                batches[self._marker(run, file.project, read.language)].append(read)
            else:
                done.append((file, read))
            if size > _BATCH_CHARACTERS or file is run.files[-1]:
                for marker, batch in batches.items():
                    done += self._checked(batch, marker, cache)
                for each, outcome in done:
                    if isinstance(outcome, dict) and _has_replacement(outcome):
                        settings = each.project.settings
                        how = each.format, settings.encoding, settings.language or DEFAULT
                        run.report.originals[each.name] = Original(each.path, contents[each], *how)
                yield from done
                batches, contents, done, size = defaultdict(list), {}, [], 0

    def _read(
        self, run: _Run, file: File, content: bytes | str, cache: ResultCache
    ) -> _Pending | Outcome | FileNotice:
        settings = file.project.settings
        how = file.format or Path(file.name).suffix, file.named, locale_of(file.name)
        conditions = self._marker(run, file.project).conditions
        key = key_of(content, conditions, *how, settings.encoding, settings.language)
        known: Outcome | None = cache.get(key)
        if (
            known
            and known["marker"] == self._marker(run, file.project, known["language"]).conditions
        ):
            return known
        # A text comes from an editor, which will send most of it again.
        parsed = None if run.text is None else self._parsed
        if isinstance(prose := reading.prose_of(file, content, parsed=parsed), FileNotice):
            return prose
        language = settings.language or language_of(prose)
        if isinstance(language, str):
            return _Pending(file, key, prose, language)
        foreign = {"language_fault": language.message, "language": None, "marker": conditions}
        cache.put({key: foreign})
        return foreign

    def _checked(
        self, batch: Sequence[_Pending], marker: Marker, cache: ResultCache
    ) -> list[tuple[File, Outcome]]:
        """Passages are kept too, so that an edit to a long file costs only the edited ones."""
        texts = dict.fromkeys(each.reading for pending in batch for each in pending.prose.passages)
        keys = {text: key_of(text, marker.conditions) for text in texts}
        marked = {text: self._recent[key] for text, key in keys.items() if key in self._recent}
        for text, key in keys.items():
            if text not in marked and (known := cache.get(key)) is not None:
                marked[text] = list(map(_span, known))
        if new := [text for text in keys if text not in marked]:
            marked |= zip(new, marker.mark(new), strict=True)
        self._recent.update((keys[text], spans) for text, spans in marked.items())
        outcomes = [
            outcome_of(each.prose, marked, marker)
            | {"language": each.language, "marker": marker.conditions}
            for each in batch
        ]
        passages = {keys[text]: list(map(asdict, marked[text])) for text in new}
        cache.put({**passages, **{e.key: o for e, o in zip(batch, outcomes, strict=True)}})
        return [(each.file, outcome) for each, outcome in zip(batch, outcomes, strict=True)]


def check(
    paths: Paths,
    settings: CheckSettings | None = None,
    *,
    format: str | None = None,
    stdin_filename: str | None = None,
    baseline: bool = True,
    cache: bool = True,
    as_in_folder: bool = False,
) -> Report:
    """Find the idioms in these files and folders. `Checker` describes the keywords."""
    return Checker(settings, format=format, cache=cache).check(
        paths, stdin_filename=stdin_filename, as_in_folder=as_in_folder, baseline=baseline
    )


def stamp(file: Path) -> tuple[int, ...] | None:
    """Changes when the file does, or comes or goes."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _names(paths: Paths) -> list[str]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return list(dict.fromkeys(os.fspath(path) for path in listed))


def _span(stored: dict[str, Any]) -> Span:
    parts, edit = [Part(**each) for each in stored["parts"]], stored["replacement"]
    return replace(Span(**stored), parts=parts, replacement=edit and Replacement(**edit))


def _has_replacement(outcome: Outcome) -> bool:
    return any(use["replacement"] for use in outcome.get("uses", ()))


def _new(found: Sequence[Found], run: _Run) -> list[Found]:
    """Those that their projects' baselines do not have."""
    projects = {file.project for file in run.files}
    baseline_of = {project: run.projects.baseline_of(project) for project in projects}
    kept = {
        file for project, file in baseline_of.items() if project.settings.baseline or file.exists()
    }
    known = set[int]()
    for file in sorted(kept):
        baseline = read_baseline(file)
        own = [each for each in found if baseline_of[each.file.project] == file]
        # Any language's catalogue may be the one that is checked, or a new language's.
        asked = [e.finding for e in own if not (e.is_source and baseline.has_anywhere(e.finding))]
        known |= {id(each.finding) for each in own} - set(map(id, baseline.new(asked)))
    return [each for each in found if id(each.finding) not in known]


def _unread_folders(
    selected: Mapping[str, Sequence[File | FileNotice]], report: Report
) -> Iterator[FileNotice]:
    """A folder of which nothing was read must not pass for a clean one."""
    skipped = {notice.path: notice for notice in report.skipped}
    seen = [os.path.abspath(name) for name in report.checked]
    for name, found in selected.items():
        notices = [skipped.get(e.name if isinstance(e, File) else e.path) for e in found]
        left = [notice for notice in notices if notice and notice.code != "excluded"]
        if name == STANDARD_INPUT or not os.path.isdir(name) or len(left) < len(found):
            continue
        # Its files may have been named before it.
        if not any(path.startswith(os.path.join(os.path.abspath(name), "")) for path in seen):
            listed = " ".join(f"{each.path}: {each.message}" for each in left[:_MOST_NAMED])
            more = f" And {len(left) - _MOST_NAMED:,} more." * (len(left) > _MOST_NAMED)
            message = f"Nothing in {name} could be checked. {listed or 'It is empty.'}{more}"
            yield FileNotice(name, "nothing_read", message)
