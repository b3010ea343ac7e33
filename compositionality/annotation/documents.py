"""Annotating the prose of whole files, with each span at its place in its file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any

from compositionality.annotation.arguments import checked_text
from compositionality.errors import LanguageError
from compositionality.formats.prose import Extraction, Passage, extract, source_edit
from compositionality.results import Part, Replacement, Span

if TYPE_CHECKING:
    from compositionality.annotation.annotator import Annotator


@dataclass(frozen=True, kw_only=True)
class PlacedSpan(Span):
    """A span of a file. Its offsets and `text` are those of the file's text, markup included."""

    words: str
    """The span as a reader sees it: on one line, and without markup."""
    line: int
    """Lines and columns count from 1, and columns in code points."""
    column: int
    end_line: int
    end_column: int
    """The column after the span's last character."""
    key: str | None
    """The key of the message, or the time of the cue, in which the span starts."""


def annotate_file(annotator: "Annotator", file: Extraction, **choices: Any) -> list[PlacedSpan]:
    r"""The idioms of a file's prose, in the file's order. `choices` are those of `Annotator.mark`.

    >>> from compositionality import Annotator
    >>> from compositionality.formats.prose import extract
    >>> file = extract("# Notes\n\nHe is a couch *potato*.", name="notes.md")
    >>> (span,) = annotate_file(Annotator.open(), file)
    >>> span.line, span.column, span.words, span.text
    (3, 9, 'couch potato', 'couch *potato')
    """
    return annotate_files(annotator, [file], **choices)[0]


def annotate_files(
    annotator: "Annotator", files: Sequence[Extraction], **choices: Any
) -> list[list[PlacedSpan]]:
    """The spans of each file, as `annotate_file` gives them. This is faster than one by one."""
    for file in files if choices.get("language") is None else ():
        if fault := annotator.language_fault(file):
            raise LanguageError(fault.message)
    texts = distinct_texts(files)
    marked = dict(zip(texts, annotator.mark(texts, **choices), strict=True))
    return [placed_spans(file, marked) for file in files]


def typed(text: str) -> Extraction:
    """A text that comes without a file, read as a file of plain text is."""
    return extract(checked_text(text), format="text")


def typed_spans(placed: Sequence[PlacedSpan]) -> list[Span]:
    """The spans of a `typed` text, without the lines and columns that only a file needs."""
    return [Span(**{f.name: getattr(span, f.name) for f in fields(Span)}) for span in placed]


def distinct_texts(files: Sequence[Extraction]) -> list[str]:
    """Menus, footers and the catalogues of a program's languages repeat the same passages."""
    return list(dict.fromkeys(passage.reading for file in files for passage in file.passages))


def placed_spans(file: Extraction, marked: Mapping[str, Sequence[Span]]) -> list[PlacedSpan]:
    """The file's spans in order, given those of the text of each of its passages."""
    placed = (placed_span(span, p, file) for p in file.passages for span in marked[p.reading])
    return sorted(placed, key=lambda span: span.start)


def placed_span(span: Span, passage: Passage, file: Extraction) -> PlacedSpan:
    start, end = passage.span(span.start, span.end)
    (line, column), (end_line, end_column) = file.place(start), file.place(end)
    parts = [Part(*passage.span(part.start, part.end)) for part in span.parts]
    edit = span.replacement and _placed_edit(span.replacement, passage, file)
    moved = replace(span, start=start, end=end, parts=parts, replacement=edit)
    return PlacedSpan(
        **vars(replace(moved, text=file.source[start:end])),
        words=" ".join(passage.text[span.start : span.end].split()),
        line=line,
        column=column,
        end_line=end_line,
        end_column=end_column,
        key=passage.key(span.start),
    )


def _placed_edit(edit: Replacement, passage: Passage, file: Extraction) -> Replacement | None:
    """None where the edit would break the file's markup, or change what must stay."""
    placed = source_edit(file, passage, edit.start, edit.end, edit.text)
    return Replacement(placed.start, placed.end, placed.text) if placed else None
