"""What MDX, MyST and the generators of sites add to Markdown, taken out before it is parsed."""

import re

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import GAP, THING, Excerpt
from compositionality.formats.prose.inline import INLINE_TAGS
from compositionality.formats.prose.templates import TEMPLATE, Scanner

PROSE_ARGUMENTS = frozenset({
    "admonition", "attention", "caution", "danger", "error", "hint", "important", "note", "seealso",
    "tip", "warning", "todo", "dropdown", "sidebar", "margin", "topic", "tab", "tab-item", "card",
    "grid-item-card", "table", "list-table", "csv-table", "rubric", "versionadded",
    "versionchanged", "deprecated", "exercise",
})  # fmt: skip
"""MyST's directives whose argument is prose, as their body is."""
PROSE_BODIES = PROSE_ARGUMENTS | {
    "figure", "tab-set", "grid", "grid-item", "card-carousel", "epigraph", "glossary", "only",
    "toggle", "div", "container", "pull-quote", "highlights", "solution",
}  # fmt: skip
OPTIONS = re.compile(
    r"(?:[ \t]*+:[\w-]++:[^\n]*+\n)++|[ \t]*+---\r?\n(?:[^\n]++\n){1,30}?[ \t]*+---\r?\n|"
)
"""What may follow the first line of a directive."""

_CODE_DIRECTIVE = re.compile(
    r"code(?:-block|-cell)?|sourcecode|literalinclude|math|mermaid|raw|toctree|graphviz|eval-rst"
)
_BRACES = r"\{[^{}]*+\}"
for _ in range(6):
    _BRACES = rf"\{{(?:[^{{}}]++|{_BRACES})*+\}}"
_MARKDOWN = r"""
      (?P<ticks>`++|~{3,}+) | \\[{<`] | (?P<remark><!--)
    | ^[ \t]*+(?P<colons>:{3,}+)[ ]?(?:\{(?P<directive>[^{}\n]*+)\}|[\w-]*+)(?P<argument>[^\r\n]*+)
    | ^(?P<percent>%)(?=[ ])
    | ^(?P<target>\([\w.:/-]++\)=)(?=[ \t]*+\r?$)
    | TEMPLATE
""".replace("TEMPLATE", TEMPLATE)
_JSX = rf"""
    | ^(?P<module>(?:import|export)[ ](?=[{{*"'\w]))
    | (?P<jsx></?(?P<name>[A-Za-z][\w.:-]*+|(?=>))
        (?:\s*+(?:[\w:-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|{_BRACES}))?|{_BRACES})){{0,99}}+\s*+/?>)
    | (?!\{{\#)(?P<expression>{_BRACES})
"""
_GRAMMARS = {
    is_mdx: re.compile(
        rf"(?=[`~\\<{{]|^)(?:{_MARKDOWN}{_JSX * is_mdx})", re.VERBOSE | re.DOTALL | re.MULTILINE
    )
    for is_mdx in (False, True)
}
_BEFORE_FENCE = re.compile(r"(?:\A|[\r\n])[ \t>]*+(?:(?:[-*+:]|\d++[.)])[ ]++)?\Z")
_FENCE_INFO = re.compile(r"[^`\r\n]*+(?:[\r\n]|\Z)")
_CODE_SPAN = re.compile(r"(?:[^`\n]|\n(?![ \t\r]*+\n)){1,1000}+(`++)")
_AFTER_BLANK = re.compile(r"(?:\A|\n)[ \t\r]*+\n\Z|\A\Z")
_LINE = re.compile(r"[^\r\n]*+")
_ENDS_IN_TAG = re.compile(r"[^\r\n]{0,2000}+(?<=>)")
_JAVASCRIPT = re.compile(
    r"""(?P<open>[{(\[])|(?P<close>[})\]])|(?P<blank>\n(?=[ \t\r]*+\n)|\Z)|//[^\n]*+
    |"[^"\n]{0,500}+"|(?<!\w)'[^'\n]{0,500}+'|`[^`]*+`""",
    re.VERBOSE,
)
_JSX_TEXT = re.compile(r"<(?!code\b|pre\b)/?(?:[A-Za-z][^<>]*+)?(?<!=)>([^<>{}]++)(?=[<{])")
_NEAR = 80


def without_dialects(source: Excerpt, found: Collector, is_mdx: bool) -> Excerpt:
    """What is left is CommonMark. Code stays as it is."""
    return _Scanner(source, found, is_mdx).scan(_GRAMMARS[is_mdx])


