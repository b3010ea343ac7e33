"""A check from end to end: select, read, mark, silence, and compare with the baseline."""

import functools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from typing import Any, NamedTuple

from compositionality.annotation.documents import PlacedSpan, placed_spans
from compositionality.checking import baseline as baselines
from compositionality.checking import files
from compositionality.checking.cache import ResultCache, open_cache
from compositionality.checking.files import File
from compositionality.checking.findings import FileNotice, Finding, Report
from compositionality.checking.marking import Marker, language_of
from compositionality.checking.settings import CheckSettings, find_settings
from compositionality.checking.silencing import silences
from compositionality.errors import InputError, SettingError
from compositionality.formats.prose import Extraction, extract
from compositionality.formats.prose.excerpts import LINE_END
from compositionality.languages.detection import OTHER_LANGUAGE
from compositionality.results import Part, Replacement, Span
from compositionality.text.language import DEFAULT

_BATCH_CHARACTERS = 1 << 20
_MOST_NAMED = 5
_SNIPPET_REACH = 120
"""Characters on each side of a finding's start. A generated file may be one long line."""

_Outcome = dict[str, Any]
"""What one file's content gives, as the cache holds it. It does not depend on the file's name."""


class _Pending(NamedTuple):
    file: File
    key: bytes
    prose: Extraction
    language: str


class Checker:
    """Checks files and texts under a project's settings. `check` describes the keywords."""

    def __init__(
        self, settings: CheckSettings, *, format: str | None = None, cache: bool = True
    ) -> None:
        self.settings, self._format, self._cache = settings, format, cache
        self._marker = functools.cache(functools.partial(Marker, settings))

    def check(
        self,
        paths: Sequence[str],
        *,
        stdin_filename: str | None = None,
        baseline: bool = True,
        as_in_folder: bool = False,
        text: str | None = None,
    ) -> Report:
        """The findings in files and folders. A `text` stands for standard input."""
        file = self.settings.baseline_file
        is_kept = baseline and (self.settings.baseline or file.exists())
        known = baselines.read_baseline(file) if is_kept else {}
        select = files.Selection(self.settings, self._format).named
        marker = self._marker(self.settings.language or DEFAULT)
        report = Report(marker.signature, warnings=[*marker.warnings])
        selected = {n: list(select(n, stdin_filename, as_in_folder)) for n in dict.fromkeys(paths)}
        found = [each for listed in selected.values() for each in listed]
        chosen = [each for each in found if isinstance(each, File)]
        with open_cache(marker.conditions, stored=self._cache) as results:
            outcomes = dict(self._outcomes(chosen, text, results))
        for each in found:
            if isinstance(each, File):
                _add(report, each, outcomes[each])
            else:
                (report.errors if each.code == files.UNREADABLE else report.skipped).append(each)
        report.errors += () if as_in_folder else _unread_folders(selected, report)
        return baselines.without_baseline(report, known, file)

    def check_text(self, text: str, name: str) -> Report:
        """The findings in a text, as if the file of this name held it."""
        return self.check([files.STANDARD_INPUT], stdin_filename=name, text=text)

    def write_baseline(self, report: Report) -> None:
        baselines.write_baseline(self.settings.baseline_file, report)

    def _outcomes(
        self, chosen: Sequence[File], text: str | None, cache: ResultCache
    ) -> Iterator[tuple[File, _Outcome | FileNotice]]:
        batches: dict[str, list[_Pending]] = {}
        size = 0
        for file in chosen:
            read = _read(file, text, self.settings, cache)
            if isinstance(read, _Pending):
                batches.setdefault(read.language, []).append(read)
                size += len(read.prose.source)
            else:
                yield file, read
            if size > _BATCH_CHARACTERS or file is chosen[-1]:
                for language, batch in batches.items():
                    yield from _checked(batch, self._marker(language), cache)
                batches, size = {}, 0


