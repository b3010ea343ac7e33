"""Markdown, through markdown-it: CommonMark with tables, front matter and admonitions."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import GAP, Excerpt, LineFinder
from compositionality.formats.prose.html import Flow, read_html
from compositionality.formats.prose.passages import MalformedError

_Rule = Callable[[StateInline, bool], bool]

_FRONT_MATTER = re.compile(
    r"---[ \t]*\r?\n(?=[\w#\"'-]+[^\n]*:|#)(.*?)^(?:---|\.\.\.)\s*?$", re.DOTALL | re.MULTILINE
)
_SHOWN_FRONT_MATTER = frozenset({"title", "subtitle", "description", "summary", "abstract"})
# MyST writes these as fences, and MkDocs indents them as code, but they hold prose.
_PROSE_FENCE = re.compile(
    r"\{(?:admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning"
    r"|dropdown|figure|sidebar|tab-item|tab-set|topic)\}"
)
_ADMONITION = ("!!! ", "??? ", "???+ ", '=== "')
_JSX_COMMENT = re.compile(r"\{/\*(.*)\*/\}", re.DOTALL)
# Beyond CommonMark: a footnote's mark, a task's box, the kind of an alert, a heading's anchor.
_UNSEEN = re.compile(
    r"\[\^[^\]\s]{1,80}+\]:?|^\[[ xX]\] |^\[![A-Za-z]++\]|^(?:!!!|\?\?\?\+?) [\w-]++|\{#[\w:-]++\}"
)
# As in Pandoc, so that two prices are no formula.
_FORMULA = re.compile(r"\$(?![\s\d])[^$\n]{1,200}+(?<!\s)\$(?!\d)")
_DEEPEST = 100
_DEEPEST_BRACKETS = 6


def read_markdown(source: Excerpt, found: Collector) -> None:
    if front := _FRONT_MATTER.match(source.text):
        from compositionality.formats.prose.yaml_messages import read_yaml

        try:
            read_yaml(source.cut(*front.span(1)), found, only=_SHOWN_FRONT_MATTER)
            source = source.cut(front.end(), len(source.text))
        except MalformedError:
            pass  # Then the dashes are rules, and what stands between them is prose.
    _blocks(source, found)


def _blocks(source: Excerpt, found: Collector) -> None:
    lines, last = LineFinder(source), ""
    for token in _parser().parse(source.text):
        if token.level >= _DEEPEST - 1:
            raise RecursionError  # The parser would drop what lies deeper.
        line = token.map[0] if token.map else 0
        if token.type == "inline":
            last, block = token.content, lines.excerpt(token.content, line)
            if comment := _JSX_COMMENT.fullmatch(block.text):
                found.comment(block.cut(*comment.span(1)))
            elif not block.text.startswith("$$"):
                _inline(block, token.children or (), found)
        elif token.type == "html_block":
            read_html(lines.excerpt(token.content, line), found)
        elif token.type == "fence" and _PROSE_FENCE.match(token.info):
            _blocks(lines.excerpt(token.content, line + 1), found)
        elif token.type == "code_block" and last.startswith(_ADMONITION):
            _blocks(lines.excerpt(token.content, line), found)


def _inline(block: Excerpt, tokens: Sequence[Token], found: Collector) -> None:
    flow, at = Flow(block, found), 0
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
            flow.put(GAP, start, end)
        elif token.type == "image":
            flow.put(GAP, start, end)
            label = start + len("![")
            _inline(block.cut(label, label + len(token.content)), token.children or (), found)
        at = end
    flow.end_paragraph()


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST})
    parser.enable(["table", "strikethrough"]).disable("text_join")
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
