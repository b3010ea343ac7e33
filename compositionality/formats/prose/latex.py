"""LaTeX, read token by token as TeX reads it, but without expanding macros.

A parser that builds a tree loses the rest of a file at the first macro that opens an environment
without closing it. Here nothing that is left open reaches past its paragraph.
"""

import re
import unicodedata
from bisect import bisect_left

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import Excerpt, Writer

_TOKEN = re.compile(
    r"""
      (?P<paragraph>(?:(?>\r\n?|\n)[ \t]*+){2,}+|&)
    | %(?P<comment>[^\r\n]*+)(?:(?>\r\n?|\n)[ \t]*+(?![\r\n]))?
    | \\(?P<accent>['`^"~=.])(?:\{(?P<braced>[a-zA-Z])\}|(?P<letter>[a-zA-Z]))
    | \\(?:verb\*?|lstinline(?:\[[^\]\n]*+\])?)(?P<bar>[^a-zA-Z\s{])[^\n]*?(?P=bar)
    | (?P<math>\$\$?|\\[(\[])
    | \\(?P<side>begin|end)\s*+\{(?P<environment>[^{}]*+)\}
    | \\(?P<command>[a-zA-Z@]++)\*?
    | \\(?P<symbol>.)
    | (?P<sign>[{}~]|``|'')
    """,
    re.VERBOSE | re.DOTALL,
)
_BRACE = re.compile(r"\\(?:url|href)\{[^{}\n]*+(?=\})|\\.|[{}]|%[^\r\n]*+", re.DOTALL)
_BLANK_LINE = re.compile(r"(?>\r\n?|\n)[ \t]*+[\r\n]|\Z")
_OPTIONAL = re.compile(r"\[[^\[\]]{0,999}+\]")
_ARGUMENT = re.compile(
    r"[ \t]*+(?:\r?\n[ \t]*+)?(?:(\{)|\[[^\[\]]{0,999}+\]|(\\[a-zA-Z@]++[#\d]*+))"
)
_CLOSE_MATH = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}
_ACCENTS = dict(zip("'`^\"~=.", "\u0301\u0300\u0302\u0308\u0303\u0304\u0307", strict=True))
_SYMBOLS = {"\\": "\n", "-": "", "/": "", "@": "", **dict.fromkeys(",;: \r\n", " ")}
_SIGNS = {"~": " ", "``": "“", "''": "”"}

_NOT_PROSE_ENVIRONMENTS = frozenset({
    "verbatim", "Verbatim", "lstlisting", "minted", "alltt", "comment", "filecontents",
    "equation", "align", "alignat", "gather", "multline", "flalign", "eqnarray", "math",
    "displaymath", "tikzpicture", "picture", "algorithmic", "thebibliography",
})  # fmt: skip
_ENVIRONMENT_ARGUMENTS = {"tabular": 1, "longtable": 1, "minipage": 1, "tabularx": 2}
# How many of a command's first arguments are no prose.
_NOT_PROSE_ARGUMENTS = {
    **dict.fromkeys((
        "texttt", "code", "lstinline", "url", "path", "ref", "eqref", "pageref", "autoref", "cref",
        "Cref", "nameref", "includegraphics", "input", "include", "usepackage", "documentclass",
        "RequirePackage", "bibliography", "bibliographystyle", "addbibresource", "lstinputlisting",
        "hypersetup", "lstset", "tikzset", "gls", "ensuremath", "pagestyle", "href", "textcolor",
        "color", "label", "index", "vspace", "hspace",
    ), 1),
    **dict.fromkeys((
        "newcommand", "renewcommand", "providecommand", "DeclareMathOperator", "def", "let",
        "setlength", "setcounter", "mintinline", "inputminted", "multicolumn", "newtheorem",
    ), 2),
    **dict.fromkeys(("newenvironment", "renewenvironment", "definecolor"), 3),
}  # fmt: skip
# These print nothing of their own, so they part no phrase.
_UNSEEN = frozenset({
    "emph", "textbf", "textit", "textsl", "textsc", "textsf", "textrm", "textup", "textnormal",
    "underline", "uline", "mbox", "em", "it", "bf", "sl", "sc", "itshape", "bfseries", "small",
    "large", "Large", "href", "textcolor", "color", "label", "index", "xspace", "hl", "alert",
    "linebreak", "newline", "protect", "noindent",
})  # fmt: skip
_HEADINGS = frozenset({
    "part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph",
    "title", "author", "caption", "frametitle", "item", "par",
})  # fmt: skip
_THINGS = frozenset({
    "texttt", "code", "lstinline", "mintinline", "url", "path", "ref", "eqref", "pageref",
    "autoref", "cref", "Cref", "nameref", "gls", "ensuremath",
})  # fmt: skip
_SHORTHAND = re.compile(
    r"\\(?:(?:re)?newcommand\*?|def)\s*+\{?\\([a-zA-Z]++)\}?\s*+\{\s*+\\(begin|end)\{(\w++)\*?\}\s*+\}"
)
# \iff is an arrow, and \ifthenelse takes its branches as arguments.
_CONDITION = re.compile(
    r"\\(?:(?P<opens>if(?!f\b|thenelse|toggle|bool|def\b)[a-zA-Z@]*+)|(?P<other>else)\b|(?P<ends>fi)\b"
    r"|newif\s*+\\\w++|.)|%[^\r\n]*+"
)
_NOTES = frozenset({"footnote", "marginpar", "thanks"})


