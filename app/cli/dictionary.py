"""`compositionality dictionary`."""

from dataclasses import asdict, fields
from pathlib import Path

import click

from app.cli import options
from app.cli.terminal import note, show, show_csv, show_json, table, write
from app.exports import Cell, records_csv
from compositionality.dictionaries import added, open_dictionaries, shipped, wordnet
from compositionality.dictionaries.glossary_reading import list_cell, read_glossary
from compositionality.dictionaries.listing import (
    DictionaryInfo,
    ExportedEntry,
    exported,
    info_of,
    list_dictionaries,
)
from compositionality.dictionaries.selection import NONE, WIKTIONARY
from compositionality.resources import catalogue
from compositionality.results import Notice
from compositionality.text.language import open_language


@click.group()
def dictionary() -> None:
    """List, add, remove and export dictionaries.

    Whatever is added is used by default, beside WordNet and our own idioms. The variable
    COMPOSITIONALITY_DICTIONARY_FOLDER moves the folder in which it is kept.

    \b
      compositionality dictionary add wiktionary
      compositionality dictionary add glossary.csv --name team
      compositionality dictionary export idioms --output csv > idioms.csv
    """


@dictionary.command("list")
@options.output_option()
def list_(output: str) -> None:
    """List the dictionaries, the most trusted first."""
    found = list_dictionaries()
    if output == "json":
        show_json({"folder": str(added.folder()), "dictionaries": found})
    elif output == "csv":
        write(records_csv(DictionaryInfo, found))
    else:
        show(_table(found), f"folder  {added.folder()}")


@dictionary.command()
@click.argument("source", metavar="wiktionary|FILE")
@click.option("--file", type=options.PATH, help="For Wiktionary: a local copy of the download.")
@options.option(
    "--wiktionary-url", default=catalogue.WIKTIONARY.url, help="Where Wiktionary is downloaded."
)
@click.option("--name", type=options.TEXT, help="A glossary's name. Default: that of its file.")
@click.option(
    "--replace", is_flag=True, help="Replace a glossary from another file, sheet or column."
)
@options.table_options
@options.option("--meaning-column", type=options.TEXT, help="The meanings' column.")
@options.option("--plain-column", type=options.TEXT, help="The plain rewordings' column.")
@options.output_option()
def add(
    source: str,
    file: Path | None,
    wiktionary_url: str,
    name: str | None,
    replace: bool,
    output: str,
    **layout: str | None,
) -> None:
    """Add Wiktionary, or a glossary; FILE may be - for standard input.

    A glossary is a list of phrases, or a table or JSON with `phrase` and any of `meanings`,
    `plain`, `kind` and `variants`. Adding the same sheet and columns again updates it.

    \b
      compositionality dictionary add wiktionary
      compositionality dictionary add wiktionary --file raw-wiktextract-data.jsonl.gz
      compositionality dictionary add glossary.xlsx --name team
    """
    from compositionality.dictionaries import adding, wiktextract

    path, warnings = Path(source), list[Notice]()
    if file and source != WIKTIONARY:
        raise click.UsageError("--file goes with `add wiktionary`. For a glossary: `add FILE`.")
    if source == WIKTIONARY or wiktextract.is_dump(path):
        if name not in (None, WIKTIONARY):
            raise click.UsageError("Wiktionary is always named `wiktionary`. Leave out --name.")
        new = adding.add_wiktionary(file if source == WIKTIONARY else path, url=wiktionary_url)
    else:
        name = adding.name_for(path) if name is None else name
        read = read_glossary(options.read_bytes(path), options.name_of(path), source=name, **layout)
        origin = options.name_of(path) if source == "-" else adding.origin_of(path)
        new = adding.store_glossary(name, read, origin, layout, replace=replace)
        warnings = read.warnings
    for warning in warnings:
        note(warning.message)
    info = info_of(new.name)
    if output == "json":
        show_json({**asdict(info), "warnings": warnings})
    elif output == "csv":
        write(records_csv(DictionaryInfo, [info]))
    else:
        show(_table([info]))


@dictionary.command()
@click.argument("name", type=options.TEXT)
@options.output_option()
def remove(name: str, output: str) -> None:
    """Remove an added dictionary. The file that it came from stays."""
    if name in (shipped.NAME, wordnet.NAME):
        raise click.UsageError(f"{name} is always there. To leave it out, use --dictionaries.")
    added.remove(name)
    if output == "json":
        show_json({"removed": name})
    elif output == "csv":
        show_csv([["removed"], [name]])
    else:
        show(f"Removed {name}.")


@dictionary.command()
@click.argument("name")
@options.output_option()
def export(name: str, output: str) -> None:
    """Write a dictionary's entries. `dictionary add` reads the result again.

    JSON and CSV hold all that an entry says, and the table only its main fields.
    """
    if name == NONE:
        raise click.UsageError("Name a dictionary. `compositionality dictionary list` shows them.")
    (chosen,) = open_dictionaries([name], open_language())
    entries, credit = map(exported, chosen.entries()), info_of(chosen.name).credit
    if output == "json":
        about = {"name": chosen.name, "version": chosen.version, "credit": credit}
        show_json({**about, "entries": list(entries)})
        return
    if credit:
        note(f"Credit: {credit}.")
    names = [field.name for field in fields(ExportedEntry)]
    if output == "table":
        names = ["phrase", "kind", "plain", "meanings"]
    rows = ([_cell(entry, name) for name in names] for entry in entries)
    if output == "csv":
        show_csv([names, *rows])
    else:
        show(table(names, rows))


def _cell(entry: ExportedEntry, field: str) -> Cell:
    value: Cell | list[object] = getattr(entry, field)
    return list_cell(field, list(map(str, value))) or None if isinstance(value, list) else value


def _table(found: list[DictionaryInfo]) -> str:
    rows = (
        (
            it.name,
            it.version,
            it.entries,
            it.error or "; ".join(filter(None, (it.origin, it.credit))),
        )
        for it in found
    )
    return table(("name", "version", "entries", "source"), rows)
