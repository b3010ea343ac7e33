"""From a file to its prose: the table of formats, and the choice among them."""

import codecs
import importlib
import re
from dataclasses import dataclass
from pathlib import PurePath

from compositionality.errors import InputError, SettingError
from compositionality.formats.decoding import Decoded, declared_codec, decode
from compositionality.formats.not_text import ZIP, kind_of, require_text
from compositionality.formats.prose.collector import Collector, Parsed
from compositionality.formats.prose.excerpts import LINE_END, Excerpt
from compositionality.formats.prose.locales import locale_of
from compositionality.formats.prose.passages import (
    Extraction,
    MalformedError,
    NoDocumentError,
    OtherKindError,
)


@dataclass(frozen=True)
class Format:
    title: str
    module: str
    """It holds `read_NAME(source, collector)`, and is imported with its parser on first use."""
    suffixes: tuple[str, ...]
    shared: bool = False
    """Whether files of code, settings or data end in the same way."""


FORMATS = {
    "text": Format("plain text", "collector", (".txt", ".text")),
    "markdown": Format("Markdown", "markdown", (".md", ".markdown", ".qmd", ".rmd")),
    "mdx": Format("MDX", "markdown", (".mdx",)),
    "rst": Format("reStructuredText", "rst", (".rst", ".rest", ".rst.txt")),
    "asciidoc": Format("AsciiDoc", "asciidoc", (".adoc", ".asciidoc")),
    "html": Format("HTML", "html", (".html", ".htm", ".xhtml")),
    "latex": Format("LaTeX", "latex", (".tex", ".ltx", ".latex")),
    "notebook": Format("a Jupyter notebook", "notebook", (".ipynb",)),
    "docx": Format("Word", "word", (".docx",)),
    "gettext": Format("gettext", "catalogues", (".po", ".pot")),
    "xliff": Format("XLIFF", "xml_messages", (".xlf", ".xliff")),
    "android": Format("Android XML", "xml_messages", ()),
    "resx": Format(".NET resources", "xml_messages", (".resx", ".resw")),
    "qt": Format("Qt Linguist", "xml_messages", (".ts",), shared=True),
    "strings": Format("iOS strings", "catalogues", (".strings",)),
    "xml": Format("XML", "xml_messages", (".xml", ".stringsdict"), shared=True),
    "json": Format("JSON", "json_messages", (".json", ".jsonc", ".arb", ".xcstrings"), shared=True),
    "yaml": Format("YAML", "yaml_messages", (".yaml", ".yml"), shared=True),
    "properties": Format("Java properties", "catalogues", (".properties",)),
    "fluent": Format("Fluent", "fluent", (".ftl",), shared=True),
    "csv": Format("a table of strings", "string_tables", (".csv", ".tsv"), shared=True),
    "srt": Format("SRT", "subtitles", (".srt",)),
    "vtt": Format("WebVTT", "subtitles", (".vtt",)),
    "conllu": Format("CoNLL-U", "conllu", (".conllu", ".cupt", ".conllulex")),
}

_PANDOC = "Convert it to Markdown, for example with pandoc"
_EXPORT = "Save it as .docx or as plain text"
# As plain text, their code and comments would pass for prose.
_NOT_READ = {
    ".org": ("an Org document", f"{_PANDOC}, or give `text` as its format"),
    ".typ": ("a Typst document", f"{_PANDOC}, or give `text` as its format"),
    ".epub": ("an EPUB book", _PANDOC),
    ".odt": ("an OpenDocument text (ODT)", _EXPORT),
    ".pages": ("a Pages document", _EXPORT),
    ".odp": ("an OpenDocument presentation", "Save its outline as plain text"),
    ".pptx": ("a PowerPoint presentation", "Save its outline as plain text"),
    ".ods": ("an OpenDocument spreadsheet", "Save it as CSV"),
    ".xlsx": ("an Excel workbook", "Save it as CSV"),
    ".mo": ("a compiled gettext catalogue", "Give its .po file"),
    ".qm": ("a compiled Qt catalogue", "Give its .ts file"),
}
_MEDIA_TYPES = {b"epub+zip": ".epub", b"vnd.oasis.opendocument.text": ".odt"}

