"""Markdown and MDX, through markdown-it: CommonMark with tables, front matter and admonitions."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.dialects import (
    OPTIONS,
    PROSE_ARGUMENTS,
    PROSE_BODIES,
    without_dialects,
)
from compositionality.formats.prose.escapes import unescaped
from compositionality.formats.prose.excerpts import GAP, THING, Excerpt, LineFinder
from compositionality.formats.prose.html import Flow, read_fragment
from compositionality.formats.prose.passages import MalformedError, OtherKindError

_Rule = Callable[[StateInline, bool], bool]

_FRONT_MATTER = re.compile(
    r"---[ \t]*\r?\n(?=[\w#\"'-]+[^\n]*:|#)(.*?)^(?:---|\.\.\.)\s*?$", re.DOTALL | re.MULTILINE
)
_SHOWN_FRONT_MATTER = frozenset({
    "title", "subtitle", "description", "summary", "abstract", "excerpt", "tagline", "lead",
    "details", "caption", "alt", "sidebar_label", "sidebarTitle", "linkTitle", "linktitle",
})  # fmt: skip
_TOML_FRONT_MATTER = re.compile(
    r"\+\+\+[ \t]*\r?\n(.*?)^\+\+\+[ \t]*\r?$", re.DOTALL | re.MULTILINE
)
# tomllib tells no places.
_TOML = re.compile(
    r"""\#(?P<comment>[^\r\n]*+) | (?:(?<![\w.-])(?P<key>[\w.-]++)[ \t]*+=[ \t]*+)?(?:
      "{3}(?P<long_basic>(?:[^"\\]|\\.|"(?!""))*+)"{0,3} | '{3}(?P<long>(?:[^']|'(?!''))*+)'{0,3}
    | "(?P<basic>(?:[^"\\\n]|\\.)*+)"? | '(?P<literal>[^'\n]*+)'?
    )""",
    re.VERBOSE | re.DOTALL,
)
_DIRECTIVE = re.compile(r"\s*+\{([\w-]++)\}\s*+(.*)")
# What is indented under these is prose: MkDocs' admonitions and tabs, a footnote, a definition.
_HOLDS_PARAGRAPHS = re.compile(
    r"""^(?:!!![ ]|\?\?\?\+?[ ]|===\+?[ ]"|\[\^[^\]\s]++\]:|[ ]{0,3}[:~][ \t])""", re.MULTILINE
)
_LINK_TITLE = re.compile(r"""\s(?:"([^"]*+)"|'([^']*+)')\s*+\)\Z""")
# Beyond CommonMark: a footnote's mark, a task's box, the kind of an alert, a heading's anchor,
# the name of a role.
_UNSEEN = re.compile(
    r"\[\^[^\]\s]{1,80}+\]:?|^\[[ xX]\] |^\[![A-Za-z]++\]|^(?:!!!|\?\?\?\+?) [\w-]++|\{#[\w:-]++\}"
    r"|\{[\w:-]++\}(?=`)"
)
# As in Pandoc, so that two prices are no formula.
_FORMULA = re.compile(r"\$\$(?:[^$]|\$(?!\$))++\$\$|\$(?![\s\d])[^$\n]{1,200}+(?<!\s)\$(?!\d)")
_DEEPEST = 100
_DEEPEST_DIRECTIVES = 12
_DEEPEST_BRACKETS = 6


def read_markdown(source: Excerpt, found: Collector) -> None:
    _Reader(found, is_mdx=False).read(_after_front_matter(source, found))


def read_mdx(source: Excerpt, found: Collector) -> None:
    _Reader(found, is_mdx=True).read(_after_front_matter(source, found))


