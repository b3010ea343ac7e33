"""`compositionality annotate`."""

import os
import sys
from collections.abc import Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import click

from app.cli import options
from app.cli.terminal import meanings, note, one_line, show, show_json, table, write
from app.exports import Cell, harmless, spans_csv
from app.starter import IndexChoice, index_if_any
from compositionality.annotation import Annotator, PlacedSpan, annotate_file
from compositionality.errors import InputError
from compositionality.formats.prose import (
    FORMATS,
    Extraction,
    NoDocumentError,
    conllu,
    extract,
    format_of,
)
from compositionality.options import AnnotateOptions
from compositionality.results import Span

_TAGGED = ("conllu", "bio")
_ATTRIBUTE = "Idiom"
_ADVICE = dict.fromkeys(
    ("--accept", "--reject"), "A phrase of --allow is always marked, and one of --deny never is."
)
_FOR_A_TEXT = 'To annotate a text itself, put it in quotes after --text: --text "…"'


@click.command(cls=options.Advising, advice=_ADVICE)
@click.argument("files", nargs=-1, type=options.PATH, metavar="[FILE]")
@click.option("--text", type=options.TEXT, help="The text itself, in place of FILE.")
@options.option(
    "--index",
    type=options.INDEX,
    help="An index, which adds its corpus's own idioms and each phrase's score. By default "
    "`none`, but --threshold takes the starter index.",
)
@options.output_option(*_TAGGED)
@options.flags(AnnotateOptions)
# It reads no variable, because COMPOSITIONALITY_FORMAT names a corpus's format for `index`.
@click.option(
    "--format",
    type=click.Choice(list(FORMATS)),
    metavar="NAME",
    help=f"One of {', '.join(FORMATS)}. By default, told by a file's name or its opening.",
)
@options.option("--encoding", help="The encoding of the file. By default, told by its content.")
def annotate(
    files: Sequence[Path],
    text: str | None,
    index: IndexChoice,
    output: str,
    format: str | None,
    encoding: str | None,
    **choices: Any,
) -> None:
    """Mark the idioms of a text; FILE may be - for standard input.

    Only a file's prose is read, and not its code, keys or placeholders. A score describes the
    phrase in general, and literalness that one use. Offsets count code points. A CoNLL-U file is
    written back with BIO tags.

    \b
      compositionality annotate chapter.md
      compositionality annotate --text "cut through the red tape" --output json
      compositionality annotate messages.xml --deny-file approved.txt --kinds idiom,proverb
      compositionality annotate treebank.conllu > tagged.conllu
    """
    file = _one_file(files)
    if (file is None) == (text is None):
        raise click.UsageError("Give either FILE or --text.")
    asked = AnnotateOptions(**choices)
    prose = _read(file, format, encoding) if file else extract(text or "", format=format or "text")
    output = _settled(output, prose)
    path = None if index is None and asked.threshold is None else index_if_any(index)
    dictionaries = choices.pop("dictionaries")
    annotator = Annotator.open(path, dictionaries=dictionaries, language=asked.language)
    for warning in annotator.warnings:
        note(warning.message)
    spans = annotate_file(annotator, prose, **choices)
    # What --text gives is the body of POST /annotate, which has no places.
    record = PlacedSpan if file or format else Span
    if output == "json":
        listed = [{f.name: getattr(span, f.name) for f in fields(record)} for span in spans]
        show_json({"signature": annotator.signature(), "spans": listed})
    elif output == "csv":
        write(spans_csv(record, spans))
    elif output in _TAGGED:
        tagged = _tagged(prose.source, spans, output)
        # A pipe or a file gets the bytes as they were.
        write((harmless(tagged) if sys.stdout.isatty() else tagged).encode())
    else:
        if not spans:
            note(_advice(prose, asked))
        show(_table(spans, asked.literal), f"signature  {annotator.signature()}")


def _one_file(files: Sequence[Path]) -> Path | None:
    if len(files) > 1 or any(map(os.path.isdir, files)):
        several = "For a folder or several files, use `compositionality check`."
        advice = several if all(map(os.path.exists, files)) else _FOR_A_TEXT
        raise click.UsageError(f"`annotate` reads one file. {advice}")
    return files[0] if files else None


def _read(file: Path, format: str | None, encoding: str | None) -> Extraction:
    if " " in str(file) and not os.path.exists(file):
        raise InputError(f"There is no file {file}. Check the path. {_FOR_A_TEXT}")
    content, name = options.read_bytes(file), options.name_of(file)
    try:
        prose = extract(content, name=name, format=format, encoding=encoding)
    except InputError as error:
        is_refused = isinstance(error, NoDocumentError) and format_of(name) is None
        if format or is_refused or format_of(name) in ("docx", "conllu"):
            raise
        # A fragment of XML or JSON has idioms too.
        prose = extract(content, name=name, format="text", encoding=encoding)
        note(f"{error} It was read as plain text.")
    if prose.fallback:
        note(f"{name} is not UTF-8, and was read as Windows-1252. --encoding names another.")
    return prose


def _settled(output: str, prose: Extraction) -> str:
    if prose.format == "conllu":
        source = click.get_current_context().get_parameter_source("output")
        return "conllu" if source is click.core.ParameterSource.DEFAULT else output
    if output in _TAGGED:
        raise click.UsageError(f"--output {output} tags the words of a CoNLL-U file: give one.")
    return output


def _tagged(source: str, spans: Sequence[PlacedSpan], output: str) -> str:
    labelled: conllu.Spans = [
        (s.start, s.end, "literal" if s.label == "literal" else s.kind, *map(astuple, s.parts))
        for s in spans
    ]
    if output == "conllu":
        if (name := conllu.free_attribute(source, labelled, _ATTRIBUTE)) != _ATTRIBUTE:
            note(
                f"The file has {_ATTRIBUTE} values of its own. They are kept, and ours are {name}."
            )
        return conllu.with_tags(source, labelled, _ATTRIBUTE)
    lines = []
    for sentence in conllu.sentences(source):
        tagged = zip(sentence.words, conllu.bio_tags(sentence, labelled), strict=True)
        lines += [*(f"{one_line(word.form)}\t{tag}\n" for word, tag in tagged), "\n"]
    return "".join(lines)


def _table(spans: Sequence[PlacedSpan], literal: bool) -> str:
    shown = {
        "line": True,
        "column": True,
        "key": any(span.key for span in spans),
        "words": True,
        "phrase": True,
        "score": any(span.score is not None for span in spans),
        "literalness": True,
        "label": literal,
        "kind": True,
        "replacement": any(span.replacement for span in spans),
        "meaning": True,
    }
    names = [name for name, is_shown in shown.items() if is_shown]
    header = ["text" if name == "words" else name for name in names]
    rows = (vars(span) | _worded(span) for span in spans)
    return table(header, ([row[name] for name in names] for row in rows))


def _worded(span: Span) -> dict[str, Cell]:
    edit = span.replacement
    return {"replacement": edit.text if edit else None, "meaning": meanings(span)}


def _advice(prose: Extraction, asked: AnnotateOptions) -> str:
    """It names only the settings that can still be widened."""
    if not prose.passages:
        return "No prose was found. Code, keys, comments and translations are not read."
    sentences = {
        "No idiom was found, but the text may have one that no dictionary lists.": True,
        "A higher --threshold may mark more.": asked.threshold not in (None, 1),
        "Other --kinds may mark more.": asked.kinds is not None,
        "--literal also shows the literal uses of idioms.": not asked.literal,
    }
    return " ".join(sentence for sentence, holds in sentences.items() if holds)