_SUFFIXES = sorted(
    ((suffix, name) for name, known in FORMATS.items() for suffix in known.suffixes),
    key=lambda pair: -len(pair[0]),
)
_WITHOUT_SUFFIX = frozenset(
    {"README", "CHANGELOG", "CHANGES", "CONTRIBUTING", "FAQ", "INSTALL", "NEWS"}
)
_OPENING = re.compile(
    r"""\s*+(?:
      (?P<vtt>WEBVTT\b)
    | (?P<srt>\d++\s++[\d:,]++[ ]-->[ ]\d)
    | (?P<html>(?:<\?xml[^<>]*+>\s*+)?(?i:<!doctype\s++html|<html[\s>]))
    | (?P<xml><\?xml\s|<xliff\s|<resources[\s>]|<!DOCTYPE[ ]TS>)
    | (?P<latex>(?:%[^\n]*+\s*+)*+\\documentclass\b)
    | (?P<gettext>(?:\#[^\n]*+\s*+)*+msg(?:id|ctxt)[ ]")
    | (?P<conllu>(?:\#[^\n]*+\s*+)*+1(?:-\d++)?(?:\t[^\t\n]++){9}(?:[\t\n]|\Z))
    )""",
    re.VERBOSE,
)
_XML_DECLARATION = re.compile(rb"""\A\s*+<\?xml[^<>]*?encoding=["']([\w-]++)""")
_DECLARATIONS = {
    "gettext": re.compile(rb"Content-Type:[^\r\n;]*+;\s*+charset=([\w-]++)"),
    "html": re.compile(rb"""(?i)<meta\s[^<>]*?charset=["']?([\w-]++)"""),
    **{name: _XML_DECLARATION for name, each in FORMATS.items() if each.module == "xml_messages"},
}
_HEAD_BYTES = 1 << 14
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


def format_of(name: str) -> str | None:
    """The format that a file's name stands for.

    >>> [format_of(name) for name in ("docs/Index.MD", "intro.rst.txt", "README", "setup.py")]
    ['markdown', 'rst', 'text', None]
    """
    lower = name.lower()
    format = next((format for suffix, format in _SUFFIXES if lower.endswith(suffix)), None)
    return format or ("text" if PurePath(name).name in _WITHOUT_SUFFIX else None)


