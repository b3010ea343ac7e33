"""A check from end to end: select, read, mark, silence, and compare with the baseline."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from compositionality.annotation.documents import PlacedSpan, placed_spans
from compositionality.checking import baseline as baselines
from compositionality.checking import files
from compositionality.checking.cache import ResultCache, open_cache
from compositionality.checking.files import File
from compositionality.checking.findings import FileNotice, Finding, Report
from compositionality.checking.marking import Marker
from compositionality.checking.settings import CheckSettings, find_settings
from compositionality.checking.silencing import silences
from compositionality.errors import InputError, SettingError
from compositionality.formats.prose import Extraction, extract
from compositionality.formats.prose.excerpts import LINE_END
from compositionality.languages.detection import OTHER_LANGUAGE
from compositionality.results import Span

_BATCH_CHARACTERS = 1 << 20
_MOST_NAMED = 5
_SNIPPET_REACH = 120
"""Characters on each side of a finding's start. A generated file may be one long line."""

_Outcome = dict[str, Any]
"""What one file's content gives, as the cache holds it. It does not depend on the file's name."""


@dataclass(frozen=True)
class _Pending:
    file: File
    key: bytes
    prose: Extraction


def check(
    paths: Iterable[str | os.PathLike[str]],
    settings: CheckSettings | None = None,
    *,
    format: str | None = None,
    stdin_filename: str | None = None,
    baseline: bool = True,
    cache: bool = True,
    as_in_folder: bool = False,
) -> Report:
    """Find the idioms in these files and folders; `-` is standard input.

    By default the `settings` are those of the project that holds the paths. `format` overrides the
    format of every file, and `stdin_filename` gives standard input a name. With `baseline` off,
    the baseline's findings are reported too. With `cache` off, no results are read or kept.
    With `as_in_folder`, a named file is skipped if it would be in a folder.

    A file that cannot be read is among the report's `errors`, and the others are still checked.
    """
    names = [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    settings = settings or find_settings(names)
    known = None
    if baseline and (settings.baseline or settings.baseline_file.exists()):
        known = baselines.read_baseline(settings.baseline_file)
    selection, marker = files.Selection(settings, format), Marker(settings)
    report = Report(marker.signature, warnings=[*marker.warnings])
    chosen = []
    selected = {
        n: list(selection.named(n, stdin_filename, as_in_folder)) for n in dict.fromkeys(names)
    }
    for each in (each for found in selected.values() for each in found):
        if isinstance(each, File):
            chosen.append(each)
        else:
            (report.errors if each.code == files.UNREADABLE else report.skipped).append(each)
    with open_cache(marker.conditions, stored=cache) as results:
        outcomes = dict(_outcomes(chosen, settings, marker, results))
    for file in chosen:
        _add(report, file, outcomes[file])
    if not as_in_folder:
        report.errors += _unread_folders(selected, report)
    if known is None:
        return report
    return baselines.without_baseline(report, known, settings.baseline_file)


def _outcomes(
    chosen: Sequence[File], settings: CheckSettings, marker: Marker, cache: ResultCache
) -> Iterator[tuple[File, _Outcome | FileNotice]]:
    batch: list[_Pending] = []
    size = 0
    for file in chosen:
        read = _read(file, settings, cache)
        detects = settings.language is None
        if isinstance(read, _Pending) and detects and (fault := marker.language_fault(read.prose)):
            foreign = {"language_fault": fault.message}
            cache.put({read.key: foreign})
            read = foreign
        if not isinstance(read, _Pending):
            yield file, read
            continue
        batch.append(read)
        size += len(read.prose.source)
        if size > _BATCH_CHARACTERS:
            yield from _checked(batch, marker, cache)
            batch, size = [], 0
    if batch:
        yield from _checked(batch, marker, cache)


def _read(
    file: File, settings: CheckSettings, cache: ResultCache
) -> _Pending | _Outcome | FileNotice:
    limit, is_piped = settings.max_file_bytes, file.path == files.STANDARD_INPUT
    name = "standard input" if file.name == files.STANDARD_INPUT else file.name
    try:
        with nullcontext(sys.stdin.buffer) if is_piped else open(file.path, "rb") as stream:
            content = b"".join(_chunks(stream.read, limit))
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
    return _Pending(file, key, prose)


def _chunks(read: Callable[[int], bytes], limit: int) -> Iterator[bytes]:
    """Stops once past the limit, without setting that much memory aside for a short file."""
    while limit >= 0 and (chunk := read(_BATCH_CHARACTERS)):
        limit -= len(chunk)
        yield chunk


def _checked(
    batch: Sequence[_Pending], marker: Marker, cache: ResultCache
) -> list[tuple[File, _Outcome]]:
    """Passages are cached too, so that an edit to a long file costs only the edited ones."""
    keys = {p.text: cache.key(p.text) for each in batch for p in each.prose.passages}
    known = {text: cache.get(key) for text, key in keys.items()}
    marked = {
        text: [Span(**s) for s in spans] for text, spans in known.items() if spans is not None
    }
    if new := [text for text in keys if text not in marked]:
        marked |= zip(new, marker.mark(new), strict=True)
    outcomes = [_outcome(each.prose, placed_spans(each.prose, marked)) for each in batch]
    passages = {keys[text]: list(map(vars, marked[text])) for text in new}
    cache.put({**passages, **{e.key: outcome for e, outcome in zip(batch, outcomes, strict=True)}})
    return [(each.file, outcome) for each, outcome in zip(batch, outcomes, strict=True)]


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
