"""`compositionality info`."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

import click

from app.cli.options import index_option, output_option, switch
from app.cli.terminal import cell, section, show, show_csv, show_json, table
from app.exports import Cell
from app.starter import NO_CORPUS, WITHOUT_CORPUS, IndexChoice
from compositionality.errors import BadIndexError
from compositionality.results import Notice

if TYPE_CHECKING:
    from compositionality.store import IndexInfo

LISTED = 20
_COUNTS = ("documents", "tokens", "terms", "read", "empty", "duplicates", "skipped")
_LISTS = ("sources", "warnings", "skipped_files", "passed_over", "fallback_decodings")


@click.command()
@index_option
@output_option()
@switch("verify", "Check every byte of the index against its checksums.")
def info(index: IndexChoice, output: str, verify: bool) -> None:
    """Describe an index: what was read, what was left out and why, and its fingerprint.

    \b
      compositionality info --index my-index
      compositionality info --index my-index --verify --output json
    """
    if index == NO_CORPUS:
        if output == "table":
            show(WITHOUT_CORPUS.message)
        else:
            _show_record(WITHOUT_CORPUS, output)
        return
    from compositionality.resources import starter_index_dir
    from compositionality.store import read_info

    path = index or starter_index_dir()
    if index is None and not path.exists():
        raise BadIndexError(
            "No index is named, and the starter index is not built yet. "
            "Give --index DIR, or run: compositionality index starter"
        )
    show_info(read_info(path, verify=verify), output)


def show_info(info: "IndexInfo", output: str) -> None:
    if output == "table":
        show(_summary(info), _collections(info), *_reading(info))
    else:
        _show_record(info, output)


def _show_record(record: "IndexInfo | Notice", output: str) -> None:
    if output == "json":
        show_json(record)
    else:
        show_csv([("field", "value"), *_flat("", asdict(record))])


def show_addition(before: "IndexInfo", info: "IndexInfo") -> None:
    """The counts beside the index's totals, and how the new sources alone were read."""
    old = {(row.suffix, row.format): row for row in before.formats}
    formats = [
        replace(row, files=row.files - was.files, records=row.records - was.records)
        if (was := old.get((row.suffix, row.format)))
        else row
        for row in info.formats
    ]
    lists = {name: getattr(info, name)[len(getattr(before, name)) :] for name in _LISTS}
    added = replace(info, formats=[row for row in formats if row.files], **lists)
    totals = {name: getattr(info, name) for name in _COUNTS}
    counts = ((name, total - getattr(before, name), total) for name, total in totals.items())
    facts = [
        ("added from", _sources(added) or None),
        ("total size", _size(info)),
        ("fingerprint", info.fingerprint),
    ]
    show(table(("", "added", "total"), counts), table((), facts), *_reading(added))


def _reading(info: "IndexInfo") -> list[str]:
    formats = ((row.suffix or "none", row.format, row.files, row.records) for row in info.formats)
    return [
        table(("suffix", "read as", "files", "records"), formats),
        _files("Warnings", [[f.name, f.reason] for f in info.warnings]),
        _files("Skipped as damaged", [[f.name, f.reason] for f in info.skipped_files]),
        _files("Passed over", [[f.name, f.reason] for f in info.passed_over]),
        _files("Not UTF-8, read as Windows-1252", [[name] for name in info.fallback_decodings]),
    ]


def _sources(info: "IndexInfo") -> str:
    more = len(info.sources) - LISTED
    return ", ".join(info.sources[:LISTED]) + (f" and {more:,} more" if more > 0 else "")


def _size(info: "IndexInfo") -> str:
    return f"{info.bytes / 1e6:,.1f} MB" if info.bytes >= 1e6 else f"{info.bytes / 1e3:.0f} kB"


def _summary(info: "IndexInfo") -> str:
    rows = [
        *((name, cell(getattr(info, name))) for name in _COUNTS),
        ("sources", _sources(info)),
        ("window", str(info.window)),
        ("triples", info.triples),
        ("size", _size(info)),
        ("created", info.created),
        ("format", str(info.format)),
        ("fingerprint", info.fingerprint),
    ]
    return table((), rows)


def _collections(info: "IndexInfo") -> str:
    if not info.known_totals:
        return table(("collection", "documents"), info.collections.items())
    rows = []
    for name in info.collections | info.known_totals:
        found, known = info.collections.get(name, 0), info.known_totals.get(name)
        rows.append((name, found, known, None if known is None else f"{found - known:+,}"))
    text = table(("collection", "documents", "known total", "difference"), rows)
    if info.empty or info.duplicates:
        text += "\nThe known totals count empty and duplicate records, which are left out here."
    if "CR" not in info.collections and not info.options.get("exclude_cr"):
        text += (
            "\nThere is no Congressional Record (CR). Recent copies of TREC's disks may lack it; "
            "Lioma and Hansen's corpus had it."
        )
    return text


def _files(title: str, rows: list[list[str]]) -> str:
    text = table((), rows[:LISTED])
    if len(rows) > LISTED:
        text += f"\n... and {len(rows) - LISTED:,} more, which `info --output json` lists"
    return section(title, text)


def _flat(name: str, value: Cell | list[object] | dict[str, object]) -> Iterator[tuple[str, Cell]]:
    """Nested values under dotted names, such as `collections.FT`."""
    if isinstance(value, list | dict):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flat(f"{name}.{key}".removeprefix("."), inner)  # type: ignore[arg-type]
    else:
        yield name, value
