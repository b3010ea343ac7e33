"""`compositionality check`."""

import os
import stat
import sys
from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from app.cli import options
from app.cli.check_text import text_report
from app.cli.terminal import note, one_line, show_json, write
from app.exports import columns_csv, harmless
from app.starter import NO_CORPUS
from compositionality.checking import Checker, Finding, Place, Report, read_settings, reports
from compositionality.checking.reports import counted
from compositionality.formats.prose import FORMATS, Extraction
from compositionality.options import AnnotateOptions, declared
from compositionality.text.language import language_codes

CLEAN, FOUND, FAILED = 0, 1, 2
_PHRASE_LISTS = "A phrase of --accept is never reported, and one of --reject always is."
_ADVICE = {
    "--text": "To check a text, give it on standard input with - as the path, or use `annotate`.",
    "--allow": _PHRASE_LISTS,
    "--deny": _PHRASE_LISTS,
}
_EPILOG = (
    "What is found depends on the repository alone. The variables that other commands read, such "
    "as COMPOSITIONALITY_INDEX, have no effect here."
)


@click.command(cls=options.Advising, advice=_ADVICE, epilog=_EPILOG)
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]...")
@options.option(
    "--output",
    "-o",
    type=click.Choice(["text", "table", "json", "csv", "sarif", "github"]),
    default="text",
    help="The form of the results. `table` has a line for each finding, and `github` annotates "
    "a pull request.",
)
@options.option(
    "--config",
    type=options.PATH,
    help="The settings. By default the nearest compositionality.toml, or pyproject.toml with "
    "[tool.compositionality].",
)
# These read no variables. Other commands' would make one machine's findings differ from another's.
@click.option(
    "--kinds",
    type=options.TEXT,
    multiple=True,
    metavar="KIND,...",
    callback=options.split_names,
    help=f"{declared(AnnotateOptions)['kinds'].help} By default, idioms, proverbs, and opaque "
    "phrasal verbs as suggestions.",
)
@click.option(
    "--dictionaries",
    type=options.TEXT,
    multiple=True,
    metavar="NAME,...",
    help="The dictionaries: `wordnet`, `idioms`, an added one, a glossary's file, or `none`. By "
    "default, the first two.",
)
@click.option("--index", type=options.INDEX, help="Also find the idioms of this index's corpus.")
@click.option(
    "--language",
    type=click.Choice(language_codes()),
    help="The language of the files. By default, it is detected for each.",
)
@click.option("--encoding", help="The encoding of the files. By default, told by content.")
@click.option(
    "--format",
    type=click.Choice(list(FORMATS)),
    metavar="NAME",
    help=f"One of {', '.join(FORMATS)}. By default, told by a file's name or its opening.",
)
@click.option(
    "--exclude", multiple=True, metavar="PATTERN", help="Paths, as in .gitignore. Repeatable."
)
@options.terms_options("accept", "A phrase never to report.")
@options.terms_options("reject", "A phrase always to report, even in a literal use.")
@options.option(
    "--glossary", type=options.PATH, multiple=True, help="A file of your own phrases. Repeatable."
)
@options.option(
    "--baseline",
    type=options.PATH,
    help="The findings to let stand. By default compositionality-baseline.json, if it exists.",
)
@click.option("--write-baseline", is_flag=True, help="Record today's findings in the baseline.")
@click.option("--no-baseline", is_flag=True, help="Report the baseline's findings too.")
@click.option("--fix", is_flag=True, help="Reword the errors and warnings, where that is sure.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and change nothing.")
@click.option("--fix-suggestions", is_flag=True, help="With --fix or --diff, suggestions too.")
@click.option("--show-prose", is_flag=True, help="Print the prose that is read, and check nothing.")
@click.option(
    "--as-in-folder",
    is_flag=True,
    help="Skip a named file that would be skipped in a folder, as a hook needs.",
)
@click.option("--stdin-filename", metavar="PATH", help="The name to give standard input.")
@options.option(
    "--max-file-bytes", type=click.IntRange(min=1), help="The largest file. By default, 20 MiB."
)
# COMPOSITIONALITY_CACHE names the cache's folder.
@click.option("--no-cache", is_flag=True, help="Neither read nor keep earlier results.")
def check(
    paths: tuple[str, ...],
    output: str,
    config: Path | None,
    write_baseline: bool,
    no_baseline: bool,
    fix: bool,
    diff: bool,
    fix_suggestions: bool,
    show_prose: bool,
    format: str | None,
    stdin_filename: str | None,
    no_cache: bool,
    as_in_folder: bool,
    **flags: Any,
) -> int:
    """Find the idioms in documents and translation files.

    A PATH is a file, a folder, or - for standard input. With none, the working folder is checked.
    The exit status is 1 if a finding is an error, and 2 for wrong usage, a file that could not be
    read, or a folder with nothing to read. Warnings and suggestions leave it 0.

    \b
      compositionality check README.md docs/
      compositionality check locales/en.json --kinds idiom,phrasal_verb --output csv
      compositionality check docs/ --diff
      compositionality check --write-baseline
    """
    if write_baseline + fix + diff + show_prose > 1:
        raise click.UsageError("Give only one of --fix, --diff, --write-baseline and --show-prose.")
    if fix_suggestions and not (fix or diff):
        raise click.UsageError("--fix-suggestions goes with --fix or --diff.")
    if stdin_filename and paths and "-" not in paths:
        note("Standard input is not read. For --stdin-filename to count, give - as a path.")
    if not paths and not stdin_filename and stat.S_ISFIFO(os.fstat(0).st_mode):
        note("Checking the working folder. To check standard input, give - as the path.")
    paths = paths or ("-" if stdin_filename else ".",)
    settings = read_settings(config) if config else None
    checker = Checker(settings, format=format, cache=not no_cache, **_overrides(flags))
    how: dict[str, Any] = {"as_in_folder": as_in_folder, "stdin_filename": stdin_filename}
    if show_prose:
        read, report = checker.prose(paths, **how)
        _show_prose(read, report, output)
    elif write_baseline:
        report = checker.write_baseline(paths, **how)
        files = ", ".join(report.baselines) or "no baseline"
        note(f"Recorded {counted(report.in_baseline, 'finding')} in {files}.")
    elif fix:
        report = checker.fix(
            paths, suggestions=fix_suggestions, as_in_folder=as_in_folder, baseline=not no_baseline
        )
    else:
        report = checker.check(paths, baseline=not no_baseline, **how)
    if diff:
        _show_diff(checker, report, fix_suggestions)
    for warning in report.warnings:
        note(f"Warning: {warning.message}")
    for error in report.errors:
        note(f"Error: {error.message}")
    if not (diff or show_prose):
        _show(report, output)
    return FAILED if report.errors else FOUND if report.severities()["error"] else CLEAN


