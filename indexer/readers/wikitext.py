"""Wikitext to prose.

A full parser is many times slower than the rest of a build, and cannot expand templates either.
Each step here is one pass, so no page takes long however its brackets are unbalanced.
"""

import re
from collections.abc import Callable

from indexer.readers import words
from indexer.readers.document import unwrap
from indexer.readers.entities import unescape

# Stands where something was taken out of a sentence, so that no false phrase forms across the gap.
_GAP = "\u2026"

_UNSEEN = re.compile(
    r"<!--|<(ref|references|gallery|timeline|imagemap|table|score|graph|mapframe|includeonly"
    r"|math|chem|ce|hiero|syntaxhighlight|source|pre)(?:\s[^<>]*)?>",
    re.IGNORECASE,
)
_TEMPLATE = re.compile(r"(\{\{)|\}\}")
_TABLE = re.compile(r"\n[ :]*+(?:(\{\|)|\|\})")
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\|)?+([^\[\]|:]*+)\]\]")
_LINK = re.compile(r"(\[\[)|\]\]")
_NOT_PROSE = re.compile(rf"\s*(?:{words.WIKIPEDIA_NAMESPACES})\s*:", re.IGNORECASE)
# The same page in another language. A link with a label stands in the sentence.
_OTHER_LANGUAGE = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]+)*|simple):[^|]*")
_NUMBER = re.compile(r"[-+\u2212]?[\d.,/+]+")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_ADDRESS = re.compile(r"https?://\S+")
_BLOCK_TAG = re.compile(r"</?(?:br|p|div|li|blockquote|center|poem)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>\n]*>")
_SWITCH = re.compile(r"__[A-Z]+__")
_EMPTY_BRACKETS = re.compile(rf"\([ ,;{_GAP}]*+\)")
# Templates that only dress their last argument.
_WRAPPERS = {"lang", "nowrap", "nobr", "small", "em", "strong", "w", "transl", "transliteration"}
_DEEPEST = 40


def plain_paragraphs(wikitext: str) -> list[str]:
    r"""The headings, paragraphs and list items of an article, without its appendices.

    >>> plain_paragraphs("{{Box|a={{b}}}}\n'''Red''' [[Adhesive tape|tape]]s.<ref>X</ref>\n* Two")
    ['Red tapes.', 'Two']
    """
    text = _without_unseen(wikitext)
    text = _PLAIN_LINK.sub(lambda link: link[1], _replace_nested(text, _TEMPLATE, _template))
    text = _replace_nested(f"\n{text}", _TABLE, lambda _: "\n\n")
    text = _EXTERNAL_LINK.sub(r"\1", _replace_nested(text, _LINK, _link))
    text = _TAG.sub("", _BLOCK_TAG.sub("\n\n", text))
    text = _SWITCH.sub("", _ADDRESS.sub(_GAP, text)).replace("'''", "").replace("''", "")
    return _paragraphs(unescape(_EMPTY_BRACKETS.sub("", text)))


def _without_unseen(text: str) -> str:
    """Drop comments, footnotes, formulas and the like, whose content is not wikitext."""
    parts, start = [], 0
    unclosed = set()
    while found := _UNSEEN.search(text, start):
        parts.append(text[start : found.start()])
        start, tag = found.end(), (found[1] or "").lower()
        if found[0].endswith("/>") or tag in unclosed:
            continue
        closing = re.compile(rf"</{tag}\s*>" if tag else "-->", re.IGNORECASE).search(text, start)
        if closing is None:
            unclosed.add(tag)
            continue
        start = closing.end()
        parts.append("" if tag in ("", "ref") else _GAP)
    return "".join(parts) + text[start:]


def _replace_nested(text: str, brackets: re.Pattern[str], replace: Callable[[str], str]) -> str:
    """Replace each bracketed part, innermost first. A bracket without a partner is dropped."""
    parts: list[str] = []
    opened: list[int] = []
    start = 0
    for bracket in brackets.finditer(text):
        parts.append(text[start : bracket.start()])
        start = bracket.end()
        if bracket[1]:
            if len(opened) < _DEEPEST:
                opened.append(len(parts))
        elif opened:
            first = opened.pop()
            parts[first:] = [replace("".join(parts[first:]))]
    return "".join(parts) + text[start:]


def _template(inside: str) -> str:
    name, _, rest = inside.partition("|")
    name = name.strip().lower()
    if name not in _WRAPPERS and name not in ("convert", "cvt"):
        return _GAP
    arguments = [part for part in _PLAIN_LINK.sub(r"\1", rest).split("|") if "=" not in part] or [
        _GAP
    ]
    return arguments[-1] if name in _WRAPPERS else _measure(list(map(str.strip, arguments)))


def _measure(arguments: list[str]) -> str:
    """A measure as it was given: `5|to|10|km|mi` or `6|ft|2|in|cm`."""
    shown = arguments[:2]
    for number, after in zip(arguments[2::2], arguments[3::2], strict=False):
        if not _NUMBER.fullmatch(number):
            break
        shown += number, after
    ranges = words.WIKIPEDIA_RANGES
    return " ".join(ranges.get(part.removesuffix("(-)"), part) for part in shown)


def _link(inside: str) -> str:
    if _NOT_PROSE.match(inside) or _OTHER_LANGUAGE.fullmatch(inside):
        return "\n\n"
    return inside.rpartition("|")[2].lstrip(":")


def _paragraphs(text: str) -> list[str]:
    paragraphs: list[list[str]] = [[]]
    appendix = 0
    for line in text.split("\n"):
        line = line.strip(f" \t\r{_GAP}")
        if line.startswith("=") and line.endswith("="):
            level, heading = len(line) - len(line.lstrip("=")), line.strip(f"= {_GAP}")
            if not appendix or level <= appendix:
                appendix = level if heading.lower() in words.WIKIPEDIA_APPENDICES else 0
            paragraphs += [] if appendix else [heading], []
        elif appendix:
            continue
        elif not line or line.startswith(("|", "!", "----")):
            # Rows of a table that a template opened.
            paragraphs.append([])
        elif line[0] in "*#:;":
            paragraphs += [line.lstrip(f"*#:; {_GAP}")], []
        else:
            paragraphs[-1].append(line)
    return [paragraph for lines in paragraphs if (paragraph := unwrap(" ".join(lines)))]
