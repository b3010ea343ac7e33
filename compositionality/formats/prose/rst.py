"""reStructuredText, through the parser of docutils.

No directive or role is run. So Sphinx's are read like the standard ones, and none opens a file.
"""

import re
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states
from docutils.statemachine import StringList

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import LINE_END, Excerpt, LineFinder, Writer
from compositionality.formats.prose.html import read_fragment
from compositionality.formats.prose.passages import Extraction

_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]+\| +)?(\w[\w.+:-]*?) ?::(?: +|$)")
_OPTION = re.compile(r":([\w-]+):(?: +|$)")
_CODE_DIRECTIVES = frozenset({
    "code", "code-block", "sourcecode", "parsed-literal", "literalinclude", "highlight", "raw",
    "math", "doctest", "testcode", "testoutput", "testsetup", "testcleanup", "productionlist",
    "toctree", "index", "autosummary", "graphviz", "digraph", "graph", "mermaid", "uml", "plot",
    "ipython", "jupyter-execute", "prompt", "code-tab", "include", "unicode", "date",
})  # fmt: skip
# What follows the two colons of any other directive is a name, a path or a signature.
_PROSE_ARGUMENTS = frozenset({
    "admonition", "attention", "caution", "danger", "error", "hint", "important", "note", "tip",
    "warning", "seealso", "todo", "topic", "sidebar", "rubric", "centered", "table", "list-table",
    "csv-table", "contents", "replace", "epigraph", "highlights", "pull-quote", "impl-detail",
    "versionadded", "versionchanged", "versionremoved", "deprecated", "deprecated-removed",
    "dropdown", "tab", "tab-item", "card", "header", "footer", "title",
})  # fmt: skip
_PROSE_OPTIONS = frozenset({"alt", "caption", "synopsis", "description", "subtitle", "header"})
_PROSE_ROLES = frozenset({"emphasis", "strong", "dfn", "term", "abbr", "guilabel", "title", "t"})
_TARGET = re.compile(r"\s+<[^<>]*>$")
_ESCAPE = re.compile(r"\\(\\)|\\\s?")
_UNDERLINE = re.compile(r"([^\w\s]|_)\1++")
_SIGN_OF_MARKUP = re.compile(r"[*`|_]")
# The parser's line for a table's cell or a title may be off by a few.
_SHIFTS = (0, -1, 1, -2, 2, -3, 3)
_LONGEST_PARSED = 3000
"""The parser takes quadratic time in a paragraph, so a longer one is read as plain text."""
_BODY: Any = states.Body


def read_rst(source: Excerpt, found: Collector) -> None:
    document: Any = utils.new_document("", _settings())
    document.reading = reading = _Reading(source, found)
    inliner: Any = states.Inliner()
    inliner.interpreted = _interpreted
    lines = [line.expandtabs().rstrip() for line in LINE_END.split(source.text)]
    machine = states.RSTStateMachine(_STATES, "Body")
    document.reporter.attach_observer(reading.rescue)
    with found.quoted(quoting.rst):
        machine.run(StringList(lines, ""), document, inliner=inliner)
    with found.quoted(quoting.never):
        reading.finish()


def is_title(file: Extraction, offset: int) -> bool:
    """Whether this offset's line is underlined."""
    is_last = not LINE_END.search(file.source, offset)
    return not is_last and bool(_UNDERLINE.fullmatch(file.line(file.place(offset)[0] + 1).strip()))


class _Reading:
    """One file's blocks, as the parser meets them."""

    def __init__(self, source: Excerpt, found: Collector) -> None:
        self.found = found
        self._lines = LineFinder(source)
        self._refused: list[tuple[str, int]] = []

    def locate(self, block: str, line: int) -> Excerpt:
        """`line` counts from 1, as the parser's do."""
        near = (line - 1 + shift for shift in _SHIFTS)
        return self._lines.excerpt(
            block, next((at for at in near if self._lines.holds(block, at)), line - 1)
        )

    def rescue(self, message: nodes.system_message) -> None:
        """A block that the parser refuses, such as a crooked table, still holds prose."""
        for block in message.findall(nodes.literal_block):
            self._refused.append((block.astext(), message.get("line") or 1))

    def finish(self) -> None:
        for block, line in self._refused:
            # The error's line may be any of the block's. What was read after all no longer fits.
            for first in range(line, line - block.count("\n") - 3, -1):
                if self._lines.holds(block, first):
                    self.found.text(self._lines.excerpt(block, first), names=False)
                    break


