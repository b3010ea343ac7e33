"""Backslash escapes, which the formats of messages have in common."""

import re

from compositionality.formats.prose.excerpts import Excerpt

_ESCAPE = re.compile(
    r"\\(?:(?P<pair>u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|U(?P<long>000[\da-fA-F]{5})"
    r"|[uU](?P<code>[\da-fA-F]{4})|x(?P<byte>[\da-fA-F]{2})|(?P<wrap>(?:\r\n?|\n)[ \t]*+)|.)"
)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "v": " ", "a": " ", "b": " "}


def unescaped(excerpt: Excerpt) -> Excerpt:
    r"""The string as its program shows it.

    >>> unescaped(Excerpt(r"someone\'s caf\u00e9")).text
    "someone's café"
    """
    return excerpt.sub(_ESCAPE, _character) if "\\" in excerpt.text else excerpt


def _character(escape: re.Match[str]) -> str:
    if escape["pair"]:
        halves = escape[0].encode().decode("unicode-escape", "replace")
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if digits := escape["long"] or escape["code"] or escape["byte"]:
        return "\ufffd" if 0xD800 <= int(digits, 16) < 0xE000 else chr(int(digits, 16))
    return "" if escape["wrap"] else _CONTROLS.get(escape[0][1], escape[0][1])
