"""The findings that a project already had, and lets stand.

An entry names a file, a phrase and a hash of its line, but no line number, so it outlasts edits.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from compositionality import atomic
from compositionality.checking.findings import Finding, Report
from compositionality.errors import InputError
from compositionality.formats.decoding import decode

FORMAT, VERSION = "compositionality-baseline", 1

Baseline = dict[str, dict[str, list[str]]]
"""For each path from the baseline's folder and each phrase, a hash for each finding."""


def read_baseline(file: Path) -> Baseline:
    remedy = "Restore it, or delete it and run `compositionality check --write-baseline`."
    try:
        document = json.loads(decode(file.read_bytes(), name=str(file)).text)
    except OSError as error:
        raise InputError(
            f"Cannot read the baseline {file}: {error.strerror}. --write-baseline makes it."
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"The baseline {file} is not valid JSON: {error}. {remedy}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{file} is not a baseline. Name another file.")
    if document.get("version") != VERSION:
        raise InputError(
            f"The baseline {file} is of version {document.get('version')}, and this release reads "
            f"version {VERSION}. Upgrade compositionality."
        )
    files = document.get("files")
    if not isinstance(files, dict) or not all(map(_is_entry, files.values())):
        raise InputError(f"The baseline {file} is damaged. {remedy}")
    return files


def _is_entry(phrases: object) -> bool:
    return isinstance(phrases, dict) and all(
        isinstance(hashes, list) and all(isinstance(each, str) for each in hashes)
        for hashes in phrases.values()
    )


def write_baseline(file: Path, report: Report) -> None:
    """Record the report's findings. Files that exist but were not checked keep their entries."""
    checked = {_path(name, file) for name in report.checked}
    files = {
        path: phrases
        for path, phrases in (read_baseline(file) if file.exists() else {}).items()
        if path not in checked and os.path.exists(file.parent / path)
    }
    for finding in report.findings:
        phrases = files.setdefault(_path(finding.path, file), {})
        phrases.setdefault(finding.phrase, []).append(_hash(finding))
    document = {"format": FORMAT, "version": VERSION, "files": files}
    text = json.dumps(document, indent=2, sort_keys=True, ensure_ascii=False)
    try:
        with atomic.replacing(file) as partial:
            partial.write_text(text + "\n", "utf-8")
    except OSError as error:
        raise InputError(f"Cannot write the baseline {file}: {error.strerror}.") from None


def without_baseline(report: Report, baseline: Baseline, file: Path) -> Report:
    """The report with only the findings that the baseline, read from `file`, does not have."""
    exact = Counter(
        (path, phrase, each)
        for path, phrases in baseline.items()
        for phrase, hashes in phrases.items()
        for each in hashes
    )
    new = _unspent(exact, ((f, (_path(f.path, file), f.phrase, _hash(f))) for f in report.findings))
    # An entry whose line was edited or wrapped anew still stands for one use in its file.
    loose = Counter(key[:2] for key in exact.elements())
    new = _unspent(loose, ((f, (_path(f.path, file), f.phrase)) for f in new))
    return replace(report, findings=new, in_baseline=len(report.findings) - len(new))


def _unspent(
    allowed: Counter[Any], keyed: Iterable[tuple[Finding, tuple[str, ...]]]
) -> list[Finding]:
    """The findings for which no allowance is left. The others use theirs up."""
    left = []
    for finding, key in keyed:
        if allowed[key] > 0:
            allowed[key] -= 1
        else:
            left.append(finding)
    return left


def _path(name: str, baseline: Path) -> str:
    return Path(os.path.relpath(name, baseline.parent)).as_posix()


def _hash(finding: Finding) -> str:
    line = " ".join(finding.snippet.split())
    return hashlib.sha256(line.encode(errors="replace")).hexdigest()[:12]
