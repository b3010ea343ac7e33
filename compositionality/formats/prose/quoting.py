r"""How new words are written at a place in a file.

Each function gives the words as that place spells them, or None if it cannot hold them. Places
nest, as Markdown does in a notebook's JSON, and so do these.

>>> backslashed(markdown('a "b" *c*'))
'a \\"b\\" \\\\*c\\\\*'
"""

import re
from collections.abc import Callable
from html import escape

Quote = Callable[[str], str | None]

_NOT_PLAIN_YAML = re.compile(r"(?i):(?!\S)|(?<!\S)#|^(?:yes|no|on|off|true|false|null|y|n)$")


def never(words: str) -> None:
    """A key, a source that translations hang on, or a format that is not written."""


def _unless(signs: str, words: str) -> str | None:
    return words if set(signs).isdisjoint(words) else None


def message(words: str) -> str | None:
    """Which of these signs a program's strings give a meaning, the file does not tell."""
    if words.endswith("'"):  # Before a brace, ICU takes it for a quotation mark.
        return None
    return _unless("{}<>%$@#|\\&_", words.replace(" & ", " ")) and words


def label(words: str) -> str | None:
    """In Qt and .NET, any ampersand marks an accelerator."""
    return _unless("&", words)


def doubled_apostrophes(words: str) -> str:
    return words.replace("'", "''")


def backslashed(words: str) -> str:
    return re.sub(r'["\\]', r"\\\g<0>", words)


def android(words: str) -> str:
    return re.sub(r"""["'\\]""", r"\\\g<0>", words)


def properties(words: str) -> str:
    """An escape means the same whether Java reads the file as Latin-1 or as UTF-8."""
    units = memoryview(words.replace("\\", "\\\\").encode("utf-16")).cast("H")[1:]
    return "".join(chr(unit) if unit < 0x80 else f"\\u{unit:04x}" for unit in units)


def plain_yaml(words: str) -> str | None:
    return None if _NOT_PLAIN_YAML.search(words) else words


def flow_yaml(words: str) -> str | None:
    return _unless(",[]{}?:", words) and plain_yaml(words)


def in_string(words: str) -> str | None:
    """A string of a template or of TOML, whose escapes differ from one to the next."""
    return _unless("'\"\\{}<>&%", words)


def xml(words: str) -> str:
    return escape(words, quote=False)


def cdata(words: str) -> str | None:
    return _unless("&<>]", words)


def html(words: str) -> str | None:
    """Any page may be a template."""
    return _unless("{}", xml(words))


def attribute(words: str) -> str | None:
    return _unless("{}", escape(words))


def markdown(words: str) -> str | None:
    return _unless("{}", re.sub(r"[\\`*_\[\]<>|~$#]|&(?=\S)", r"\\\g<0>", words))


def rst(words: str) -> str | None:
    return _unless("\\`*_|<>[]:", words)


def asciidoc(words: str) -> str | None:
    return _unless("\\`*_#^~+|<>[]{}:", words)


def latex(words: str) -> str | None:
    return _unless('\\~^<>|"[]', words) and re.sub(r"[&%$#_{}]", r"\\\g<0>", words)


def subtitle(words: str) -> str | None:
    return _unless("<>&{}", words)


def quoted_cell(words: str) -> str:
    return words.replace('"', '""')


def bare_cell(separator: str, words: str) -> str | None:
    return _unless(separator + '"', words)
