"""Run this file to rewrite the reference in docs/python.md from the public names' docstrings.

It reads the source, since a field's docstring is gone once its module is imported.
"""

import ast
import functools
import inspect
import itertools
from pathlib import Path

from compositionality import options

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "python.md"
MARK = "<!-- `python tests/python_reference.py` writes the rest of this page. -->\n"
WIDTH = 96

PUBLIC = {
    "compositionality": "Scorer Annotator Checker Settings AnnotateOptions Language",
    "indexer": "build_index",
    "compositionality.annotation": "annotate_file annotate_files PlacedSpan",
    "compositionality.formats.prose": "extract",
    "compositionality.checking": "check CheckSettings find_settings read_settings Report Finding "
    "FileNotice Edit Place Fix Severities",
    "compositionality.dictionaries": "open_dictionaries Dictionary Entry Meaning",
    "compositionality.dictionaries.base": "spelling",
    "compositionality.dictionaries.glossary": "Glossary",
    "compositionality.dictionaries.adding": "add_glossary add_wiktionary remove_dictionary",
    "compositionality.dictionaries.listing": "list_dictionaries DictionaryInfo",
    "compositionality.discovery": "discover Filters is_cached signature synonyms_file",
    "compositionality.evaluation": "evaluate evaluate_uses read_uses compare agreement spearman "
    "bootstrap_interval Report Agreement Extreme Bin RatedResult UseFile UseRow UseReport Estimate "
    "JudgedUse Comparison Difference read_gold Gold Rated plot_bins",
    "compositionality.tables": "read_phrases read_phrase_list PhraseList TooLargeError",
    "compositionality.methods.distances": "",
    "compositionality.store": "read_info IndexInfo",
    "compositionality.results": "",
    "compositionality.concordance": "ConcordanceLine DocumentCount Spread Collocate Concordance",
    "compositionality.options": "ConcordanceOptions",
    "compositionality.text.language": "Words",
    "compositionality.text.morphology": "",
    "compositionality.text.tags": "Tag",
    "compositionality.matching.grammar": "Grammar",
    "compositionality.errors": "",
}
"""The public names by module. Where none is listed, all its classes and functions are public."""
PRIVATE = {"Record", "Scorer.query", "Scorer.observe", "Entry.record", "Job"}
PRIVATE |= {"Words.telling", "Words.reads_foreign"}
WITHOUT_MEMBERS = {"Grammar", "Glossary"}
"""A grammar's take the matcher's private types, and a glossary's are those of `Dictionary`."""


@functools.cache
def source(module):
    path = ROOT.joinpath(*module.split("."))
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return ast.parse(file.read_text("utf-8"))


def defined(tree, prefix=""):
    return {
        node.name: node
        for node in tree.body
        if isinstance(node, ast.ClassDef | ast.FunctionDef)
        and not node.name.startswith("_")
        and prefix + node.name not in PRIVATE
    }


def names(module):
    return PUBLIC[module].split() or list(defined(source(module)))


def definition(module, name):
    """Follows the imports to where the name is defined."""
    if node := defined(source(module)).get(name):
        return node
    [origin] = {
        node.module
        for node in ast.walk(source(module))
        if isinstance(node, ast.ImportFrom) and name in [alias.name for alias in node.names]
    }
    return definition(origin, name)


def docstring(node):
    text = ast.get_docstring(node)
    assert text, f"The public name {node.name} has no docstring."
    prose, prompt, example = text.partition(">>> ")
    return [prose.strip(), f"```pycon\n{prompt}{example}\n```"] if example else [prose]


def hint(node):
    return ast.unparse(node).strip("'") if isinstance(node, ast.Constant) else ast.unparse(node)


def parameter(argument, default):
    text = f"{argument.arg}: {hint(argument.annotation)}"
    return f"{text} = {ast.unparse(default)}" if default else text


def signature(node, name):
    given = node.args
    defaults = [None] * (len(given.args) - len(given.defaults)) + given.defaults
    parts = [parameter(a, d) for a, d in zip(given.args, defaults, strict=True) if a.annotation]
    parts += ["*"] if given.kwonlyargs else []
    parts += map(parameter, given.kwonlyargs, given.kw_defaults)
    parts += [f"**{given.kwarg.arg}"] if given.kwarg else []
    result = hint(node.returns)
    if any(ast.unparse(each).endswith("property") for each in node.decorator_list):
        return f"{name}: {result}"
    if len(line := f"{name}({', '.join(parts)}) -> {result}") <= WIDTH:
        return line
    return "\n".join([f"{name}(", *(f"    {part}," for part in parts), f") -> {result}"])


def fields(node):
    rows = []
    for item, after in itertools.pairwise([*node.body, None]):
        if isinstance(item, ast.AnnAssign) and not item.target.id.startswith("_"):
            kind = hint(item.annotation)
            said = inspect.cleandoc(after.value.value) if isinstance(after, ast.Expr) else ""
            if "Job" in map(ast.unparse, node.bases):
                option = options.declared(getattr(options, node.name))[item.target.id]
                kind, said = f"{kind} = {option.default!r}", f"{option.help} {said}"
            elif item.value and not ast.unparse(item.value).startswith("field("):
                kind += f" = {ast.unparse(item.value)}"
            cells = (f"`{item.target.id}`", f"`{kind}`", " ".join(said.split()))
            rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return ["\n".join(["| Field | Type and default | Meaning |", "|---|---|---|", *rows])] * bool(
        rows
    )


def described(node, name):
    """The paragraphs of a function, or of a class with its fields and methods."""
    if isinstance(node, ast.FunctionDef):
        return [f"```python\n{signature(node, name)}\n```", *docstring(node)]
    bases = [f"`{base}`" for base in map(ast.unparse, node.bases) if base not in PRIVATE]
    paragraphs = docstring(node) + [f"It derives from {' and '.join(bases)}."] * bool(bases)
    if name in WITHOUT_MEMBERS:
        return paragraphs
    paragraphs += fields(node)
    for method in defined(node, f"{name}.").values():
        paragraphs += described(method, f"{name}.{method.name}")
    return paragraphs


def refreshed(page):
    opening, _ = page.split(MARK)
    paragraphs = []
    for module in PUBLIC:
        paragraphs.append(f"## `{module}`")
        for name in names(module):
            paragraphs += [f"### `{name}`", *described(definition(module, name), name)]
    return opening + MARK + "\n" + "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text("utf-8")), "utf-8")
