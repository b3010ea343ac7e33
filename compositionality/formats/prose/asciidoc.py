"""AsciiDoc, line by line. No parser for Python tells places, and nothing is included or run."""

import html
import re

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import GAP, THING, Excerpt, Writer

_LINE = re.compile(r"([^\r\n]*+)(?:\r?\r?\n|\r|\Z)")
_VERBATIM = re.compile(r"-{4,}+|\.{4,}+|\+{4,}+|/{4,}+|```[\w+-]*+")
_CONTAINER = re.compile(r"={4,}+|\*{4,}+|_{4,}+|~{4,}+|--")
_TABLE = re.compile(r"([|!,:])={3,}+")
_UNDERLINE = re.compile(r"([=~^+-])\1++")
_ATTRIBUTES = re.compile(r"\[(?:\[.*\]|[\w.#%,\"'{].*|)\]")
_CODE_STYLE = re.compile(
    r"\[(?:source|listing|literal|pass|comment|stem|latexmath|asciimath|plantuml|mermaid|ditaa"
    r"|graphviz|synopsis|(?=,))[,\]#.%]"
)
_PROSE_STYLE = re.compile(r"\[(?:normal|quote|verse|NOTE|TIP|IMPORTANT|WARNING|CAUTION)[,\]]")
_ENTRY = re.compile(r":(!?[\w-]++!?):(?:[ \t]++|$)")
_SHOWN_ENTRIES = frozenset({"description", "doctitle", "navtitle", "summary"})
_MACRO = re.compile(r"([a-z][\w-]*+)::[^\s\[]*+\[(.*)\]")
_CONDITIONS = frozenset({"ifdef", "ifndef", "ifeval", "endif"})
_HEADING = re.compile(r"[=#]{1,6}+[ \t]++|\.(?=[^\s.])")
_BREAK = re.compile(r"\+|'{3,}+|<{3,}+|---|\*\*\*")
_ITEM = re.compile(
    r"[ \t]*+(?:\*{1,5}+|-|\.{1,5}+|\d++\.|<(?:\d++|\.)>)[ \t]++(?:\[[ x*]\][ ])?"
    r"|(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):[ ]++"
)
_TERM = re.compile(r"(?<=[^\s:;])(?::{2,4}+|;;)(?:[ \t]++|$)")
_CELL_STYLE = r"(?:(?<!\S)[\d.+*<^>]{0,9}+[adehlmsv]?)?"
_CELLS = {
    **{sign: re.compile(rf"{_CELL_STYLE}(?<!\\)[{sign}]") for sign in "|!"},
    ",": re.compile(r'"|,(?! )'),
    ":": re.compile(":"),
}
# Each repeat is bounded, or cannot run over the sign that opens it, so the time stays linear.
_INLINE = re.compile(
    r"""(?=[^\sA-Z])(?:
      (?P<quote>["']`(?=\w)|(?<=[\w.,!?])`["'])
    | (?P<thing>
          ``(?:[^`]|`(?!`)){1,500}+`` | `[^`]{1,500}+` | \+\+\+.{1,500}?\+\+\+
        | (?<![\w+])\+{1,2}+[^\s+][^+]{0,200}+\+{1,2}+(?![\w+]) | \{[\w:-]++\}(?![^\s\[{]{0,200}+\[)
        | \b(?:pass|stem|latexmath|asciimath|kbd|menu|icon|link[a-z]++):[^\s\[]{0,200}+
          \[[^\[\]]*+\]
        | <<[^<>,]++>> | \b(?:xref|link|image):[^\s\[]{1,500}+\[\]
      )
    | (?P<unseen>\[\[[^\[\]]++\]\]\]? | \(\(\([^()]++\)\)\) | \[[.\#]?[\w.-]++\](?=[\#*_`]))
    | \b(?:footnote:[\w-]*+|image:[^\s\[]{1,500}+)\[(?P<aside>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]
    | (?:\b(?:https?|link|xref|mailto|btn):|\{[\w-]++\})[^\s\[]{0,500}+\[(?P<label>[^\[\]]*+)\]
    | <<[^<>,]++,[ ]*+(?P<reference>[^<>]++)>>
    | (?P<entity>&\#?\w{1,32};)
    | (?P<hard>(?<=[ ])\+(?=[\r\n]|\Z))
    | \*\*|\#\#|(?<![\w*\#])[*_\#]{1,3}+(?=[^\s*_\#])|(?<=[^\s*_\#])[*_\#]{1,3}+(?![\w*\#])
    )""",
    re.VERBOSE | re.DOTALL,
)
_SPACES = {"{nbsp}": " ", "{sp}": " ", "{empty}": "", "{apos}": "'", "{zwsp}": ""}
_LINK_OPTIONS = re.compile(r"\^\Z|,[ ]?[\w-]++=.*", re.DOTALL)


def read_asciidoc(source: Excerpt, found: Collector) -> None:
    with found.quoted(quoting.asciidoc):
        _Reader(source, found).read()


