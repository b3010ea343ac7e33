"""XLIFF 1.2 and 2, the catalogues of Android, Apple, .NET and Qt, and any other XML."""

import re
from collections.abc import Container

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector, Version
from compositionality.formats.prose.escapes import unescaped
from compositionality.formats.prose.excerpts import GAP, Excerpt, Writer
from compositionality.formats.prose.inline import INLINE_TAGS
from compositionality.formats.prose.locales import declared, same_language
from compositionality.formats.prose.passages import MalformedError, OtherKindError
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
_INHERITED = {
    "translate": "translate", "source-language": "source", "srcLang": "source",
    "target-language": "target", "trgLang": "target",
}  # fmt: skip
_CATALOGUE = re.compile(r"<(?:xliff|resources|plist|TS)[\s/>]")
_QT = re.compile(r"\s*+<(?:\?xml\s|!DOCTYPE\s|!--|TS[\s>])")
_SPACES = re.compile(r"[ \t\r\n]{2,}")


def read_xml(source: Excerpt, found: Collector) -> None:
    """The root tells which kind of file it is."""
    root = parse(source, found, may_be_part=not _CATALOGUE.search(source.text))
    writer = Writer(source)
    if root.name == "xliff":
        _xliff(root, {}, writer, found)
    elif root.name == "resources":
        _android(root, writer, found)
    elif root.name == "plist":
        _plist(root, "", writer, found)
    elif root.name == "TS":
        _qt(root, writer, found)
    elif root.name == "root" and root.first("resheader"):
        _resx(root, writer, found)
    else:
        found.language = declared(root.attributes.get("xml:lang"))
        with found.quoted(_quote(root)):
            _other(root, writer, found)


def read_xliff(source: Excerpt, found: Collector) -> None:
    _xliff(_root("xliff", source, found), {}, Writer(source), found)


def read_android(source: Excerpt, found: Collector) -> None:
    _android(_root("resources", source, found), Writer(source), found)


def read_resx(source: Excerpt, found: Collector) -> None:
    _resx(_root("root", source, found), Writer(source), found)


def read_qt(source: Excerpt, found: Collector) -> None:
    if not _QT.match(source.text):
        raise OtherKindError("TypeScript, or other text that is no catalogue of Qt")
    root = parse(source, found)
    if root.name != "TS":
        raise OtherKindError("XML, but no catalogue of Qt")
    _qt(root, Writer(source), found)


def _root(name: str, source: Excerpt, found: Collector) -> Element:
    root = parse(source, found)
    if root.name != name:
        raise MalformedError(f"<{root.name}> stands in place of <{name}>", root.start)
    return root


def _xliff(element: Element, above: dict[str, str], writer: Writer, found: Collector) -> None:
    """`above` has the attributes that an element takes over from those around it."""
    attributes = element.attributes
    said = above | {as_: attributes[name] for name, as_ in _INHERITED.items() if name in attributes}
    if element.name not in ("trans-unit", "unit"):
        for child in element.elements:
            _xliff(child, said, writer, found)
        return
    segments = [child for child in element.elements if child.name in ("segment", "ignorable")]
    is_read, texts = said.get("translate") != "no", {}
    for side in ("source", "target"):
        for part in filter(None, (segment.first(side) for segment in segments or [element])):
            _write(part, writer, _XLIFF_PLACEHOLDERS, _XLIFF_MARKUP, is_read)
            writer.put(" ", part.end, part.end)
            if tag := part.attributes.get("xml:lang"):
                said[side] = tag
        texts[side] = _collapsed(writer.take())
    if not is_read:
        found.passed_over.append((element.start, element.end))
    is_translated = "target" in said or bool(texts["target"].text)
    quote = _quote(element)
    found.versions(
        attributes.get("resname") or attributes.get("name") or attributes.get("id", ""),
        Version(
            declared(said.get("source")),
            [texts["source"]],
            (quoting.never if is_translated else quote,),
            is_source=True,
        ),
        [
            Version(
                declared(said.get("target")) or found.named_language, [texts["target"]], (quote,)
            )
        ],
    )


def _resx(root: Element, writer: Writer, found: Collector) -> None:
    for data in root.elements:
        name, value = data.attributes.get("name", ""), data.first("value")
        kind = data.attributes.get("type", "System.String").partition(",")[0]
        # The designer of forms keeps its own notes under names that open with ">>".
        is_text = kind == "System.String" and "mimetype" not in data.attributes
        if data.name == "data" and value and is_text and not name.startswith(">>"):
            _write(value, writer, ())
            found.message(writer.take(), name, quoting.label, _quote(value))


