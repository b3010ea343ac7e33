"""The examples of the manual's pages, run in this process on small files and one small index.

test_readme.py and test_guides.py hold the README and the guides to more than this.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import openpyxl
import pytest
from click.testing import CliRunner

from app.cli import _root
from compositionality.checking import cache

DOCS = Path(__file__).parents[2] / "docs"
# The blocks of python.md are signatures, and doctests that run with their modules.
PAGES = {page.name: page.read_text("utf-8") for page in sorted(DOCS.glob("*.md"))}
del PAGES["python.md"]
# These need a network, a large corpus or a terminal of their own, so only their flags are read.
NOT_RUN = re.compile(
    r"compositionality (serve|lsp|download|index(?!.*--append))|wiktionary|--index (trec|news)"
)
SENTENCE = "The upgrade is a piece of cake."
GLOSSARY = "phrase,meaning\npark the llama,put off a decision\n"
RATINGS = "phrase,rating\nred tape,1\nred car,5\nwooden table,4\n"
USES = [
    {"phrase": "piece of cake", "text": SENTENCE, "label": "idiomatic"},
    {"phrase": "piece of cake", "text": "I ate a piece of cake.", "label": "literal"},
]
FILES = {
    "chapter.md": SENTENCE,
    "docs/setup.md": f"# Setup\n\n{SENTENCE}\n",
    **{f"docs/{name}.md": "Open the file.\n" for name in "abc"},
    "docs/glossary.csv": GLOSSARY,
    "glossary.csv": GLOSSARY,
    "ratings.csv": RATINGS,
    "ratings.tsv": RATINGS.replace(",", "\t"),
    "uses.csv": f"phrase,text\npiece of cake,{SENTENCE}\n",
    "uses.jsonl": "\n".join(map(json.dumps, USES)),
    "messages.xml": f'<resources><string name="help">{SENTENCE}</string></resources>',
    "approved.txt": "red tape\n",
    "treebank.conllu": "1\tred" + "\t_" * 8 + "\n2\ttape" + "\t_" * 8 + "\n\n",
    "synonyms.txt": "red tape => red_tape, red tape\n",
    "next-week/a.txt": "The agency cut the red tape again.",
    "redacted.jsonl": '{"id": "memo-7", "text": "The password is withheld."}',
}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGES[page])


def commands(page):
    """Each line of ours, with the output that is shown below it."""
    found = []
    for block in blocks(page, "(?:sh|console)"):
        prompted = re.split(r"(?m)^\$ ", block)[1:]
        found += [entry.partition("\n")[::2] for entry in prompted or block.splitlines()]
    return [(line, shown) for line, shown in found if line.startswith("compositionality ")]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, small_index):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    book = openpyxl.Workbook()
    book.active.append(["red tape"])
    book.save("terms.xlsx")
    shutil.copytree(small_index, "my-index")
    monkeypatch.setattr(cache, "cache_dir", lambda: tmp_path / ".cache")
    monkeypatch.setenv("COMPOSITIONALITY_DICTIONARY_FOLDER", str(tmp_path / ".dictionaries"))
    monkeypatch.setattr("compositionality.resources.starter_index_dir", lambda: small_index)
    monkeypatch.setenv("COMPOSITIONALITY_INDEX", str(small_index))
    monkeypatch.setenv("COMPOSITIONALITY_REFERENCE", str(small_index))


def read_flags(words):
    command = _root
    while isinstance(command, click.Group):
        command = command.get_command(click.Context(command), words.pop(0))
    command.make_parser(click.Context(command)).parse_args(words)


@pytest.mark.parametrize("page", list(filter(commands, PAGES)))
def test_the_commands_run(page):
    for line, shown in commands(page):
        command, _, target = line.partition(" > ")
        words = shlex.split(command, comments=True)[1:]
        if NOT_RUN.search(line):
            read_flags(words)
            continue
        result = CliRunner().invoke(_root, words, catch_exceptions=False, standalone_mode=False)
        finds = words[0] == "check" and "--write-baseline" not in words
        assert (result.return_value or result.exit_code) == finds, (line, result.output)
        assert result.output, line
        if shown:
            assert result.stdout.split()[: len(shown.split())] == shown.split()
        if target:
            Path(target).write_bytes(result.stdout_bytes)


@pytest.mark.parametrize(
    "block",
    [
        pytest.param(block, id=f"{page}-{number}")
        for page in PAGES
        for number, block in enumerate(blocks(page, "python"), 1)
    ],
)
def test_the_python_runs(block, capsys):
    # What starts processes, or loads pyserini's own classes, is a program of its own.
    if re.search("__main__|pyserini", block):
        Path("example.py").write_text(block)
        subprocess.run([sys.executable, "example.py"], check=True)
        return
    exec(block, {"__name__": __name__})
    assert bool(capsys.readouterr().out.strip(" \n[]")) == ("print(" in block)
