"""Template languages within a page: Jinja, Django, Liquid, Hugo, Handlebars, ERB, and MDX's JSX.

Their comments and code are taken out before the page's own parser sees it.
"""

import re

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import GAP, THING, Excerpt, Writer

TEMPLATE = r"""
      (?P<comment>\{\s*+/\*|\{\{-?[ ]?/\*|\{\{!(?:--)?|<%\#|\{%-?[ ]*+\#
        |(?<!\$)\{\#(?=[\s-]|[^{}\n]*+(?<=\#)\}))
    | \{%[-+]?\s*+(?P<tag>\w*+)(?:[^{}%]|%(?!\})|\{\{?[^{}]*+\}\}?){0,9999}+%\}
    | \{\{[<%]\s*+(?P<shortcode>/?[\w/.-]++)[^{}]*?[>%]\}\}
    | (?P<value>\{\{\{?(?:(?!</|\n[ \t\r]*+\n)[^{}])*+\}\}\}?|<%(?:(?!<%|%>).){0,9999}+%>)
"""
"""What opens each. A pattern that extends this one keeps its groups."""

_SIGN = re.compile(r"\{[{%#]|<%")
# A page about templates shows their tags as code, one at a time.
_SAMPLE = r"(?P<sample><code\b(?:(?!</?code).)*+</code>)"
_TOKEN = re.compile(rf"(?=[{{<])(?:{_SAMPLE}|{TEMPLATE})", re.VERBOSE | re.DOTALL)
_COMMENT_ENDS = {
    "{/*": r"\*/\s*+\}", "{{/*": r"\*/[ ]?-?\}\}", "{{!": r"\}\}", "{{!--": r"--\}\}",
    "<%#": "%>", "{%#": r"-?%\}", "{#": r"-?\#\}", "<!--": "-->",
}  # fmt: skip
_CODE = re.compile(
    r"(?i)highlight|code(?:-?block|-?toggle|_?sample)?|mermaid|katex|math|plantuml|graphviz|schema"
    r"|javascript|stylesheet|style|script|pre|terminal|syntaxhighlighter"
)
# These print nothing, so a phrase may run over them.
_SILENT = re.compile(r"end\w*|if|unless|for|with|raw|verbatim|block\w*|trans|load|set|assign|case")
_BRANCH = frozenset({"else", "elif", "elsif", "when", "empty", "plural", "pluralize", "endblock"})
_TRANSLATED_BLOCKS = frozenset({"trans", "blocktrans", "blocktranslate"})
_STRING = r"""(?:"((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)')"""
_TRANSLATED = re.compile(rf"(?:\b(?:_|n?gettext)\(|\{{%-?\s*+trans(?:late)?\s)\s*+{_STRING}")
_SHOWN = re.compile(
    r"[\s{,](?:title|label|description|caption|alt|summary|placeholder|aria-label|subtitle|header|text"
    rf"|tip|content)(?:=\{{?+|:[ ]*+){_STRING}"
)
_REST_OF_LINE = re.compile(r"[ \t]*+(?:[\r\n]|\Z)")
_ESCAPED_QUOTE = re.compile(r"""\\(["'])""")
_DEEPEST_INDENT = 80


def without_templates(source: Excerpt, found: Collector) -> Excerpt:
    """The page with a thing for each value that is filled in."""
    return Scanner(source, found).scan(_TOKEN) if _SIGN.search(source.text) else source


class Scanner:
    """One pass over a page, which copies all that no token stands for."""

    def __init__(self, source: Excerpt, found: Collector) -> None:
        self.source, self.text, self.found = source, source.text, found
        self.writer = Writer(source)
        # What a search did not find is not searched for again, or the time would be quadratic.
        self._missing: set[str] = set()
        self._fixed_until = 0

    def scan(self, grammar: re.Pattern[str]) -> Excerpt:
        copied = at = 0
        while token := grammar.search(self.text, at):
            new, at = self.replacement(token)
            if new is not None:
                self.writer.copy(copied, token.start())
                self.writer.put(new, token.start(), at)
                copied = at
        if not copied:
            return self.source
        self.writer.copy(copied, len(self.text))
        return self.writer.take()

    def replacement(self, token: re.Match[str]) -> tuple[str | None, int]:
        """What stands for the token, or None to keep it; and where it ends."""
        start, end = token.span()
        if token.lastgroup == "sample":
            return None, end
        if token["comment"]:
            opening = re.sub(r"\s|(?<=\{\{)-|(?<=%)-", "", token[0])
            return self.comment(end, _COMMENT_ENDS[opening])
        name = token["tag"] or token["shortcode"] or ""
        closing = (
            rf"\{{%-?\s*+end{name}\s*+-?%\}}"
            if token["tag"]
            else rf"\{{\{{[<%]\s*+/\s*+{re.escape(name)}\s*+[>%]\}}\}}"
        )
        if name == "comment":
            return self.comment(end, closing)
        if self.is_code(name) and (close := self.find(closing, end)):
            return self.for_object(start, close.end()), close.end()
        if not self.is_in_code(start):
            self.strings(_TRANSLATED, start, end, quoting.never)
            if name:
                self.shown_attributes(start, end)
        if name in _TRANSLATED_BLOCKS and token["tag"] and not _TRANSLATED.match(token[0]):
            self._fix_until(closing, end)
        if name in _BRANCH:
            return "" if self.is_alone(start, end) else GAP, end
        if (_SILENT.fullmatch(name) and not _TRANSLATED.match(token[0])) or name.startswith("/"):
            return "", end
        return self.for_object(start, end) if name else THING, end

    def _fix_until(self, closing: str, start: int) -> None:
        """The text of such a block is a `msgid`."""
        if start >= self._fixed_until and (close := self.find(closing, start)):
            self._fixed_until = close.start()
            self.found.fix(self.source.cut(start, close.start()))

    def is_code(self, name: str) -> bool:
        return _CODE.fullmatch(name) is not None

    def is_in_code(self, at: int) -> bool:
        """Whether the page shows this tag as a sample."""
        return False

    def comment(self, start: int, closing: str) -> tuple[str | None, int]:
        if not (close := self.find(closing, start)):
            return None, start
        self.found.comment(self.source.cut(start, close.start()))
        return "", close.end()

    def find(self, pattern: str, start: int) -> re.Match[str] | None:
        if pattern in self._missing:
            return None
        found = re.compile(pattern, re.MULTILINE).search(self.text, start)
        if not found:
            self._missing.add(pattern)
        return found

    def for_object(self, start: int, end: int) -> str:
        return "" if self.is_alone(start, end) else THING

    def indent(self, at: int) -> str | None:
        """What stands before this offset on its line, if that is blank."""
        first = max(0, at - _DEEPEST_INDENT)
        before = self.text[first:at]
        words = before.rstrip(" \t")
        return before[len(words) :] if not words or words[-1] in "\r\n" else None

    def is_alone(self, start: int, end: int) -> bool:
        return self.indent(start) is not None and bool(_REST_OF_LINE.match(self.text, end))

    def shown_attributes(self, start: int, end: int) -> None:
        self.strings(_SHOWN, start, end, quoting.in_string)

    def strings(self, pattern: re.Pattern[str], start: int, end: int, quote: quoting.Quote) -> None:
        for string in pattern.finditer(self.text, start, end):
            text = self.source.cut(*string.span(string.lastindex or 0))
            with self.found.quoted(quote):
                self.found.text(text.sub(_ESCAPED_QUOTE, lambda match: match[1]), names=False)
