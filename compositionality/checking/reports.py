"""A report in the forms that other programs read: JSON, SARIF and GitHub's annotations."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from compositionality import __version__
from compositionality.checking.findings import REJECT, FileNotice, Finding, Place, Report
from compositionality.checking.settings import repository
from compositionality.results import Notice

_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RULES = {
    "idiom": "An idiom, whose meaning a reader or a translator may not know.",
    "proverb": "A proverb, which may have no match in another language.",
    "phrasal_verb": "A verb and a particle that mean something of their own together.",
    "compound": "A compound that does not mean what its words mean.",
    "term": "A term that is not used in its literal sense.",
    REJECT: "A phrase that the project's settings reject.",
}
_HELP = (
    "Say it plainly; `compositionality check --fix` does so where the rewording is sure. To keep "
    "the words, add the phrase to `accept` in the settings, or put the comment "
    "`compositionality: ignore` on the line."
)
_PROPERTIES = (
    *("key", "phrase", "meaning", "plain", "literalness", "source"),
    *("severity", "other_meanings", "translations"),
)
_SARIF_LEVELS = {"error": "error", "warning": "warning", "suggestion": "note"}
_GITHUB_LEVELS = _SARIF_LEVELS | {"suggestion": "notice"}
_SHOWN_BY_GITHUB = 10
_MOST_ROWS = 500
"""A step's summary may have 1 MiB."""
_LONGEST_CELL = 500
# To SARIF, square brackets make a link and braces a placeholder.
_SARIF_ESCAPES = str.maketrans({"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})


def as_json(report: Report) -> dict[str, Any]:
    """What `check --output json` prints."""
    return {
        "signature": report.signature,
        "findings": report.findings,
        "summary": {
            "files": len(report.checked),
            "findings": len(report.findings),
            "severities": report.severities(),
            "fixed": report.fixed,
            "silenced": report.silenced,
            "in_baseline": report.in_baseline,
            "phrases": [{"phrase": phrase, "count": count} for phrase, count in report.phrases()],
        },
        "errors": report.errors,
        "warnings": report.warnings,
        "skipped": report.skipped,
    }


def as_sarif(report: Report) -> dict[str, Any]:
    """A log in SARIF 2.1.0, with a rule for each kind of phrase."""
    rules = [
        {
            "id": rule,
            "shortDescription": {"text": text},
            "fullDescription": {"text": f"{text} Each use is reported with its meaning, if known."},
            "help": {"text": _HELP.replace("`", ""), "markdown": _HELP},
        }
        for rule, text in _RULES.items()
    ]
    notices = [
        *(_notification(notice, "error") for notice in report.errors),
        *(_notification(notice, "warning") for notice in report.warnings),
    ]
    invocation = {"executionSuccessful": not report.errors, "toolExecutionNotifications": notices}
    run = {
        "tool": {"driver": {"name": "compositionality", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": list(map(_result, report.findings)),
        "properties": {"signature": report.signature},
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def rule_of(finding: Finding) -> str:
    return REJECT if finding.source == REJECT else finding.kind


def _region(place: Place | Finding) -> dict[str, int]:
    return {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }


def _result(finding: Finding) -> dict[str, Any]:
    result: dict[str, Any] = {
        "ruleId": rule_of(finding),
        "ruleIndex": list(_RULES).index(rule_of(finding)),
        "level": _SARIF_LEVELS[finding.severity],
        "message": {"text": finding.message.translate(_SARIF_ESCAPES)},
        "locations": [_location(finding.path, region=_region(finding))],
        "properties": {name: getattr(finding, name) for name in _PROPERTIES},
    }
    if edit := finding.replacement:
        replacement = {"deletedRegion": _region(edit), "insertedContent": {"text": edit.text}}
        change = {"artifactLocation": _artifact(finding.path), "replacements": [replacement]}
        said = f'Reword as "{finding.rewording}".'.translate(_SARIF_ESCAPES)
        result["fixes"] = [{"description": {"text": said}, "artifactChanges": [change]}]
    return result


def _notification(notice: Notice | FileNotice, level: str) -> dict[str, Any]:
    return {
        "level": level,
        "message": {"text": notice.message.translate(_SARIF_ESCAPES)},
        "locations": [_location(notice.path)] if isinstance(notice, FileNotice) else [],
    }


def _location(name: str, **details: object) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": _artifact(name), **details}}


def _artifact(name: str) -> dict[str, str]:
    path = Path(_from_top(name))
    return {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix())}


def _from_top(name: str) -> str:
    """GitHub knows a file by its path in the repository, whatever the working folder."""
    path = Path(os.path.abspath(name))
    tops = filter(None, map(repository, (Path.cwd(), path.parent)))
    top = next((top for top in tops if path.is_relative_to(top)), None)
    return path.relative_to(top).as_posix() if top and name != "-" else name


def as_github(report: Report) -> Iterator[str]:
    """The workflow commands with which GitHub Actions shows each finding in a pull request."""
    for each in report.findings:
        path = _from_top(each.path)
        place = {"file": path, "line": each.line, "endLine": each.end_line}
        # GitHub takes columns only within one line.
        if each.line == each.end_line:
            place |= {"col": each.column, "endColumn": each.end_column}
        title = f"{rule_of(each)}: {each.phrase}"
        said = f"{path}:{each.line}:{each.column}: {each.message}"
        yield _command(_GITHUB_LEVELS[each.severity], {**place, "title": title}, said)
    for error in report.errors:
        yield _command("error", {"file": _from_top(error.path)}, error.message)
    if max(report.severities().values()) > _SHOWN_BY_GITHUB:
        yield f"GitHub annotates only {_SHOWN_BY_GITHUB} findings of each severity. All are above."
    yield outcome(report)


def as_github_summary(report: Report) -> str:
    """Markdown for the page of a job, which has room for more than its annotations."""
    lines = ["### compositionality", "", outcome(report), ""]
    if report.findings:
        lines += ["| Severity | Place | Finding |", "|---|---|---|"]
    gravest = sorted(report.findings, key=lambda each: [*_SARIF_LEVELS].index(each.severity))
    for each in gravest[:_MOST_ROWS]:
        cells = each.severity, f"{_from_top(each.path)}:{each.line}", each.message
        lines.append(f"| {' | '.join(as_markdown(cell[:_LONGEST_CELL]) for cell in cells)} |")
    if len(gravest) > _MOST_ROWS:
        lines += ["", f"The step's log has {len(gravest) - _MOST_ROWS:,} more."]
    return "\n".join([*lines, ""])


def as_markdown(text: str) -> str:
    r"""Text that stays text, on one line.

    >>> print(as_markdown("a|b <i>\n[c]"))
    a\|b \<i\> \[c\]
    """
    return re.sub(r"[\\`*_\[\]<>|&~#$!@]", r"\\\g<0>", " ".join(text.split()))


def outcome(report: Report) -> str:
    """The totals in a sentence."""
    files = counted(len(report.checked), "file")
    if not report.findings:
        return f"No findings in {files}."
    with_findings = len({finding.path for finding in report.findings})
    parts = ", ".join(counted(n, severity) for severity, n in report.severities().items() if n)
    return f"{counted(len(report.findings), 'finding')} in {with_findings:,} of {files}: {parts}."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _command(name: str, properties: dict[str, object], message: str) -> str:
    r"""
    >>> _command("error", {"file": "a,b.md"}, "100%\n::")
    '::error file=a%2Cb.md::100%25%0A::'
    """
    listed = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items())
    return f"::{name} {listed}::{_escaped(message)}"


def _escaped(text: str, more: str = "") -> str:
    return re.sub(f"[%\r\n{more}]", lambda sign: f"%{ord(sign[0]):02X}", text)