def _overrides(flags: dict[str, Any]) -> dict[str, Any]:
    """The settings that were given as flags, with their paths from the working folder."""
    for name in ("accept", "reject"):
        flags[name] = options.terms(flags[name], flags.pop(f"{name}_file"))
    names = filter(None, map(str.strip, ",".join(flags["dictionaries"]).split(",")))
    flags["dictionaries"] = [os.path.abspath(n) if os.path.isfile(n) else n for n in names]
    flags["glossary"] = [file.absolute() for file in flags["glossary"]]
    given = {name: value for name, value in flags.items() if value}
    for name in given.keys() & {"index", "baseline"}:
        given[name] = None if given[name] == NO_CORPUS else given[name].absolute()
    return given


def _show(report: Report, output: str) -> None:
    if output == "json":
        show_json(reports.as_json(report))
    elif output == "sarif":
        show_json(reports.as_sarif(report))
    elif output == "csv":
        write(columns_csv([each.name for each in fields(Finding)], map(_row, report.findings)))
    elif output == "github":
        write("".join(f"{harmless(line)}\n" for line in reports.as_github(report)).encode())
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(summary, "a", encoding="utf-8") as file:
                file.write(harmless(reports.as_github_summary(report)))
    else:
        write(text_report(report, snippets=output == "text", colour=_has_colour()).encode())


def _row(finding: Finding) -> dict[str, Any]:
    def place(at: Place) -> str:
        return f"{at.line}:{at.column}-{at.end_line}:{at.end_column}"

    edit = finding.replacement
    return vars(finding) | {
        "parts": list(map(place, finding.parts)),
        "replacement": edit and f"{place(edit)} {edit.text}",
        "translations": [f"{language}: {text}" for language, text in finding.translations.items()],
    }


def _show_diff(checker: Checker, report: Report, suggestions: bool) -> None:
    fixes = checker.fixes(report, suggestions=suggestions)
    for fix in fixes:
        patch = fix.diff()
        # A patch must have the file's very bytes, which a terminal must not obey.
        write(harmless(patch.decode(errors="replace")).encode() if sys.stdout.isatty() else patch)
    edits = sum(fix.edits for fix in fixes)
    note(f"{reports.outcome(report)} --fix would reword {edits:,}.")


def _show_prose(read: Mapping[str, Extraction], report: Report, output: str) -> None:
    rows = list(_passages(read))
    if output == "json":
        notices = {name: getattr(report, name) for name in ("errors", "warnings", "skipped")}
        show_json({"passages": rows, **notices})
    elif output == "csv":
        write(columns_csv(["path", "format", "line", "column", "key", "text"], rows))
    else:
        lines = (
            "{path}:{line}:{column}: {text}".format(**row) + f" [{row['key']}]" * bool(row["key"])
            for row in rows
        )
        write("".join(f"{one_line(line)}\n" for line in lines).encode())
        note(f"Read {counted(len(rows), 'passage')} of {counted(len(read), 'file')}.")


def _passages(read: Mapping[str, Extraction]) -> Iterator[dict[str, Any]]:
    for path, prose in read.items():
        for passage in prose.passages:
            line, column = prose.place(passage.span()[0])
            place = {"path": path, "format": prose.format, "line": line, "column": column}
            yield place | {"key": passage.key(), "text": " ".join(passage.text.split())}


def _has_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    is_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal or bool(os.environ.get("FORCE_COLOR"))
