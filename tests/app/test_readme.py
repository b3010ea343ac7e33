"""The README's examples, run as written, and the manual's links and generated table."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import metric_table
import pytest
from small_corpus import TEXTS

from compositionality import Scorer
from indexer import build_index

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text("utf-8")
NUMBER = re.compile(r"-?\d+\.\d+")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def shown(program):
    """Each command after a prompt, with the output below it."""
    entries = [e.partition("\n") for b in blocks("console") for e in re.split(r"(?m)^\$ ", b)[1:]]
    found = [(shlex.split(line), output) for line, _, output in entries if line.startswith(program)]
    assert found
    return found


def assert_same(found, written):
    assert NUMBER.sub("#", found).split() == NUMBER.sub("#", written).split()
    numbers = [list(map(float, NUMBER.findall(text))) for text in (found, written)]
    # The word vectors depend a little on the processor's arithmetic.
    assert numbers[0] == pytest.approx(numbers[1], abs=0.02)


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    index = tmp_path_factory.mktemp("starter") / "index"
    build_index("starter", index)
    return index


@pytest.fixture
def project(tmp_path):
    (tmp_path / "my-texts").mkdir()
    for number, text in enumerate(TEXTS):
        (tmp_path / "my-texts" / f"{number}.txt").write_text(text)
    (tmp_path / "ratings.csv").write_text("phrase,score\nred tape,1\nred car,5\nblue shirt,4\n")
    return tmp_path


def test_the_request_gives_what_is_shown(starter, start):
    [((*_, url, _, body), written)] = shown("curl")
    answer = start("--index", starter).http.post(url.partition(":8000")[2], content=body)
    assert_same(json.dumps(answer.json()), json.dumps(json.loads(written)))


@pytest.mark.parametrize(("command", "written"), shown("compositionality"))
def test_the_commands_give_what_is_shown(starter, spawn, tmp_path, command, written):
    for (_, text, _, name), _ in shown("echo"):
        (tmp_path / name).write_text(f"{text}\n")
    finds = command[1] == "check"
    env = {} if finds else {"COMPOSITIONALITY_INDEX": starter}
    with spawn(*command[1:], env=env, cwd=tmp_path) as process:
        output, errors = (each.decode() for each in process.communicate())
    assert process.returncode == finds, errors
    assert_same(output.partition("\nsignature")[0], written)


def test_the_commands_for_a_corpus_of_your_own(project, spawn):
    [block] = [block for block in blocks("sh") if block.startswith("compositionality")]
    for line in block.splitlines():
        with spawn(*shlex.split(line)[1:], cwd=project) as process:
            output, errors = process.communicate()
        assert process.returncode == 0, errors
        assert output


def test_the_python_example(project):
    [block] = blocks("python")
    (project / "example.py").write_text(block)
    output = subprocess.check_output([sys.executable, "example.py"], cwd=project, text=True)
    assert re.fullmatch(r"idiomatic .*red tape.*\n", output, re.IGNORECASE)


def test_idioms_score_well_below_plain_phrases_on_the_starter_index(starter):
    scorer = Scorer.open(starter)
    idioms = scorer.score_many(["red tape", "couch potato", "kick the bucket"])
    plain = scorer.score_many(["red car", "wooden table", "read a book"])
    assert max(r.score for r in idioms) + 0.2 < min(r.score for r in plain)
    assert [{r.label for r in each} for each in (idioms, plain)] == [{"idiomatic"}, {"literal"}]


def test_the_manuals_table_of_metrics_is_the_codes():
    page = metric_table.PAGE.read_text("utf-8")
    assert page == metric_table.refreshed(page), "Run python tests/metric_table.py"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    assert page.name == "README.md" or f"({page.relative_to(ROOT).as_posix()})" in README
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert heading in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]
