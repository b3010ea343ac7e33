"""`compositionality check`."""

import os
import stat
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from app.cli import options, prose_options
from app.cli.check_text import counted, text_report
from app.cli.terminal import note, show_json, write
from app.exports import harmless, records_csv
from compositionality import checking
from compositionality.checking import CheckSettings, Finding, Report, reports

CLEAN, FOUND, FAILED = 0, 1, 2
_PHRASE_LISTS = "A phrase of --accept is never reported, and one of --reject always is."
_ADVICE = {
    "--text": "To check a text, give it on standard input with - as the path, or use `annotate`.",
    "--allow": _PHRASE_LISTS,
    "--deny": _PHRASE_LISTS,
}


@click.command(cls=options.Advising, advice=_ADVICE)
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
@prose_options.kinds_option("By default, idiom and proverb.")
@options.terms_options("accept", "A phrase never to report.")
@options.terms_options("reject", "A phrase always to report, even in a literal use.")
@options.option(
    "--glossary", type=options.PATH, multiple=True, help="A file of your own phrases. Repeatable."
)
@options.dictionaries_option
@options.option("--index", type=options.PATH, help="Also find the idioms of this index's corpus.")
# It reads no variable, because COMPOSITIONALITY_EXCLUDE names phrases for `discover`.
@click.option(
    "--exclude", multiple=True, metavar="PATTERN", help="Paths, as in .gitignore. Repeatable."
)
@options.option(
    "--baseline",
    type=options.PATH,
    help="The findings to let stand. By default compositionality-baseline.json, if it exists.",
)
@click.option("--write-baseline", is_flag=True, help="Record today's findings in the baseline.")
@click.option("--no-baseline", is_flag=True, help="Report the baseline's findings too.")
@prose_options.language_option
@prose_options.file_options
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
    format: str | None,
    stdin_filename: str | None,
    no_cache: bool,
    as_in_folder: bool,
    **flags: Any,
) -> int:
    """Find the idioms in documents and translation files.

    A PATH is a file, a folder, or - for standard input. With none, the working folder is checked.
    The exit status is 0 with no findings, 1 with findings, and 2 for wrong usage, a file that
    could not be read, or a folder with nothing to read.

    \b
      compositionality check README.md docs/
      compositionality check locales/en.json --kinds idiom,phrasal_verb --output csv
      compositionality check --write-baseline
    """
    if not paths and not stdin_filename and stat.S_ISFIFO(os.fstat(0).st_mode):
        note("Checking the working folder. To check standard input, give - as the path.")
    paths = paths or ("-" if stdin_filename else ".",)
    named = [stdin_filename or "." if path == "-" else path for path in paths]
    found = checking.read_settings(config) if config else checking.find_settings(named)
    settings = _overridden(found, flags)
    checker = checking.Checker(settings, format=format, cache=not no_cache)
    baseline = not (write_baseline or no_baseline)
    report = checker.check(
        paths, stdin_filename=stdin_filename, baseline=baseline, as_in_folder=as_in_folder
    )
    for warning in report.warnings:
        note(f"Warning: {warning.message}")
    for error in report.errors:
        note(f"Error: {error.message}")
    if write_baseline:
        checker.write_baseline(report)
        recorded = len(report.findings)
        note(f"Recorded {counted(recorded, 'finding')} in {settings.baseline_file}.")
        report = replace(report, findings=[], in_baseline=recorded)
    _show(report, output)
    return FAILED if report.errors else FOUND if report.findings else CLEAN


def _overridden(settings: CheckSettings, flags: dict[str, Any]) -> CheckSettings:
    """A flag adds to the file's patterns, phrases and glossaries, and replaces the rest."""
    replaced = {
        name: flags[name]
        for name in ("kinds", "dictionaries", "language", "encoding", "max_file_bytes")
    }
    replaced |= {name: flags[name] and flags[name].absolute() for name in ("index", "baseline")}
    accept, reject = (options.terms(flags[n], flags[f"{n}_file"]) for n in ("accept", "reject"))
    return replace(
        settings,
        exclude=(*settings.exclude, *flags["exclude"]),
        accept=(*(each for each in settings.accept if each not in reject), *accept),
        reject=(*(each for each in settings.reject if each not in accept), *reject),
        glossary=(*settings.glossary, *(file.absolute() for file in flags["glossary"])),
        **{name: value for name, value in replaced.items() if value is not None},
    )


def _show(report: Report, output: str) -> None:
    if output == "json":
        show_json(reports.as_json(report))
    elif output == "sarif":
        show_json(reports.as_sarif(report))
    elif output == "csv":
        write(records_csv(Finding, report.findings))
    elif output == "github":
        write("".join(f"{harmless(line)}\n" for line in reports.as_github(report)).encode())
    else:
        write(text_report(report, snippets=output == "text", colour=_has_colour()).encode())


def _has_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    is_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal or bool(os.environ.get("FORCE_COLOR"))
