"""From a file to its prose: the table of formats, and the choice among them."""

import importlib
import re
from dataclasses import dataclass

from compositionality.errors import InputError, SettingError
from compositionality.formats.decoding import decode
from compositionality.formats.not_text import ZIP, require_text
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import LINE_END, Excerpt
from compositionality.formats.prose.passages import Extraction, MalformedError


@dataclass(frozen=True)
class Format:
    title: str
    module: str
    """It holds `read_NAME(source, collector)`, and is imported with its parser on first use."""
    suffixes: tuple[str, ...]


FORMATS = {
    "text": Format("plain text", "collector", (".txt", ".text")),
    "markdown": Format("Markdown", "markdown", (".md", ".markdown", ".mdx", ".qmd", ".rmd")),
    "rst": Format("reStructuredText", "rst", (".rst", ".rest", ".rst.txt")),
    "html": Format("HTML", "html", (".html", ".htm", ".xhtml")),
    "latex": Format("LaTeX", "latex", (".tex", ".ltx", ".latex")),
    "docx": Format("Word", "word", (".docx",)),
    "gettext": Format("gettext", "catalogues", (".po", ".pot")),
    "xliff": Format("XLIFF", "xml_messages", (".xlf", ".xliff")),
    "android": Format("Android XML", "xml_messages", ()),
    "strings": Format("iOS strings", "catalogues", (".strings",)),
    "xml": Format("XML", "xml_messages", (".xml", ".stringsdict")),
    "json": Format("JSON", "json_messages", (".json", ".jsonc", ".arb", ".xcstrings")),
    "yaml": Format("YAML", "yaml_messages", (".yaml", ".yml")),
    "properties": Format("Java properties", "catalogues", (".properties",)),
    "srt": Format("SRT", "subtitles", (".srt",)),
    "vtt": Format("WebVTT", "subtitles", (".vtt",)),
    "conllu": Format("CoNLL-U", "conllu", (".conllu", ".cupt", ".conllulex")),
}

_SUFFIXES = sorted(
    ((suffix, name) for name, known in FORMATS.items() for suffix in known.suffixes),
    key=lambda pair: -len(pair[0]),
)
_OPENING = re.compile(
    r"""\s*+(?:
      (?P<vtt>WEBVTT\b)
    | (?P<srt>\d++\s++[\d:,]++[ ]-->[ ]\d)
    | (?P<html>(?:<\?xml[^<>]*+>\s*+)?(?i:<!doctype\s++html|<html[\s>]))
    | (?P<xml><\?xml\s|<xliff\s|<resources[\s>])
    | (?P<latex>(?:%[^\n]*+\s*+)*+\\documentclass\b)
    | (?P<gettext>(?:\#[^\n]*+\s*+)*+msg(?:id|ctxt)[ ]")
    | (?P<conllu>(?:\#[^\n]*+\s*+)*+1(?:-\d++)?(?:\t[^\t\n]++){9}(?:[\t\n]|\Z))
    )""",
    re.VERBOSE,
)


def format_of(name: str) -> str | None:
    """The format that a file's name stands for.

    >>> format_of("docs/Index.MD"), format_of("intro.rst.txt"), format_of("setup.py")
    ('markdown', 'rst', None)
    """
    name = name.lower()
    return next((format for suffix, format in _SUFFIXES if name.endswith(suffix)), None)


def extract(
    content: bytes | str,
    *,
    name: str = "The text",
    format: str | None = None,
    encoding: str | None = None,
) -> Extraction:
    r"""The prose of a file or a string, without its code, comments, keys and translations.

    `format` is a key of `FORMATS`. Without one, the end of `name` decides, then an opening that
    only one format has, and all else is plain text. A damaged or binary file is an `InputError`.

    >>> found = extract("> Lost in red\n> **tape**, see `code`.", name="notes.md")
    >>> (passage,) = found.passages
    >>> passage.text
    'Lost in red\ntape, see ….'
    >>> found.place(passage.span(12, 16)[0])
    (2, 5)
    """
    if format is not None and format not in FORMATS:
        raise SettingError(f"Unknown format {format!r}: choose from {', '.join(FORMATS)}.")
    format = format or format_of(name)
    if format is None and isinstance(content, bytes) and _is_word(content):
        format = "docx"
    found, text, fallback = Collector(), "", False
    try:
        if format == "docx":
            from compositionality.formats.prose.word import read_docx

            if isinstance(content, str):
                raise SettingError("A Word document is not text: give the file itself.")
            text = read_docx(content, found)
        else:
            text, fallback = _decoded(content, name, encoding)
            format = format or _format_by_opening(text)
            module = importlib.import_module(f"{__package__}.{FORMATS[format].module}")
            getattr(module, f"read_{format}")(Excerpt(text), found)
    except MalformedError as error:
        offset = error.offset
        line = "" if offset is None else f" on line {len(LINE_END.findall(text, 0, offset)) + 1}"
        raise InputError(
            f"{name} cannot be read as {FORMATS[format or 'text'].title}: {error}{line}. "
            "Mend the file, or name another format."
        ) from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply. Give `text` as its format.") from None
    return Extraction(
        text,
        format,
        tuple(sorted(found.passages, key=lambda passage: passage.span(0, 0))),
        tuple(sorted(found.comments, key=lambda comment: comment.start)),
        fallback,
    )


def _is_word(content: bytes) -> bool:
    return ZIP.opens(content) and b"word/document" in content


def _format_by_opening(text: str) -> str:
    opening = _OPENING.match(text)
    return (opening and opening.lastgroup) or "text"


def _decoded(content: bytes | str, name: str, encoding: str | None) -> tuple[str, bool]:
    if isinstance(content, str):
        return content, False
    require_text(content, name, encoding)
    decoded = decode(content, encoding, name=name)
    if "\0" in decoded.text:
        raise InputError(f"{name} is not text: it is a binary file. Save it as plain text.")
    return decoded.text, decoded.fallback