def check(
    paths: Iterable[str | os.PathLike[str]],
    settings: CheckSettings | None = None,
    *,
    format: str | None = None,
    cache: bool = True,
    **choices: Any,
) -> Report:
    """Find the idioms in these files and folders; `-` is standard input.

    By default the `settings` are those of the project that holds the paths. `format` overrides that
    of every file. With `cache` off, no results are read or kept. The rest goes to `Checker.check`.
    """
    names = [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    checker = Checker(settings or find_settings(names), format=format, cache=cache)
    return checker.check(names, **choices)


def _read(
    file: File, text: str | None, settings: CheckSettings, cache: ResultCache
) -> _Pending | _Outcome | FileNotice:
    limit, is_piped = settings.max_file_bytes, file.path == files.STANDARD_INPUT
    name = "standard input" if file.name == files.STANDARD_INPUT else file.name
    try:
        with nullcontext(sys.stdin.buffer) if is_piped else open(file.path, "rb") as stream:
            content = b"".join(_chunks(stream.read, limit)) if text is None else text
    except OSError as error:
        return files.unreadable(file.name, error)
    if len(content) > limit:
        message = f"{name} has over {limit:,} bytes. Split or exclude it, or raise max_file_bytes."
        return FileNotice(file.name, "too_large", message)
    key = cache.key(content, "file", file.format, settings.encoding)
    if known := cache.get(key):
        return dict(known)
    try:
        prose = extract(content, name=name, format=file.format, encoding=settings.encoding)
    except InputError as error:
        return FileNotice(file.name, "bad_content", str(error))
    except SettingError:
        raise
    except Exception as error:
        # A parser's slip on one file must not cost the findings of all the others.
        message = f"{name} made its parser fail ({error!r}). Give `text` as its format."
        return FileNotice(file.name, "parser_failed", message)
    language = settings.language or language_of(prose)
    if isinstance(language, str):
        return _Pending(file, key, prose, language)
    cache.put({key: {"language_fault": language.message}})
    return {"language_fault": language.message}


def _chunks(read: Callable[[int], bytes], limit: int) -> Iterator[bytes]:
    """Stops once past the limit, without setting that much memory aside for a short file."""
    while limit >= 0 and (chunk := read(_BATCH_CHARACTERS)):
        limit -= len(chunk)
        yield chunk


def _checked(
    batch: Sequence[_Pending], marker: Marker, cache: ResultCache
) -> list[tuple[File, _Outcome]]:
    """Passages are cached too, so that an edit to a long file costs only the edited ones."""
    keys = {p.text: cache.key(p.text, each.language) for each in batch for p in each.prose.passages}
    known = {text: cache.get(key) for text, key in keys.items()}
    marked = {text: list(map(_span, spans)) for text, spans in known.items() if spans is not None}
    if new := [text for text in keys if text not in marked]:
        marked |= zip(new, marker.mark(new), strict=True)
    outcomes = [_outcome(each.prose, placed_spans(each.prose, marked)) for each in batch]
    passages = {keys[text]: list(map(asdict, marked[text])) for text in new}
    cache.put({**passages, **{e.key: outcome for e, outcome in zip(batch, outcomes, strict=True)}})
    return [(each.file, outcome) for each, outcome in zip(batch, outcomes, strict=True)]


def _span(stored: dict[str, Any]) -> Span:
    parts, edit = [Part(**each) for each in stored["parts"]], stored["replacement"]
    return Span(**stored | {"parts": parts, "replacement": edit and Replacement(**edit)})


def _outcome(prose: Extraction, spans: Sequence[PlacedSpan]) -> _Outcome:
    silent, unknown = silences(prose)
    kept = [span for span in spans if not any(silence.covers(span) for silence in silent)]
    return {
        "findings": [_fields(span, prose) for span in kept],
        "silenced": len(spans) - len(kept),
        "unknown_comments": unknown,
        "fallback": prose.fallback,
    }


def _fields(span: PlacedSpan, prose: Extraction) -> dict[str, object]:
    before = min(span.column - 1, _SNIPPET_REACH)
    near = prose.source[span.start - before : span.start + _SNIPPET_REACH]
    shared = ("line", "column", "end_line", "end_column", "key", "phrase", "kind", "meaning")
    return {
        **{name: getattr(span, name) for name in (*shared, "plain", "literalness", "source")},
        "text": span.words,
        "snippet": LINE_END.split(near, 1)[0],
        "snippet_column": span.column - before,
    }


def _unread_folders(
    selected: Mapping[str, Sequence[File | FileNotice]], report: Report
) -> Iterator[FileNotice]:
    """A folder of which nothing was read must not pass for a clean one."""
    skipped = {notice.path: notice for notice in report.skipped}
    seen = [os.path.abspath(name) for name in report.checked]
    for name, found in selected.items():
        notices = [skipped.get(e.name if isinstance(e, File) else e.path) for e in found]
        left = [notice for notice in notices if notice and notice.code != "excluded"]
        if name == files.STANDARD_INPUT or not os.path.isdir(name) or len(left) < len(found):
            continue
        # Its files may have been named before it.
        if not any(path.startswith(os.path.join(os.path.abspath(name), "")) for path in seen):
            listed = " ".join(f"{each.path}: {each.message}" for each in left[:_MOST_NAMED])
            more = f" And {len(left) - _MOST_NAMED:,} more." * (len(left) > _MOST_NAMED)
            message = f"Nothing in {name} could be checked. {listed or 'It is empty.'}{more}"
            yield FileNotice(name, "nothing_read", message)


def _add(report: Report, file: File, outcome: _Outcome | FileNotice) -> None:
    name = file.name
    if isinstance(outcome, FileNotice):
        report.errors.append(outcome)
        return
    if fault := outcome.get("language_fault"):
        notice = FileNotice(name, OTHER_LANGUAGE, f"{name}: {fault}" if file.named else fault)
        (report.errors if file.named else report.skipped).append(notice)
        return
    report.checked.append(name)
    report.findings += [Finding(name, **fields) for fields in outcome["findings"]]
    report.silenced += outcome["silenced"]
    if outcome["fallback"]:
        message = f"{name} is not UTF-8, and was read as Windows-1252. `encoding` names another."
        report.warnings.append(FileNotice(name, "not_unicode", message))
    for line in outcome["unknown_comments"]:
        message = f"{name}:{line}: After `compositionality:`, write ignore, off or on."
        report.warnings.append(FileNotice(name, "unknown_comment", message))
