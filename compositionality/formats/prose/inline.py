"""What is no prose although no grammar says so: placeholders, addresses, and the stray markup of
plain text and of a program's strings.

Every repeat in these patterns is bounded or cannot run over the sign that opens it, so the time
stays linear.
"""

import html
import re

from compositionality.formats.prose.excerpts import GAP, THING, Excerpt

INLINE_TAGS = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "data", "del", "dfn", "em", "font",
    "i", "ins", "mark", "nobr", "s", "small", "span", "strike", "strong", "time", "u", "wbr",
})  # fmt: skip
"""HTML's elements that part no phrase."""

_ATTRIBUTE = (
    r"""\s++[\w:@-]++(?:\.[\w-]++)*+(?:\s*+=\s*+(?:"[^"]{0,9999}+"|'[^']{0,9999}+'|[^\s<>]++))?+"""
)
_MARKUP = re.compile(
    r"""
    (?=[&<`~\\*\]:]|^)(?:
      (?P<entity>&\#?\w{1,32};)
    | <!--(?P<comment>(?:(?!<!--).)*?)-->
    | <(?P<element>script|style|code|pre)\b[^<>]*+>(?:(?!<(?P=element)\b).)*?</(?P=element)\s*>
    | </?(?P<tag>[a-z][\w:.-]*+)(?:ATTRIBUTE){0,99}+\s*+/?>
    | <[?!][a-z][^<>]*+>
    # A fence counts only if it is closed. Tildes alone are as often a rule or an underline.
    | ^[ \t]*+(?P<fence>`{3,}+(?=[^`\n]*+\n)|~{3,}+(?=[ ]?[a-z][\w+-]*+\s*?\n))
      .*?^[ \t]*+(?P=fence)[`~]*+
    | (?<=\w)(?P<literal>::)\r?\n(?:[ \t]*+\r?\n)++(?P<indent>[ \t]++)[^\n]*+
      (?:\n(?:(?P=indent)[^\n]*+|[ \t\r]*+(?=\n)))*+
    # A backtick that an apostrophe closes is a quotation mark.
    | (?<!`)(?P<ticks>`{1,3}+)[^`\n]{1,500}+(?<!\s)(?P=ticks)(?![`\w])
    | \]\([^()\s]*+(?:\s"[^"\n]{0,200}")?\)
    | (?P<unseen>
          (?<![\w*])\*{1,3}+(?=\w) | (?<=[\w.,!?])\*{1,3}+(?![\w*])
        | ^[ ]{0,3}(?:>[ ]?)++
        | \\(?:emph|textbf|textit)\{(?=[^{}]*+\})
      )
    | (?P<tie>(?<=[a-z])~(?=[a-z]))
    # LaTeX's commands with an argument, and escapes in a program's strings.
    | \\[a-z]++(?=[{\[]) | \\[nrt]
    )
    """.replace("ATTRIBUTE", _ATTRIBUTE),
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.MULTILINE,
)

_PLACEHOLDER = re.compile(
    r"""
      [%$\#]?\{\{[^{}]*+\}\} | [%$\#]\{[\w.]++\} | \{%[^{}]*?%\}
    | \{\s*+(?!\#\s)[^{}\s"]*+(?:\s++[^{}\s"]++){0,2}+\s*+\} | \$t\([^()]*+\)
    | \{\s*+\w++\s*+,\s*+(?:number|date|time|spellout|ordinal|duration)\b[^{}]*+\}
    | %[a-z_]\w*+% | %\#@\w++@ | %L?(?:[1-9]|n)(?![\w$]|\.\d)
    | %(?:\(\w++\)|\d++\$)?[-+\#0]?\d{0,9}(?:\.\d{1,9})?(?:l{0,2}[diu]|[sf@])
    | (?<!\w)(?:[$@]|(?<![^\s(]):)[a-z_][\w.-]*+
    # Keys and file names: red_tape=, red_tape.py, menu.red_tape
    | (?<![\w.])(?=[a-z0-9.]*+_)(?:\w++(?:\.\w++)++|\w++(?=[ ]?=))
    # Addresses.
    | \b(?:[a-z]{2,10}://|www\.)[^\s<>"]*+
    | (?<![\w.+-])[\w.+-]++@[\w.-]++
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SIGN_OF_PLACEHOLDER = re.compile(r"[{%$@_]|:\S|[wW]{3}\.")

_NAME = re.compile(
    r"""(?<![\w./-])(?:
      --[a-z][\w-]*+
    | [^\W_]++(?:_++[^\W_]++)++
    | [\w/-]++\.[a-z]{2,5}+(?![\w-])
    )""",
    re.VERBOSE,
)
_SIGN_OF_NAME = re.compile(r"--[a-z]|_|\.[a-z]{2}")


def without_markup(excerpt: Excerpt) -> tuple[Excerpt, list[Excerpt]]:
    """The text without tags, emphasis and code, and its comments.

    >>> without_markup(Excerpt("<b>red</b>&#32;**tape**, `code`"))[0].text.replace(THING, "X")
    'red tape, X'
    """
    comments = []

    def replace(match: re.Match[str]) -> str:
        if match["comment"] is not None:
            comments.append(excerpt.cut(*match.span("comment")))
            return ""
        if match["entity"]:
            character = html.unescape(match[0])
            return THING if character == match[0] else character
        if tag := match["tag"]:
            return "" if tag.lower() in INLINE_TAGS else "\n" if tag.lower() == "br" else GAP
        if match["literal"]:
            return ":\n"
        if match["ticks"] or (match["element"] or "").lower() == "code":
            return THING
        return "" if match["unseen"] else " " if match["tie"] else GAP

    return excerpt.sub(_MARKUP, replace), comments


def without_placeholders(excerpt: Excerpt) -> Excerpt:
    """The text with a thing for each placeholder, key and address.

    >>> without_placeholders(Excerpt("Mail %(name)s at red-tape@example.org")).text.count(THING)
    2
    """
    if not _SIGN_OF_PLACEHOLDER.search(excerpt.text):
        return excerpt
    return excerpt.sub(_PLACEHOLDER, _thing)


def without_names(excerpt: Excerpt) -> Excerpt:
    """The text with a thing for each option, identifier and file name that is not marked as code.

    >>> without_names(Excerpt("Pass --dry-run or dry_run to dry-run.sh.")).text.replace(THING, "X")
    'Pass X or X to X.'
    """
    return excerpt.sub(_NAME, _thing) if _SIGN_OF_NAME.search(excerpt.text) else excerpt


def _thing(match: re.Match[str]) -> str:
    return THING
