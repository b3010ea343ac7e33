"""The parts of a text that are not prose."""

import re

# Every repeat is bounded or cannot run over the sign that opens it, so the time stays linear.
_NOT_PROSE = re.compile(
    r"""
      <!--(?:(?!<!--).)*?-->
    | <(script|style|code|pre)\b[^<>]*>(?:(?!<\1\b).)*?</\1\s*>
    | <[/?!]?[a-z](?:"[^"<]*"|'[^'<]*'|[^<>"'])*+>      # Tags, with their attributes.
    | <[/?!]?[a-z][^<>]*+>
    | &\#?\w{1,32};
    | ^[ ]{0,3}(```|~~~).*?(?:^[ ]{0,3}\2|\Z)           # Markdown's code and link targets.
    | (?<!`)`[^`\n]{1,500}`(?!`)
    | (?<=\])\([^()\s]*+(?:\s"[^"\n]{0,200}")?\)
    | \[/?(?:url|img|color|size|font|quote)(?:=[^\[\]]*+)?\]
    | \\[a-z]+                                          # LaTeX commands and escapes.
    | \{\{[^{}]*+\}\} | \{%[^{}]*?%\}                   # Placeholders.
    | \{[^{}"\n]{0,100}\}
    | %[a-z_]\w*+%
    | %(?:\(\w+\)|\d+\$)?[-+\#0]?\d{0,9}(?:\.\d{1,9})?[sdif@]
    | (?<!\w)(?:[$@]|(?<![^\s(]):)[a-z_][\w.-]*+
    | \b(?:[a-z]{2,10}://|www\.)[^\s<>"]*+              # Addresses.
    | (?<![\w.+-])[\w.+-]++@[\w.-]++
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.MULTILINE,
)


def mask(text: str) -> str:
    """The text with markup and placeholders struck out. Offsets stay, and no phrase crosses them.

    >>> mask('<a title="red tape">{name}</a> fell')
    '|||||||||||||||||||||||||||||| fell'
    """
    return _NOT_PROSE.sub(lambda match: "|" * len(match[0]), text)