class _Scanner(Scanner):
    def __init__(self, source: Excerpt, found: Collector, is_mdx: bool) -> None:
        super().__init__(source, found)
        self._is_mdx, self._is_unbalanced, self._block_end = is_mdx, False, -1

    def replacement(self, token: re.Match[str]) -> tuple[str | None, int]:
        start, end = token.span()
        groups = token.groupdict()
        if token[0][0] == "\\":
            return None, end
        if token["ticks"]:
            return None, self._after_code(token[0], start, end)
        if token["remark"]:
            if self._is_mdx:
                return self.comment(end, "-->")
            close = self.find("-->", end)
            return None, close.end() if close else end
        if token["colons"]:
            return self._directive(token)
        if token["target"]:
            return "", end
        if token["percent"] or groups.get("module"):
            if not self._opens_block(start):
                return None, end
            stop = self._line_end(end) if token["percent"] else self._module_end(end)
            if token["percent"]:
                self.found.comment(self.source.cut(end, stop))
            self._block_end = stop
            return "", stop
        if groups.get("jsx"):
            return self._element(token)
        if groups.get("expression"):
            # A template literal is as a rule a sample of code.
            if "`" not in token[0]:
                self.strings(_JSX_TEXT, start, end, quoting.never)
            return self.for_object(start, end), end
        return super().replacement(token)

    def is_in_code(self, at: int) -> bool:
        before = self.text[max(0, at - _NEAR) : at].rpartition("\n")[2]
        return not self._is_mdx and before.startswith(("    ", "\t"))

    def _line_end(self, at: int) -> int:
        line = _LINE.match(self.text, at)
        return line.end() if line else at

    def _opens_block(self, at: int) -> bool:
        follows = 0 <= self._block_end >= at - len("\r\n")
        return follows or bool(_AFTER_BLANK.search(self.text[max(0, at - _NEAR) : at]))

    def _after_code(self, ticks: str, start: int, end: int) -> int:
        before = self.text[max(0, start - _NEAR) : start]
        if len(ticks) > 2 and _BEFORE_FENCE.search(before) and _FENCE_INFO.match(self.text, end):
            # The body of a directive is scanned when its turn comes.
            close = self.find(rf"^[ \t>]*+{ticks[0]}{{{min(len(ticks), 9)},}}+[ \t]*+\r?$", end)
            return close.end() if close else end
        span = _CODE_SPAN.match(self.text, end)
        return span.end() if span and span[1] == ticks else end

    def _directive(self, token: re.Match[str]) -> tuple[str | None, int]:
        """A fence of colons. What it holds is Markdown like any other, unless it is code."""
        name, end = token["directive"], token.end()
        if _CODE_DIRECTIVE.fullmatch(name or "") and (close := self.find(r"^[ \t]*+:{3,}+", end)):
            return "", close.end()
        if name is None or name in PROSE_ARGUMENTS:
            # Docusaurus and VitePress give a title after the kind.
            with self.found.quoted(quoting.markdown):
                self.found.text(self.source.cut(*token.span("argument")), names=False)
        elif name.startswith((".", "#")):
            self.shown_attributes(*token.span())
        options = OPTIONS.match(self.text, self.text.find("\n", end) + 1 or end) if name else None
        return ("\n", options.end()) if options and options[0] else ("", end)

    def _module_end(self, start: int) -> int:
        """An import or export ends at the first blank line that is outside its brackets."""
        depth, first = 0, None
        for token in _JAVASCRIPT.finditer(self.text, start):
            depth += (token.lastgroup == "open") - (token.lastgroup == "close")
            if token.lastgroup == "blank":
                first = first or token.start()
                if depth <= 0 or self._is_unbalanced:
                    return token.start()
        self._is_unbalanced = True
        return first or start

    def _element(self, token: re.Match[str]) -> tuple[str | None, int]:
        (start, end), name = token.span(), token["name"]
        is_closing, is_empty = token[0].startswith("</"), token[0].endswith("/>")
        opens_code = self.is_code(name) and not is_closing and not is_empty
        if opens_code and (close := self.find(rf"</{name}\s*+>", end)):
            return self.for_object(start, close.end()), close.end()
        if name.islower() and not self.is_alone(start, end) and "{" not in token[0]:
            return None, end
        self.shown_attributes(start, end)
        if self.is_alone(start, end):
            return "", end
        if is_empty:
            return THING, end
        is_line = self.indent(start) is not None and _ENDS_IN_TAG.match(self.text, start)
        if is_line and name not in INLINE_TAGS:
            return "<div>", end
        return GAP if is_closing and self.text.startswith("<", end) else "", end
