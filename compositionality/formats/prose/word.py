"""Word documents. They have no lines, so each paragraph counts as one."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree

from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import Excerpt, Writer
from compositionality.formats.prose.passages import MalformedError

MAX_UNPACKED_BYTES = 100 << 20

_PART = re.compile(r"word/(document|footnotes|endnotes|header|footer)\d*\.xml")
_ORDER = ("document", "footnotes", "endnotes", "header", "footer")
_CODE_STYLE = re.compile(r"code|verbatim|preformatted|macrotext", re.IGNORECASE)
_CODE_FONT = re.compile(r"consolas|menlo|monaco|\bmono\b|\bcode\b", re.IGNORECASE)
_SIGNS = {"tab": "\t", "br": " ", "cr": " ", "noBreakHyphen": "-"}
# Tracked deletions, and the copy of a text box that is kept for older programs.
_UNSEEN = frozenset({"del", "moveFrom", "Fallback", "pPr"})

_Run = tuple[str, bool]
"""Some text, and whether it is code."""


def read_docx(content: bytes, found: Collector) -> str:
    """Returns the document's text, to which the passages' offsets refer."""
    paragraphs = [runs for part in _parts(content) for runs in _paragraphs(part)]
    source = Excerpt("\n".join("".join(text for text, _ in runs) for runs in paragraphs))
    writer, at = Writer(source), 0
    for runs in paragraphs:
        for text, is_code in runs:
            (writer.thing if is_code else writer.copy)(at, at + len(text))
            at += len(text)
        found.paragraph(writer.take())
        at += 1
    return source.text


def _parts(content: bytes) -> list[ElementTree.Element]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = sorted(
                (_ORDER.index(match[1]), match[0])
                for match in map(_PART.fullmatch, archive.namelist())
                if match
            )
            if not parts or parts[0][0]:
                raise MalformedError("the archive holds no document")
            if sum(archive.getinfo(name).file_size for _, name in parts) > MAX_UNPACKED_BYTES:
                raise MalformedError(f"its text unpacks to over {MAX_UNPACKED_BYTES >> 20} MB")
            return [ElementTree.fromstring(archive.read(name)) for _, name in parts]
    except (
        zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, RuntimeError, ValueError,
    ) as error:  # fmt: skip
        raise MalformedError(f"it is damaged or has a password ({error})") from None


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _paragraphs(element: ElementTree.Element) -> Iterator[list[_Run]]:
    if _name(element.tag) == "p":
        boxes: list[ElementTree.Element] = []
        yield list(_runs(element, _is_code(element, "{*}pPr/{*}pStyle", _CODE_STYLE), boxes))
        for box in boxes:
            yield from _paragraphs(box)
    elif _name(element.tag) not in _UNSEEN:
        for child in element:
            yield from _paragraphs(child)


def _runs(
    element: ElementTree.Element, is_code: bool, boxes: list[ElementTree.Element]
) -> Iterator[_Run]:
    for child in element:
        name = _name(child.tag)
        if name == "p":
            boxes.append(child)
        elif name == "t":
            yield re.sub(r"[\r\n]", " ", child.text or ""), is_code
        elif name in _SIGNS:
            yield _SIGNS[name], False
        elif name not in _UNSEEN:
            styled = name == "r" and (
                _is_code(child, "{*}rPr/{*}rStyle", _CODE_STYLE)
                or _is_code(child, "{*}rPr/{*}rFonts", _CODE_FONT)
            )
            yield from _runs(child, is_code or styled or name == "oMath", boxes)


def _is_code(element: ElementTree.Element, path: str, pattern: re.Pattern[str]) -> bool:
    setting = element.find(path)
    return setting is not None and any(
        pattern.search(value) for name, value in setting.items() if _name(name) in ("val", "ascii")
    )
