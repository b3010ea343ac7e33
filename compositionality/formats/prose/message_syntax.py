"""The syntax within a program's string: ICU's branches, named tags, accelerators, line breaks."""

import re

from compositionality.formats.prose.excerpts import GAP, THING, Excerpt
from compositionality.formats.prose.inline import INLINE_TAGS

BREAK = "\n\n"

_SELECTOR = r"\s*+(?:offset:\s*+\d++\s++)?=?[\w.-]++\s*+\{"
_CHOICE = r"\{\s*+[\w.-]++\s*+,\s*+(?:plural|select|selectordinal)\s*+,"
_HAS_CHOICE = re.compile(_CHOICE)
_ICU = re.compile(
    rf"(?P<choice>{_CHOICE}{_SELECTOR})|\{{[^{{}}]*+\}}|(?P<next>\}}{_SELECTOR})"
    rf"|(?P<end>\}}\s*+\}})|(?P<number>\#)"
)
_DOUBLED_APOSTROPHE = re.compile(r"(?<=[\w}])''")
_SIGN_OF_SYNTAX = re.compile(r"[<{\n]|''")
_NEWLINE = re.compile("\n")
_CLOSING_TAG = re.compile(r"</([\w.-]++)\s*+>")
_TAG = re.compile(r"</?(?P<name>[\w.-]++)(?P<rest>\s[^<>]{0,999}+)?(?P<empty>/)?>")
# A message's other pairs of tags are the program's names for links and emphasis.
_HTML = re.compile(
    r"(?i)p|div|[uod]l|li|d[dt]|h[1-6r]|br|t(?:able|body|head|itle|[rdh])|blockquote|section"
    r"|html|head|body|qt|center|img|script|style|code|pre"
)
_CODE_TAGS = frozenset({"kbd", "samp", "tt", "var"})
_ACCELERATOR = re.compile(r"&(?=[^\W\d_])(?!(?<=[A-Z]&)[A-Z])|_(?=[^\W\d_])")


def doubles_apostrophes(text: str) -> bool:
    """ICU and Java's MessageFormat write an apostrophe twice."""
    return _DOUBLED_APOSTROPHE.search(text) is not None


def without_syntax(message: Excerpt) -> Excerpt:
    r"""The message as its program shows it, with a blank line where one text gives way to another.

    >>> without_syntax(Excerpt("{n, plural, one {<0>A</0> dog''s} other {B}} bone")).text
    "A dog's\n\nB bone"
    """
    if not _SIGN_OF_SYNTAX.search(message.text):
        return message
    message = _with_breaks(message).sub(_DOUBLED_APOSTROPHE, lambda match: "'")
    if _HAS_CHOICE.search(message.text):
        message = message.sub(_ICU, _of_icu)
    closed = set(_CLOSING_TAG.findall(message.text))
    return message.sub(_TAG, lambda tag: _of_tag(tag, closed))


def without_accelerator(message: Excerpt) -> Excerpt:
    """A label marks one letter, as in "S&ave" or "_Open".

    >>> [without_accelerator(Excerpt(text)).text for text in ("S&ave as", "R&D", "a_b_c d")]
    ['Save as', 'R&D', 'a_b_c d']
    """
    text = message.text
    return message.sub(_ACCELERATOR, _of_accelerator) if "&" in text or "_" in text else message


def _of_accelerator(mark: re.Match[str]) -> str:
    text, (start, end) = mark.string, mark.span()
    is_alone = text.find(mark[0], end) < 0 and text.rfind(mark[0], 0, start) < 0
    return "" if is_alone else mark[0]


def _with_breaks(message: Excerpt) -> Excerpt:
    """A line end that was escaped is one that users see. The others only wrap the file's lines."""

    def shown(newline: re.Match[str]) -> str:
        return BREAK if message.written(*newline.span()) == "\\n" else "\n"

    return message.sub(_NEWLINE, shown)


def _of_icu(token: re.Match[str]) -> str:
    """The first branch goes on from what stands before it, and the last to what follows."""
    return {"choice": "", "next": BREAK, "end": "", "number": THING}.get(
        token.lastgroup or "", token[0]
    )


def _of_tag(tag: re.Match[str], closed: set[str]) -> str:
    name, rest = tag["name"], tag["rest"] or ""
    if name in _CODE_TAGS:
        return GAP
    if (name.lower() in INLINE_TAGS and (name in closed or not rest)) or _HTML.fullmatch(name):
        return tag[0]
    if name in closed:
        return ""
    # "<No file was chosen>" is a label.
    is_label = rest.strip() and "=" not in rest and not rest.endswith("/")
    return f"({tag[0][1:-1]})" if is_label else THING
