"""The parts of a text that are not prose."""

import re

_ATTRIBUTE = (
    r"""\s++[\w:@-]++(?:\.[\w-]++)*+(?:\s*+=\s*+(?:"[^"]{0,9999}+"|'[^']{0,9999}+'|[^\s<>]++))?+"""
)

# Every repeat is bounded or cannot run over the sign that opens it, so the time stays linear.
_NOT_PROSE = re.compile(
    r"""
      (?P<space>&(?:nbsp|\#160|\#xa0);)
    | (?P<soft>&(?:shy|\#173|\#xad);)
    | &\#?\w{1,32};
    | <!--(?:(?!<!--).)*?-->
    | <(?P<element>script|style|code|pre)\b[^<>]*+>(?:(?!<(?P=element)\b).)*?</(?P=element)\s*>
    | </?[a-z][\w:.-]*+(?:ATTRIBUTE){0,99}+\s*+/?>
    | <[?!][a-z][^<>]*+>
    # Markdown's code and link targets. A backtick that an apostrophe closes is a quotation mark.
    | ^[ ]{0,3}(?P<fence>```|~~~).*?(?:^[ ]{0,3}(?P=fence)|\Z)
    | (?<!`)`[^`\n]{1,500}+(?<!\s)`(?![`\w])
    | (?<=\])\([^()\s]*+(?:\s"[^"\n]{0,200}")?\)
    # Escapes in a program's strings, and LaTeX's commands with an argument.
    | \\[a-z]++(?=[{\[]) | \\[nrt]
    # Placeholders. The branches of an ICU message, which have several words, are prose.
    | \{\{[^{}]*+\}\} | \{%[^{}]*?%\}
    | \{\s*+(?!\#\s)[^{}\s"]*+(?:\s++[^{}\s"]++){0,2}+\s*+\}
    | %[a-z_]\w*+%
    | %(?:\(\w++\)|\d++\$)?[-+\#0]?\d{0,9}(?:\.\d{1,9})?[sdif@]
    | (?<!\w)(?:[$@]|(?<![^\s(]):)[a-z_][\w.-]*+
    # Keys and file names: red_tape=, red_tape.py, menu.red_tape
    | (?<![\w.])(?=[a-z0-9.]*+_)(?:\w++(?:\.\w++)++|\w++(?=[ ]?=))
    # Addresses.
    | \b(?:[a-z]{2,10}://|www\.)[^\s<>"]*+
    | (?<![\w.+-])[\w.+-]++@[\w.-]++
    """.replace("ATTRIBUTE", _ATTRIBUTE),
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
_FILLERS: dict[str | None, str] = {"space": " ", "soft": "\u00ad"}


def mask(text: str) -> str:
    """The text with markup and placeholders struck out. Offsets stay, and no phrase crosses them.

    >>> mask('<a title="red tape">{name}</a> fell')
    '|||||||||||||||||||||||||||||| fell'
    """
    return _NOT_PROSE.sub(lambda match: _FILLERS.get(match.lastgroup, "|") * len(match[0]), text)