class _Hooks:
    """What every state of the parser does differently here."""

    nested_sm_cache: list[Any] = []  # noqa: RUF012
    document: Any
    state_machine: Any

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.nested_sm_kwargs = {"state_classes": _STATES, "initial_state": "Body"}

    def inline_text(self: Any, text: str, lineno: int) -> tuple[list[nodes.Node], list[Any]]:
        block = self.document.reading.locate(text, lineno)
        if len(text) > _LONGEST_PARSED:
            self.document.reading.found.text(block, names=False)
            return [nodes.Text(text)], []
        if _SIGN_OF_MARKUP.search(text):
            block = _without_markup(
                block,
                self.inliner.parse(text, lineno, self.memo, self.parent)[0],
                self.document.reading.found,
            )
        self.document.reading.found.paragraph(block.sub(_ESCAPE, lambda match: match[1] or ""))
        return [nodes.Text(text)], []

    def table(self: Any, *arguments: Any) -> Any:
        # A cell's width is part of the table's syntax.
        with self.document.reading.found.quoted(quoting.never):
            return _BODY.table(self, *arguments)

    def comment(self: Any, match: re.Match[str]) -> Any:
        line, reading = self.state_machine.abs_line_number(), self.document.reading
        reading.found.comment(reading.locate(match.string[match.end() :], line))
        return _BODY.comment(self, match)

    def explicit_construct(self: Any, match: re.Match[str]) -> Any:
        directive = _DIRECTIVE.match(match.string)
        if not directive:
            return _BODY.explicit_construct(self, match)
        name = directive[1].lower()
        block, _, offset, blank_finish = self.state_machine.get_first_known_indented(
            directive.end(), strip_top=False
        )
        head = next((at for at, line in enumerate(block) if at and not line), len(block))
        options = next((at for at in range(head) if _OPTION.match(block[at])), head)
        for at in range(options, head):
            if (option := _OPTION.match(block[at])) and option[1] in _PROSE_OPTIONS:
                self.inline_text(block[at][option.end() :], offset + at + 1)
        if name == "raw" and any(block[head:]) and block[0].strip() == "html":
            reading = self.document.reading
            read_fragment(reading.locate("\n".join(block[head:]), offset + head + 1), reading.found)
        elif name not in _CODE_DIRECTIVES:
            if name in _PROSE_ARGUMENTS and options == head:
                head = 0
            elif name in _PROSE_ARGUMENTS:
                self.nested_parse(block[:options], offset, nodes.container())
            if any(block[head:]):
                quotes = [quoting.never] if name in ("csv-table", "glossary") else []
                with self.document.reading.found.quoted(*quotes):
                    self.nested_parse(block[head:], offset + head, nodes.container())
        return [nodes.comment()], blank_finish


_STATES: Any = tuple(type(state.__name__, (_Hooks, state), {}) for state in states.state_classes)


def _without_markup(block: Excerpt, parsed: list[nodes.Node], found: Collector) -> Excerpt:
    writer, at = Writer(block), 0
    for node in parsed:
        # docutils turns a backslash into a zero, which keeps the length.
        raw = node.rawsource if isinstance(node, nodes.Element) else str(node)
        start = block.text.find(raw.replace("\0", "\\"), at)
        if start < 0 or (isinstance(node, nodes.target) and not node.children):
            continue
        at = start + len(raw)
        if isinstance(node, nodes.Text | nodes.problematic):
            writer.copy(start, at)
        elif isinstance(node, nodes.emphasis | nodes.strong | nodes.reference | nodes.target):
            shown = "".join(map(str, node.findall(nodes.Text))).replace("\0", "\\")
            first = block.text.find(shown, start + raw.find("`") + 1, at)
            if first < 0:
                first = block.text.find(shown, start, at)
            writer.copy(*((first, first + len(shown)) if first >= 0 else (start, at)))
            # These words are also the name of what they point to.
            if raw.endswith(("_", "`")) and not raw.endswith((">`_", ">`__", ">`")):
                found.fix(block.cut(start, at))
        elif isinstance(node, nodes.footnote_reference | nodes.citation_reference):
            writer.gap(start, at)
        else:
            writer.thing(start, at)
    return writer.take()


def _interpreted(raw: str, text: str, role: str, line: int) -> tuple[list[nodes.Node], list[Any]]:
    shown = _TARGET.sub("", text)
    if role in _PROSE_ROLES or (shown != text and " " in shown):
        return [nodes.emphasis(raw, shown)], []
    return [nodes.literal(raw, text)], []


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    # Faults of style are not this reader's business: it neither prints them nor stops at them.
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    return settings
