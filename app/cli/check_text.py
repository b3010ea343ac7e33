"""The report of `check` for a person to read."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

import click

from app.cli.terminal import one_line, width
from compositionality.checking import Finding, Report
from compositionality.checking.reports import counted, outcome

_LONGEST_KEY = 60
_LONGEST_TRANSLATION = 200
_MOST_PHRASES = 20
_MOST_SUFFIXES = 5
_BEFORE, _AFTER = 50, 40
"""The characters of the line that are shown on each side of a finding."""
_SKIPPED = {
    "excluded": "excluded",
    "ignored": "in .gitignore",
    "generated": "of tools",
    "unknown_format": "of no known format",
    "link": "linked or special",
    "settings": "holding settings",
    "no_document": "of code or data",
    "other_language": "in another language",
}
_COLOURS = {"error": "red", "warning": "yellow", "suggestion": "blue"}


def text_report(report: Report, *, snippets: bool, colour: bool) -> str:
    """Each finding, with its line if `snippets`, and then the summary."""
    lines = []
    for finding in report.findings:
        lines.append(_headline(finding))
        if snippets:
            lines += [*_snippet(finding), *_translations(finding), ""]
    if report.findings and not snippets:
        lines.append("")
    text = "\n".join([*lines, *_summary(report), ""])
    # Every text from a file has had its control characters spelled out, so the codes are ours.
    return text if colour else click.unstyle(text)


def _headline(finding: Finding) -> str:
    place = click.style(f"{one_line(finding.path)}:{finding.line}:{finding.column}:", bold=True)
    key = finding.key or ""
    key = key if len(key) <= _LONGEST_KEY else key[: _LONGEST_KEY - 1] + "…"
    tag = click.style(f" [{one_line(key)}]", fg="cyan") if key else ""
    severity = click.style(f"{finding.severity}:", fg=_COLOURS[finding.severity])
    return f"{place} {severity} {one_line(finding.message)}{tag}"


def _snippet(finding: Finding) -> Iterator[str]:
    line, start = finding.snippet, finding.column - finding.snippet_column
    on_one_line = finding.line == finding.end_line
    end = finding.end_column - finding.snippet_column if on_one_line else len(line.rstrip())
    before, own, after = line[:start].lstrip(), one_line(line[start:end]), line[end:].rstrip()
    before = one_line(before if len(before) <= _BEFORE else "…" + before[-_BEFORE:])
    after = one_line(after if len(after) <= _AFTER else after[:_AFTER] + "…")
    number = f"{finding.line:>5}"
    gutter, blank = (click.style(f"{each} |", dim=True) for each in (number, " " * len(number)))
    yield f"{gutter} {before}{click.style(own, fg='yellow', bold=True)}{after}"
    yield f"{blank} {' ' * width(before)}{click.style('^' * width(own), fg='yellow')}"


def _translations(finding: Finding) -> Iterator[str]:
    for language, text in finding.translations.items():
        shown = text if len(text) <= _LONGEST_TRANSLATION else text[:_LONGEST_TRANSLATION] + "…"
        yield f"{click.style(f'{one_line(language):>5} |', dim=True)} {one_line(shown)}"


def _summary(report: Report) -> Iterator[str]:
    phrases = report.phrases()
    if phrases:
        digits = len(f"{max(count for _, count in phrases):,}")
        for phrase, count in phrases[:_MOST_PHRASES]:
            yield f"  {count:>{digits},}  {one_line(phrase)}"
        if len(phrases) > _MOST_PHRASES:
            yield f"  and {counted(len(phrases) - _MOST_PHRASES, 'more phrase')}"
        yield ""
    done = "read or fixed" if any(each.code == "not_fixed" for each in report.errors) else "read"
    besides = {
        f"{report.fixed:,} reworded.": report.fixed,
        f"{report.silenced:,} silenced by comments.": report.silenced,
        f"{report.in_baseline:,} in the baseline.": report.in_baseline,
        f"{counted(len(report.errors), 'path')} could not be {done}.": report.errors,
    }
    yield " ".join(
        [click.style(outcome(report), bold=True), *(s for s, holds in besides.items() if holds)]
    )
    if report.skipped:
        yield f"Skipped: {', '.join(_reasons(report))}. --output json lists them."


def _reasons(report: Report) -> Iterator[str]:
    for code, count in Counter(each.code for each in report.skipped).most_common():
        detail = ""
        if code == "unknown_format":
            paths = (PurePath(each.path) for each in report.skipped if each.code == code)
            ends = Counter(path.suffix or path.name for path in paths).most_common()
            named = " ".join(end for end, _ in ends[:_MOST_SUFFIXES])
            detail = f" ({one_line(named)}{' …' * (len(ends) > _MOST_SUFFIXES)})"
        yield f"{count:,} {_SKIPPED[code]}{detail}"