def _qt(root: Element, writer: Writer, found: Collector) -> None:
    """A message's key is its id, or else its source."""

    def text_of(element: Element) -> Excerpt:
        _write(element, writer, ("byte",))
        return writer.take()

    source_language = declared(root.attributes.get("sourcelanguage"))
    language = declared(root.attributes.get("language")) or found.named_language
    for context in root.elements:
        name = context.first("name")
        for message in context.elements:
            source, translation = message.first("source"), message.first("translation")
            if translation and translation.attributes.get("type") in ("vanished", "obsolete"):
                found.passed_over.append((message.start, message.end))
            elif source:
                forms = (translation.elements or [translation]) if translation else []
                target = Version(language, [*map(text_of, forms)], (quoting.label, _quote(message)))
                own = message.attributes.get("id")
                parts = (each.text for each in (name, source, message.first("comment")) if each)
                found.versions(
                    own or source.text,
                    Version(source_language, [text_of(source)], (quoting.never,)),
                    [target],
                    own or "\x04".join(parts),
                )


def _android(root: Element, writer: Writer, found: Collector) -> None:
    for resource in root.elements:
        name = resource.attributes.get("name", "")
        if resource.attributes.get("translatable") == "false":
            found.passed_over.append((resource.start, resource.end))
            continue
        strings = [(name, resource)] if resource.name == "string" else []
        if resource.name in ("plurals", "string-array", "array"):
            strings = [
                (f"{name}[{item.attributes.get('quantity', number)}]", item)
                for number, item in enumerate(resource.elements)
            ]
        for key, string in strings:
            _write(string, writer, _ANDROID_PLACEHOLDERS)
            found.message(
                unescaped(_collapsed(writer.take())), key, quoting.android, _quote(string)
            )


def _plist(element: Element, path: str, writer: Writer, found: Collector) -> None:
    key = path
    for child in element.elements:
        if child.name == "key":
            key = f"{path}.{child.text}" if path else child.text
        elif child.name == "string":
            _write(child, writer, ())
            found.message(writer.take(), key, _quote(child))
        else:
            _plist(child, key, writer, found)


def _other(element: Element, writer: Writer, found: Collector) -> None:
    """Each element is a paragraph, but for those known to stand inside one."""
    for child in element.children:
        if isinstance(child, Text):
            writer.put(child.text, child.start, child.end)
        elif child.name in _CODE:
            writer.thing(child.start, child.start)
        elif _is_translation(child, found):
            found.passed_over.append((child.start, child.end))
        elif child.name in _INLINE:
            _write(child, writer, _CODE)
        else:
            found.text(_collapsed(writer.take()), names=False)
            _other(child, writer, found)
    found.text(_collapsed(writer.take()), names=False)


def _is_translation(element: Element, found: Collector) -> bool:
    """AppStream and TMX give a paragraph once in each language."""
    language = declared(element.attributes.get("xml:lang"))
    is_foreign = found.language and not same_language(found.language, found.wanted)
    return bool(language) and not is_foreign and not same_language(language, found.wanted)


def _write(
    element: Element,
    writer: Writer,
    placeholders: Container[str],
    markup: Container[str] = (),
    is_read: bool = True,
) -> None:
    for child in element.children:
        if isinstance(child, Text):
            writer.put(child.text if is_read else GAP, child.start, child.end)
        elif child.name in markup or _FORMATTING.match(child.attributes.get("id", "")):
            continue
        elif child.name in placeholders or _is_protected(child):
            writer.thing(child.start, child.start)
        elif child.name == "br":
            writer.put("\n", child.start, child.start)
        else:
            is_wanted = is_read or child.attributes.get("translate") == "yes"
            _write(child, writer, placeholders, markup, is_wanted)


def _is_protected(element: Element) -> bool:
    said = element.attributes
    return element.name == "mrk" and (
        said.get("translate") == "no" or said.get("mtype") == "protected"
    )


def _quote(element: Element) -> quoting.Quote:
    """An entity means nothing within CDATA."""
    has_cdata = any(
        child.is_cdata if isinstance(child, Text) else _quote(child) is quoting.cdata
        for child in element.children
    )
    return quoting.cdata if has_cdata else quoting.xml


def _collapsed(excerpt: Excerpt) -> Excerpt:
    return excerpt.sub(_SPACES, lambda match: " ")