def read_latex(source: Excerpt, found: Collector) -> None:
    with found.quoted(quoting.latex):
        _Reader(source, found).read(0, len(source.text))


class _Reader:
    def __init__(self, source: Excerpt, found: Collector) -> None:
        self._source, self._text, self._found = source, source.text, found
        self._group_ends = _group_ends(source.text)
        self._blank_lines = [blank.start() for blank in _BLANK_LINE.finditer(source.text)]
        # What a search did not find is not searched for again, or the time would be quadratic.
        self._never_closed: set[str] = set()
        self._open_until: dict[str, int] = {}
        self._branch_ends = _branch_ends(source.text) if "\\iffalse" in source.text else {}
        shorthands = _SHORTHAND.findall(source.text)
        closers = {name: macro for macro, side, name in shorthands if side == "end"}
        self._closers = {
            macro: f"\\{closers.get(name, f'end{{{name}}}')}"
            for macro, side, name in shorthands
            if side == "begin" and name in _NOT_PROSE_ENVIRONMENTS
        }
        """For each of the file's own macros that opens a formula or code, what closes it."""

    def read(self, at: int, end: int) -> None:
        writer = Writer(self._source)
        while token := _TOKEN.search(self._text, at, end):
            writer.copy(at, token.start())
            at = min(self._token(token, writer), end)
        writer.copy(at, end)
        self._found.paragraph(writer.take())

    def _token(self, token: re.Match[str], writer: Writer) -> int:
        """Writes what the token prints, and returns where reading goes on."""
        start, end = token.span()
        if token["command"]:
            return self._command(token["command"], start, end, writer)
        if token["side"]:
            self._found.paragraph(writer.take())
            return self._environment(token["environment"], end) if token["side"] == "begin" else end
        if token["paragraph"]:
            self._found.paragraph(writer.take())
        elif token["comment"] is not None:
            self._found.comment(self._source.cut(*token.span("comment")))
        elif token["accent"]:
            letter = (token["braced"] or token["letter"]) + _ACCENTS[token["accent"]]
            writer.put(unicodedata.normalize("NFC", letter), start, end)
        elif token["symbol"]:
            writer.put(_SYMBOLS.get(token["symbol"], token["symbol"]), start, end)
        elif token["sign"]:
            writer.put(_SIGNS.get(token["sign"], ""), start, end)
        else:
            if closing := _CLOSE_MATH.get(token["math"]):
                limit = self._blank_lines[bisect_left(self._blank_lines, end)]
                is_open = self._open_until.get(closing) == limit
                if (close := -1 if is_open else self._text.find(closing, end, limit)) < 0:
                    self._open_until[closing] = limit
                end = end if close < 0 else close + len(closing)
            writer.thing(start, end)
        return end

    def _command(self, name: str, start: int, end: int, writer: Writer) -> int:
        if name == "iffalse" and start in self._branch_ends:
            self._found.passed_over.append((start, self._branch_ends[start]))
            return self._branch_ends[start]
        if name in self._closers and (close := self._closing(self._closers[name], end)):
            self._found.paragraph(writer.take())
            return close
        if name in _HEADINGS:
            self._found.paragraph(writer.take())
        if name in _HEADINGS or name in _NOTES:
            optional = _OPTIONAL.match(self._text, end) if name != "item" else None
            end = optional.end() if optional else end
            if end in self._group_ends:
                self.read(end + 1, self._group_ends[end] - 1)
                return self._group_ends[end]
            return end
        end = self._skip(end, 1 if "cite" in name else _NOT_PROSE_ARGUMENTS.get(name, 0))
        if name in _THINGS or "cite" in name:
            writer.thing(start, end)
        elif name not in _UNSEEN:
            writer.gap(start, end)
        return end

    def _environment(self, name: str, at: int) -> int:
        is_code = name.rstrip("*") in _NOT_PROSE_ENVIRONMENTS
        if is_code and (close := self._closing(f"\\end{{{name}}}", at)):
            if name in ("comment", "thebibliography"):
                self._found.passed_over.append((at, close))
            return close
        return self._skip(at, _ENVIRONMENT_ARGUMENTS.get(name, 0))

    def _closing(self, closer: str, at: int) -> int | None:
        """The offset after the next of these."""
        if closer not in self._never_closed and (close := self._text.find(closer, at)) >= 0:
            return close + len(closer)
        self._never_closed.add(closer)
        return None

    def _skip(self, at: int, arguments: int) -> int:
        """The end of so many arguments, and of the optional ones among them."""
        while arguments and (argument := _ARGUMENT.match(self._text, at)):
            at = argument.end()
            if argument[1]:
                at = self._group_ends.get(at - 1, at)
            arguments -= argument.lastindex is not None
        return at


def _branch_ends(text: str) -> dict[int, int]:
    r"""For each condition that is closed, the offset after its `\else` or `\fi`."""
    ends: dict[int, int] = {}
    opened = []
    for token in _CONDITION.finditer(text):
        if token["opens"]:
            opened.append(token.start())
        elif token.lastgroup and opened:
            ends.setdefault(opened.pop() if token["ends"] else opened[-1], token.end())
    return ends


def _group_ends(text: str) -> dict[int, int]:
    """For each opening brace that is closed, the offset after its partner."""
    ends, opened = {}, []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}":
            if opened:
                ends[opened.pop()] = brace.end()
        elif brace[0].startswith(("\\url{", "\\href{")):
            # An address may hold a percent sign, which begins no comment there.
            opened.append(text.index("{", brace.start()))
    return ends
