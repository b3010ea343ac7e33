"""A report in the forms that other programs read: JSON, SARIF and GitHub's annotations."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from compositionality import __version__
from compositionality.checking.findings import REJECT, FileNotice, Finding, Report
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
_PROPERTIES = ("key", "phrase", "meaning", "plain", "literalness", "source")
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
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in _RULES.items()]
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


def _rule(finding: Finding) -> str:
    return REJECT if finding.source == REJECT else finding.kind


def _result(finding: Finding) -> dict[str, Any]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    return {
        "ruleId": _rule(finding),
        "ruleIndex": list(_RULES).index(_rule(finding)),
        "level": "warning",
        "message": {"text": finding.message.translate(_SARIF_ESCAPES)},
        "locations": [_location(finding.path, region=region)],
        "properties": {name: getattr(finding, name) for name in _PROPERTIES},
    }


def _notification(notice: Notice | FileNotice, level: str) -> dict[str, Any]:
    return {
        "level": level,
        "message": {"text": notice.message.translate(_SARIF_ESCAPES)},
        "locations": [_location(notice.path)] if isinstance(notice, FileNotice) else [],
    }


def _location(name: str, **details: object) -> dict[str, Any]:
    path = Path(name)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **details}}


def as_github(report: Report) -> Iterator[str]:
    """The workflow commands with which GitHub Actions shows each finding in a pull request."""
    for each in report.findings:
        place = {"file": each.path, "line": each.line, "endLine": each.end_line}
        # GitHub takes columns only within one line.
        if each.line == each.end_line:
            place |= {"col": each.column, "endColumn": each.end_column}
        title = f"{_rule(each)}: {each.phrase}"
        said = f"{each.path}:{each.line}:{each.column}: {each.message}"
        yield _command("warning", {**place, "title": title}, said)
    for error in report.errors:
        yield _command("error", {"file": error.path}, error.message)


def _command(name: str, properties: dict[str, object], message: str) -> str:
    r"""
    >>> _command("error", {"file": "a,b.md"}, "100%\n::")
    '::error file=a%2Cb.md::100%25%0A::'
    """
    listed = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items())
    return f"::{name} {listed}::{_escaped(message)}"


def _escaped(text: str, more: str = "") -> str:
    return re.sub(f"[%\r\n{more}]", lambda sign: f"%{ord(sign[0]):02X}", text)
