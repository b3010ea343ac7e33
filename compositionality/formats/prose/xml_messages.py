"""XLIFF 1.2 and 2, Android's resources, Apple's plural rules, and any other XML."""

import re
from collections.abc import Container

from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.escapes import unescaped
from compositionality.formats.prose.excerpts import Excerpt, Writer
from compositionality.formats.prose.inline import INLINE_TAGS
from compositionality.formats.prose.passages import MalformedError
from compositionality.formats.prose.xml_tree import Element, Text, parse

_XLIFF_PLACEHOLDERS = frozenset({"x", "ph", "cp"})
# These stand for the two ends of formatting, and hold the original's own markup.
_XLIFF_MARKUP = frozenset({"bpt", "ept", "it", "bx", "ex", "sc", "ec"})
_FORMATTING = re.compile(r"(?:START|CLOSE)_(?:BOLD|ITALIC|EMPHASISED|UNDERLINED|LINK|TAG_STRONG)")
_ANDROID_PLACEHOLDERS = frozenset({"g", "code", "tt"})
_INLINE = INLINE_TAGS | {"emphasis", "phrase", "link", "ulink", "hi", "bold", "italic"}
_CODE = frozenset({
    "code", "pre", "script", "style", "literal", "command", "filename", "programlisting", "screen",
    "codeblock", "codeph",
})  # fmt: skip
_SPACES = re.compile(r"[ \t\r\n]{2,}")


def read_xml(source: Excerpt, found: Collector) -> None:
    """The root tells which kind of file it is."""
    root = parse(source, found)
    writer = Writer(source)
    if root.name == "xliff":
        _xliff(root, writer, found)
    elif root.name == "resources":
        _android(root, writer, found)
    elif root.name == "plist":
        _plist(root, "", writer, found)
    else:
        _other(root, writer, found)


def read_xliff(source: Excerpt, found: Collector) -> None:
    _xliff(_root("xliff", source, found), Writer(source), found)


def read_android(source: Excerpt, found: Collector) -> None:
    _android(_root("resources", source, found), Writer(source), found)


def _root(name: str, source: Excerpt, found: Collector) -> Element:
    root = parse(source, found)
    if root.name != name:
        raise MalformedError(f"<{root.name}> stands in place of <{name}>", root.start)
    return root


def _xliff(element: Element, writer: Writer, found: Collector) -> None:
    attributes = element.attributes
    if attributes.get("translate") == "no":
        return
    if element.name not in ("trans-unit", "unit"):
        for child in element.elements:
            _xliff(child, writer, found)
        return
    segments = [child for child in element.elements if child.name in ("segment", "ignorable")]
    for segment in segments or [element]:
        for child in segment.elements:
            if child.name == "source":
                _write(child, writer, _XLIFF_PLACEHOLDERS, _XLIFF_MARKUP)
                writer.put(" ", child.start, child.start)
    key = attributes.get("resname") or attributes.get("name") or attributes.get("id", "")
    found.message(_collapsed(writer.take()), key)


def _android(root: Element, writer: Writer, found: Collector) -> None:
    for resource in root.elements:
        name = resource.attributes.get("name", "")
        if resource.attributes.get("translatable") == "false":
            continue
        strings = [(name, resource)] if resource.name == "string" else []
        if resource.name in ("plurals", "string-array", "array"):
            strings = [
                (f"{name}[{item.attributes.get('quantity', number)}]", item)
                for number, item in enumerate(resource.elements)
            ]
        for key, string in strings:
            _write(string, writer, _ANDROID_PLACEHOLDERS)
            found.message(unescaped(_collapsed(writer.take())), key)


def _plist(element: Element, path: str, writer: Writer, found: Collector) -> None:
    key = path
    for child in element.elements:
        if child.name == "key":
            key = f"{path}.{child.text}" if path else child.text
        elif child.name == "string":
            _write(child, writer, ())
            found.message(writer.take(), key)
        else:
            _plist(child, key, writer, found)


def _other(element: Element, writer: Writer, found: Collector) -> None:
    """Each element is a paragraph, but for those known to stand inside one."""
    for child in element.children:
        if isinstance(child, Text):
            writer.put(child.text, child.start, child.end)
        elif child.name in _CODE:
            writer.gap(child.start, child.start)
        elif child.name in _INLINE:
            _write(child, writer, _CODE)
        else:
            found.text(_collapsed(writer.take()), names=False)
            _other(child, writer, found)
    found.text(_collapsed(writer.take()), names=False)


def _write(
    element: Element, writer: Writer, placeholders: Container[str], markup: Container[str] = ()
) -> None:
    for child in element.children:
        if isinstance(child, Text):
            writer.put(child.text, child.start, child.end)
        elif child.name in markup or _FORMATTING.match(child.attributes.get("id", "")):
            continue
        elif child.name in placeholders:
            writer.gap(child.start, child.start)
        elif child.name == "br":
            writer.put("\n", child.start, child.start)
        else:
            _write(child, writer, placeholders, markup)


def _collapsed(excerpt: Excerpt) -> Excerpt:
    return excerpt.sub(_SPACES, lambda match: " ")
