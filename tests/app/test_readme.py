"""The README's examples, run as written, and the manual's links and generated table."""

import csv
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


@pytest.fixture(scope="module")
def served(starter, start):
    return start("--index", starter)


@pytest.fixture
def project(tmp_path):
    (tmp_path / "my-texts").mkdir()
    for number, text in enumerate(TEXTS):
        (tmp_path / "my-texts" / f"{number}.txt").write_text(text)
    (tmp_path / "ratings.csv").write_text("phrase,score\nred tape,1\nred car,5\nblue shirt,4\n")
    return tmp_path


def test_the_request_gives_what_is_shown(served):
    [((*_, url, _, body), written)] = shown("curl")
    answer = served.http.post(url.partition(":8000")[2], content=body)
    assert json.loads(body).keys() == {"phrase"}
    # Each new entry changes the dictionary's version.
    shapes = (json.dumps(each) for each in (answer.json(), json.loads(written)))
    assert_same(*(re.sub(r"idioms@\w+", "idioms", each) for each in shapes))


def test_in_every_example_the_metrics_lean_the_way_of_the_verdict(served):
    route = served.http.get("/openapi.json").json()["paths"]["/compositionality"]["post"]
    examples = route["requestBody"]["content"]["application/json"]["examples"].values()
    bodies = [example["value"] for example in examples]
    bodies += [json.loads(command[-1]) for command, _ in shown("curl")]
    assert bodies[0].keys() == {"phrase"}
    assert "paper" in [body.get("preset") for body in bodies]
    for body in bodies:
        results = served.score(**body).json()["results"]
        if body.get("preset") == "paper":
            idiom, plain = results
            assert (idiom["label"], plain["label"]) == ("idiomatic", "literal")
            for name, metric in plain["metrics"].items():
                assert metric["direction"] * (metric["value"] - idiom["metrics"][name]["value"]) > 0
            continue
        for result in results:
            scaled = [m["scaled"] for m in result["metrics"].values() if m["value"] is not None]
            assert len(scaled) >= len(result["metrics"]) - 2
            leanings = {"literal" if each > 0.5 else "idiomatic" for each in scaled}
            assert leanings <= {result["label"]}, result


def test_each_metric_is_explained_as_the_preset_computes_it(served, run):
    for query, flags, preset, words in (
        ("", (), "phrase", "Number of terms"),
        ("?preset=paper", ("--preset", "paper"), "paper", "Number of ranks"),
    ):
        listed = served.http.get(f"/methods{query}").json()
        assert listed == json.loads(run("methods", "--output", "json", *flags).stdout)
        assert listed["preset"] == preset
        assert "Lioma" in listed["paper"]
        (hamming,) = (metric for metric in listed["metrics"] if metric["name"] == "hamming")
        assert hamming["summary"].startswith(words)


def test_the_table_and_the_csv_show_the_scaled_values(served, starter, run):
    cosrank = served.score(phrase="red tape").json()["results"][0]["metrics"]["cosrank"]
    command = ("score", "red tape", "--index", starter, "--metrics", "cosrank")
    assert f"{cosrank['scaled']:.2f} ({cosrank['value']:.3f})" in run(*command).stdout
    (row,) = csv.DictReader(run(*command, "--output", "csv").stdout.splitlines())
    assert float(row["cosrank_scaled"]) == pytest.approx(cosrank["scaled"], abs=1e-4)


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