class _Reader:
    def __init__(self, source: Excerpt, found: Collector) -> None:
        self._source, self._found = source, found
        self._lines = [(line.start(), line[1].rstrip()) for line in _LINE.finditer(source.text)]
        self._writer = Writer(source)
        self._held = 0
        """The number of lines in the paragraph that is being written."""
        self._style = ""
        self._tables: list[str] = []
        self._follows_item = self._awaits_description = False

    def read(self) -> None:
        number = 0
        while number < len(self._lines):
            number = self._line(number)
        self._end_paragraph()

    def _line(self, number: int) -> int:
        """Reads what begins on this line, and returns the number of the line after it."""
        start, line = self._lines[number]
        end, style = start + len(line), self._style
        if not line:
            self._end_paragraph()
            self._follows_item = False
        elif self._is_underline(number):
            self._end_paragraph()
        elif _VERBATIM.fullmatch(line) or (_CONTAINER.fullmatch(line) and _CODE_STYLE.match(style)):
            return self._verbatim(number, line[:3] if line[0] == "`" else line)
        elif line.startswith("//"):
            self._found.comment(self._source.cut(start + 2, end))
        elif _CONTAINER.fullmatch(line) or _BREAK.fullmatch(line) or _TABLE.fullmatch(line):
            self._end_block()
            if _TABLE.fullmatch(line):
                is_open = line[0] in self._tables
                self._tables = self._tables[:-1] if is_open else [*self._tables, line[0]]
        elif _ATTRIBUTES.fullmatch(line):
            self._end_block()
            self._style = style if _CODE_STYLE.match(style) else line
        elif macro := _MACRO.fullmatch(line):
            if macro[1] not in _CONDITIONS:
                self._end_block()
            if macro[1] in ("image", "ifdef", "ifndef") and not _ENTRY.match(macro[2]):
                self._aside(self._source.cut(start + macro.start(2), end - 1))
        elif entry := _ENTRY.match(line):
            self._end_paragraph()
            if entry[1] in _SHOWN_ENTRIES:
                self._prose(self._source.cut(start + entry.end(), end))
            while self._lines[number][1].endswith(" \\") and number + 1 < len(self._lines):
                number += 1
        elif (not self._held or line[0] == "=") and (heading := _HEADING.match(line)):
            self._end_paragraph()
            title = self._source.cut(start + heading.end(), end)
            self._found.fix(title)  # Its words are the address of its section.
            self._prose(title)
        elif not self._held and self._is_code(line):
            return self._verbatim(number, "")
        else:
            self._text(start, line)
        return number + 1

    def _is_underline(self, number: int) -> bool:
        """Older documents underline a title with what is otherwise the fence of a block."""
        line, above = self._lines[number][1], self._lines[number - 1][1]
        fits = self._held == 1 and abs(len(line) - len(above)) <= 2 and above[-1:] not in ":."
        if is_title := fits and above[0].isalnum() and bool(_UNDERLINE.fullmatch(line)):
            start = self._lines[number - 1][0]
            self._found.fix(self._source.cut(start, start + len(above)))
        return is_title

    def _is_code(self, line: str) -> bool:
        """Whether a paragraph that opens with this line is a literal one."""
        if _CODE_STYLE.match(self._style):
            return True
        belongs = self._follows_item or self._awaits_description or self._tables
        is_prose = belongs or _PROSE_STYLE.match(self._style) or _ITEM.match(line)
        return line[0] in " \t" and not is_prose and not _TERM.search(line)

    def _verbatim(self, number: int, closing: str) -> int:
        is_comment = closing.startswith("/") or self._style.startswith("[comment")
        self._end_block()
        first = stop = number + bool(closing)
        while stop < len(self._lines) and self._lines[stop][1] != closing:
            if not closing and self._lines[stop][1] == "+":
                break
            stop += 1
        if is_comment and first < stop:
            last, line = self._lines[stop - 1]
            self._found.comment(self._source.cut(self._lines[first][0], last + len(line)))
        return stop + 1

    def _text(self, start: int, line: str) -> None:
        self._style, self._awaits_description = "", False
        at = len(line) - len(line.lstrip())
        if item := _ITEM.match(line):
            self._end_paragraph()
            at, self._follows_item = item.end(), True
        elif not self._tables and (term := _TERM.search(line)):
            self._end_paragraph()
            self._prose(self._source.cut(start + at, start + term.start()))
            at, self._follows_item = term.end(), True
            self._awaits_description = at == len(line)
        for cell in _CELLS[self._tables[-1]].finditer(line, at) if self._tables else ():
            self._writer.copy(start + at, start + cell.start())
            self._end_paragraph()
            at = cell.end()
        if at < len(line):
            self._writer.copy(start + at, start + len(line))
            self._writer.put("\n", start + len(line), start + len(line))
            self._held += 1
        if self._tables and self._tables[-1] in ",:":
            self._end_paragraph()

    def _end_block(self) -> None:
        self._end_paragraph()
        self._style, self._follows_item, self._awaits_description = "", False, False

    def _end_paragraph(self) -> None:
        self._held = 0
        paragraph = self._writer.take()
        if self._tables and self._tables[-1] in ",:":
            self._found.fix(paragraph)
        self._prose(paragraph)

    def _prose(self, text: Excerpt) -> None:
        if text.text:
            writer = Writer(text)
            self._inline(text, 0, len(text.text), writer)
            self._found.paragraph(writer.take())

    def _aside(self, text: Excerpt) -> None:
        self._prose(text.sub(_LINK_OPTIONS, lambda match: ""))

    def _inline(self, text: Excerpt, at: int, end: int, writer: Writer) -> None:
        for token in _INLINE.finditer(text.text, at, end):
            writer.copy(at, token.start())
            kind, at = token.lastgroup, token.end()
            if kind in ("label", "reference") and token[kind]:
                first, last = token.span(kind)
                options = _LINK_OPTIONS.search(text.text, first, last)
                self._inline(text, first, options.start() if options else last, writer)
            elif kind == "aside":
                self._aside(text.cut(*token.span(kind)))
                writer.put(THING * token[0].startswith("image"), *token.span())
            else:
                writer.put(_shown(kind, token[0]), *token.span())
        writer.copy(at, end)


def _shown(kind: str | None, token: str) -> str:
    if kind == "entity":
        return html.unescape(token)
    if kind == "quote":
        return token.strip("`")
    return _SPACES.get(token, THING) if kind in ("thing", "label") else GAP * (kind == "hard")
