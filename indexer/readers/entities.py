"""SGML character entities: HTML's, and those that TREC's collections add."""

import html
import re
import unicodedata
from functools import lru_cache
from html.entities import html5

_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{0,30})(;?)")

# HTML has no &hyph;, and its &blank; is a visible sign.
_TYPESETTING = {"hyph": "-", "blank": " "}
_GREEK = dict(
    zip(
        "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh".split(),  # noqa: SIM905
        "αβγδεζηθικλμνξοπρςστυφχψω",
        strict=True,
    )
)
_ACCENTS = {
    "acute": "\u0301",
    "breve": "\u0306",
    "caron": "\u030c",
    "cedil": "\u0327",
    "circ": "\u0302",
    "dot": "\u0307",
    "grave": "\u0300",
    "macr": "\u0304",
    "ogon": "\u0328",
    "ring": "\u030a",
    "tilde": "\u0303",
    "uml": "\u0308",
}


def unescape(text: str) -> str:
    """Replace the entities in a text.

    >>> unescape("red&hyph;tape&blank;&khgr; &Kuml; AT&T &amp;c")
    'red-tape χ K̈ AT&T &c'
    """
    if "&" not in text:
        return text
    return _ENTITY.sub(lambda found: _resolve(found[1], bool(found[2])), text)


@lru_cache(maxsize=4096)
def _resolve(name: str, closed: bool) -> str:
    if name in _TYPESETTING:
        return _TYPESETTING[name]
    if name[0] == "#":
        return html.unescape(f"&{name};")
    if not closed:
        cut_off = len(name) > 1 and any(whole.startswith(name) for whole in (*_TYPESETTING, "amp"))
        return html5.get(name, "&" if cut_off else f"&{name}")
    if f"{name};" in html5:
        return html5[f"{name};"]
    if name.endswith("gr") and (letter := _GREEK.get(name[:-2].lower())):
        return letter.upper() if name[0].isupper() else letter
    if name[1:] in _ACCENTS:
        return unicodedata.normalize("NFC", name[0] + _ACCENTS[name[1:]])
    # "R&D;" is text. Any other name stands for some sign, and must not become a word.
    return f"&{name};" if name.isupper() else "\ufffd"