def extract(
    content: bytes | str,
    *,
    name: str = "The text",
    format: str | None = None,
    encoding: str | None = None,
    language: str = "en",
    in_folder: bool = False,
    parsed: Parsed | None = None,
) -> Extraction:
    r"""The prose of a file or a string, without its code, comments, keys and translations.

    `format` is a key of `FORMATS`. Without one, the end of `name` decides, then an opening that
    only one format has, and all else is plain text. Of a catalogue in several languages, the text
    in `language` is read, or else the source. A damaged or binary file is an `InputError`. One that
    is no document or catalogue is a `NoDocumentError`, and with `in_folder` so is a table of data.
    Calls that share `parsed` are spared some of the work on the paragraphs that they share.

    >>> found = extract("> Lost in red\n> **tape**, see `code`.", name="notes.md")
    >>> (passage,) = found.passages
    >>> passage.text
    'Lost in red\ntape, see ….'
    >>> found.place(passage.span(12, 16)[0])
    (2, 5)
    """
    if format is not None and format not in FORMATS:
        raise SettingError(f"Unknown format {format!r}: choose from {', '.join(FORMATS)}.")
    format = format or format_of(name) or _format_of_package(content, name)
    found = Collector(language, locale_of(name), in_folder, parsed)
    decoded = Decoded("", "utf-8", False)
    try:
        if format == "docx":
            from compositionality.formats.prose.word import read_docx

            if isinstance(content, str):
                raise SettingError("A Word document is not text: give the file itself.")
            decoded = Decoded(read_docx(content, found), "utf-8", False)
        else:
            decoded = _decoded(content, name, format, encoding)
            format = format or _format_by_opening(decoded.text)
            module = importlib.import_module(f"{__package__}.{FORMATS[format].module}")
            getattr(module, f"read_{format}")(Excerpt(decoded.text), found)
    except OtherKindError as error:
        raise NoDocumentError(f"{name} is {error}.") from None
    except MalformedError as error:
        ends = LINE_END.findall(decoded.text, 0, error.offset or 0)
        line = "" if error.offset is None else f" on line {len(ends) + 1}"
        raise InputError(
            f"{name} cannot be read as {FORMATS[format or 'text'].title}: {error}{line}. "
            "Mend the file, or name another format."
        ) from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply. Give `text` as its format.") from None
    codec, is_marked = (None, False) if format in ("docx", "conllu") else _codec(content, decoded)
    return Extraction(
        decoded.text,
        format,
        tuple(sorted(found.passages, key=lambda passage: passage.span(0, 0))),
        tuple(sorted(found.comments, key=lambda comment: comment.start)),
        decoded.fallback,
        found.language,
        found.messages,
        codec,
        is_marked,
        sorted(found.fixed),
        found.passed_over,
    )


def _format_of_package(content: bytes | str, name: str) -> str | None:
    """Tells a Word document without its ending, and refuses the formats that have no reader."""
    suffix = PurePath(name).suffix.lower()
    if isinstance(content, bytes) and ZIP.opens(content):
        if b"word/document" in content:
            return "docx"
        opening = content[:128].partition(b"mimetypeapplication/")[2]
        suffix = next((to for of, to in _MEDIA_TYPES.items() if opening.startswith(of)), suffix)
    if suffix in _NOT_READ:
        kind, remedy = _NOT_READ[suffix]
        raise NoDocumentError(f"{name} is {kind}, which is not read. {remedy}.")
    return None


def _format_by_opening(text: str) -> str:
    opening = _OPENING.match(text)
    return (opening and opening.lastgroup) or "text"


def _decoded(content: bytes | str, name: str, format: str | None, encoding: str | None) -> Decoded:
    if isinstance(content, str):
        return Decoded(content, "utf-8", False)
    # A .ts file may be a video, and Android packs its XML.
    if format and FORMATS[format].shared and (kind := kind_of(content, encoding)):
        raise NoDocumentError(f"{name} is not text: it is {kind}.")
    require_text(content, name, encoding)
    decoded = decode(content, encoding or _declared(content, format), name=name)
    if "\0" in decoded.text:
        raise InputError(f"{name} is not text: it is a binary file. Save it as plain text.")
    return decoded


def _declared(content: bytes, format: str | None) -> str | None:
    """An editor that saves a file as UTF-8 leaves its old declaration standing."""
    pattern = _DECLARATIONS.get(format or "")
    label = pattern and pattern.search(content, 0, _HEAD_BYTES)
    codec = declared_codec(label[1].decode()) if label else None
    is_resaved = (
        codec and not content.isascii() and "\ufffd" not in content.decode(errors="replace")
    )
    return None if is_resaved else codec


def _codec(content: bytes | str, decoded: Decoded) -> tuple[str | None, bool]:
    """What gives the file's very bytes back, and whether they open with a byte order mark."""
    if isinstance(content, str):
        return "utf-8", False
    mark = next((mark for mark in _BYTE_ORDER_MARKS if content.startswith(mark)), b"")
    codec = _BYTE_ORDER_MARKS.get(mark, decoded.encoding)
    is_whole = mark + decoded.text.encode(codec, "replace") == content
    return codec if is_whole else None, bool(mark)