def _after_front_matter(source: Excerpt, found: Collector) -> Excerpt:
    if front := _TOML_FRONT_MATTER.match(source.text):
        for field in _TOML.finditer(source.text, *front.span(1)):
            value = source.cut(*field.span(field.lastindex or 0))
            if field["comment"] is not None:
                found.comment(value)
            elif field["key"] in _SHOWN_FRONT_MATTER:
                is_basic = field.lastgroup in ("basic", "long_basic")
                value, keys = unescaped(value) if is_basic else value, ((0, field["key"]),)
                quote = quoting.backslashed if is_basic else quoting.in_string
                found.text(value, keys, quote, names=False)
    elif front := _FRONT_MATTER.match(source.text):
        from compositionality.formats.prose.yaml_messages import leaves

        try:
            fields = list(leaves(source.cut(*front.span(1)), found))
        except MalformedError:
            return source  # Then the dashes are rules, and what stands between them is prose.
        except OtherKindError:
            fields = []
        for path, value, quotes in fields:
            if path and path[-1] in _SHOWN_FRONT_MATTER:
                found.text(value, ((0, ".".join(path)),), *quotes, names=False)
    return source.cut(front.end(), len(source.text)) if front else source


class _Reader:
    def __init__(self, found: Collector, is_mdx: bool) -> None:
        self._found, self._is_mdx = found, is_mdx
        self._depth = 0

    def read(self, source: Excerpt) -> None:
        self._blocks(without_dialects(source, self._found, self._is_mdx))

    def _blocks(self, source: Excerpt) -> None:
        # Each level parses all that it holds again.
        self._depth += 1
        if self._depth > _DEEPEST_DIRECTIVES:
            raise RecursionError
        found, lines, last, before = self._found, LineFinder(source), "", ""
        env: dict[str, Any] = {}
        tokens = _parser(self._is_mdx).parse(source.text, env)
        labels = frozenset(env.get("references", ()))
        for token in tokens:
            if token.level >= _DEEPEST - 1:
                raise RecursionError  # The parser would drop what lies deeper.
            line = token.map[0] if token.map else 0
            if token.type == "inline":
                last, block = token.content, lines.excerpt(token.content, line)
                if before == "heading_open":
                    found.fix(block)  # Its words are the address of its section.
                # A formula that is left open goes on after a blank line.
                if not block.text.startswith("$$") or "$$" in block.text[2:]:
                    _inline(block, self._children(token.content, env, labels), found)
            elif token.type == "html_block":
                read_fragment(lines.excerpt(token.content, line), found)
            elif token.type == "fence" and (directive := _DIRECTIVE.match(token.info)):
                self._directive(directive, lines, line, token.content)
            elif token.type == "fence" and token.map and _is_well_closed(token, *token.map):
                found.passed_over.append(lines.span(*token.map))
            elif token.type == "code_block" and _HOLDS_PARAGRAPHS.search(last):
                self._blocks(lines.excerpt(token.content, line))
            before = token.type
        self._depth -= 1

    def _children(self, block: str, env: dict[str, Any], labels: frozenset[str]) -> list[Token]:
        """Of the rest of the file, they depend only on the labels that links may have."""
        kept, key = self._found.parsed, (block, labels)
        children: list[Token] | None = None if kept is None else kept.get(key)
        if children is None:
            parser = _parser(self._is_mdx)
            children = parser.inline.parse(block, parser, env, [])
            if kept is not None:
                kept[key] = children
        return children

    def _directive(self, directive: re.Match[str], lines: LineFinder, line: int, body: str) -> None:
        """MyST writes its directives as fences."""
        name, argument = directive.groups()
        if name in PROSE_ARGUMENTS and argument:
            self._blocks(lines.excerpt(argument, line))
        if name in PROSE_BODIES:
            options = OPTIONS.match(body)
            text = lines.excerpt(body, line + 1).cut(options.end() if options else 0, len(body))
            if name in ("csv-table", "glossary"):
                self._found.fix(text)
            self._blocks(without_dialects(text, self._found, self._is_mdx))
        elif name == "eval-rst":
            from compositionality.formats.prose.rst import read_rst

            with self._found.quoted(quoting.never):
                read_rst(lines.excerpt(body, line + 1), self._found)


