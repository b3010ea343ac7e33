"""Jupyter's notebooks: the cells of Markdown."""

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.escapes import unescaped
from compositionality.formats.prose.excerpts import Excerpt, Writer
from compositionality.formats.prose.json_messages import member, parse, strings_in
from compositionality.formats.prose.markdown import read_markdown
from compositionality.formats.prose.passages import MalformedError


def read_notebook(source: Excerpt, found: Collector) -> None:
    for root in parse(source, found):
        # Before version 4, the cells stood on worksheets.
        sheets = member(root, "worksheets")
        for sheet in sheets if isinstance(sheets, list) else [root]:
            if not isinstance(cells := member(sheet, "cells"), list):
                raise MalformedError("it has no list of cells")
            for cell in cells:
                _cell(cell, Writer(source), found)


def _cell(cell: object, writer: Writer, found: Collector) -> None:
    kind = member(cell, "cell_type")
    if not isinstance(kind, Excerpt):
        raise MalformedError("a cell has no cell_type")
    if kind.text not in ("markdown", "heading"):
        # What a program prints may be any amount of prose.
        found.passed_over += (text.span(0, len(text.text)) for _, text in strings_in(cell))
        return
    for _, line in strings_in(member(cell, "source")):
        writer.copy(*line.span(0, len(line.text)))
    with found.quoted(quoting.backslashed):
        read_markdown(unescaped(writer.take()), found)