def _is_well_closed(fence: Token, first: int, stop: int) -> bool:
    """A fence that lost its partner runs to the file's end, or over the opening of the next."""
    return fence.content.count("\n") == stop - first - 2 and fence.markup not in fence.content


def _inline(block: Excerpt, tokens: Sequence[Token], found: Collector) -> None:
    flow, at = Flow(block, found, quoting.markdown), 0
    for token in tokens:
        start, end = token.meta.get("span", (at, at))
        if token.type == "text" and token.content:
            # Only marks of emphasis or a link's bracket can lie between.
            start = max(block.text.find(token.content, at), at)
            end = start + len(token.content)
            flow.put(token.content, start, end)
        elif token.type == "text_special":
            flow.put(token.content, start, end)
        elif token.type in ("softbreak", "hardbreak"):
            flow.put("\n", start, end)
        elif token.type == "html_inline":
            flow.markup(start, end)
        elif token.type == "code_inline":
            flow.put(THING, start, end)
        elif token.type == "link_close" and _is_own_label(block.text[start:end]):
            found.fix(block.cut(start, end))
        elif token.type == "image":
            flow.put(GAP, start, end)
            label = start + len("![")
            _inline(block.cut(label, label + len(token.content)), token.children or (), found)
        if token.type in ("link_close", "image") and (
            title := _LINK_TITLE.search(block.text, start, end)
        ):
            text = block.cut(*title.span(title.lastindex or 0))
            found.text(text, (), quoting.in_string, names=False)
        at = end
    flow.end_paragraph()


def _is_own_label(link: str) -> bool:
    """In `[red tape]` and `[red tape][]`, the words are what the address is looked up by."""
    return link.endswith("[]") or (link.endswith("]") and "][" not in link)


@cache
def _parser(is_mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST})
    parser.enable(["table", "strikethrough"]).disable("text_join")
    parser.core.ruler.disable("inline")
    if is_mdx:
        parser.disable(["code", "html_block"])
    for name in ("link", "image", "autolink", "html_inline", "entity", "escape"):
        parser.inline.ruler.at(name, _placed(getattr(rules_inline, name)))
    parser.inline.ruler.at("backticks", _placed(rules_inline.backtick))
    parser.inline.ruler.before("text", "extension", _placed(_extension))
    parser.inline.ruler.before("text", "open_brackets", _open_brackets)
    parser.block.ruler.at("reference", _reference)
    parser.block.ruler.at(
        "fence", _fence, {"alt": ["paragraph", "reference", "blockquote", "list"]}
    )
    return parser


def _placed(rule: _Rule) -> _Rule:
    """The rule, made to note where its token stands: markdown-it keeps only a block's lines."""

    def place(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > count:
            state.tokens[-1].meta["span"] = start, state.pos
        return matched

    return place


def _open_brackets(state: StateInline, silent: bool) -> bool:
    """Ends the search for a link's end early. Each open bracket would scan all that follow."""
    if is_hopeless := silent and state.level > _DEEPEST_BRACKETS:
        state.pos = state.posMax
    return is_hopeless


def _extension(state: StateInline, silent: bool) -> bool:
    """What the usual dialects add. The parser would hand it on as text."""
    for pattern, kind in ((_UNSEEN, "text_special"), (_FORMULA, "code_inline")):
        found = pattern.match(state.src, state.pos, state.posMax)
        if found and not (found[0][0] == "[" and state.src.startswith("(", found.end())):
            if not silent:
                state.push(kind, "", 0)
            state.pos = found.end()
            return True
    return False


def _reference(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A link's definition, unless it is a footnote, whose text would be taken for an address."""
    is_footnote = state.src.startswith("[^", state.bMarks[line] + state.tShift[line])
    return not is_footnote and rules_block.reference(state, line, end, silent)


def _fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A fence, unless it is a line of tildes that nothing closes: that parts a story's scenes."""
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()
    if set(text) == {"~"} and state.src.find(text, state.eMarks[line]) < 0:
        return False
    return rules_block.fence(state, line, end, silent)
