"""What release 6b0e938 wrote for a user opens whole and works. `record_stored.py` made it."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from indexing.corpora import generation, stored_arrays
from promises.record_stored import APPENDED, FIRST, STORED, records

from compositionality import Scorer
from compositionality.errors import BuildError
from compositionality.store import read_info
from indexer import build_index

TEXTS = FIRST | APPENDED


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


@pytest.fixture
def run(stored):
    def run(*words):
        return subprocess.run(
            [sys.executable, "-m", "app", *words],
            cwd=stored / "project",
            env=os.environ | {"COMPOSITIONALITY_DICTIONARY_FOLDER": str(stored / "dictionaries")},
            capture_output=True,
            text=True,
        )

    return run


def source(folder, texts):
    (folder / "texts.jsonl").write_text(records(texts))
    return folder / "texts.jsonl"


def test_the_index_is_whole_and_answers(stored):
    info = read_info(stored / "index", verify=True)
    assert (info.documents, info.window, info.sources) == (4, 3, ["first.jsonl", "appended.jsonl"])
    scorer = Scorer.open(stored / "index")
    assert [scorer.index.lucene.document(n) for n in range(4)] == list(TEXTS.items())
    results = scorer.score_many(["red tape", "red car"])
    assert [(result.frequency, result.documents) for result in results] == [(3, 2), (2, 2)]


@pytest.mark.parametrize("new", [{"e": "More red tape."}, {"b": "A green car stood there."}])
def test_the_index_is_added_to_and_revised(stored, tmp_path, new):
    info = build_index(source(tmp_path, new), stored / "index", append=True, replace="b" in new)
    whole = build_index(source(tmp_path, TEXTS | new), tmp_path / "whole", window=3)
    assert info.fingerprint == whole.fingerprint
    assert stored_arrays(stored / "index") == stored_arrays(tmp_path / "whole")


def test_the_index_is_rebuilt_only_from_all_its_texts(stored, tmp_path):
    before = generation(stored / "index")
    with pytest.raises(BuildError, match=r"lose 1 of the 4 .*'d'"):
        build_index(source(tmp_path, FIRST), stored / "index")
    assert generation(stored / "index") == before
    assert build_index(source(tmp_path, TEXTS), stored / "index").documents == 4
    assert generation(stored / "index") != before


def test_the_added_dictionary_has_every_field(run):
    done = run("dictionary", "export", "team", "--output", "json")
    assert done.returncode == 0, done.stderr
    values = ["park the llama", "put off a decision", "postpone", "stable the llama", "informal"]
    assert all(f'"{value}"' in done.stdout for value in [*values, "blue jam", "compound"])
    done = run("annotate", "--text", "They stabled the llama again.", "--output", "json")
    assert [span["phrase"] for span in json.loads(done.stdout)["spans"]] == ["park the llama"]


def test_the_settings_and_the_baseline_hold(run, stored):
    def found(*options):
        done = run("check", "--no-cache", "--output", "json", *options)
        assert done.returncode < 2, done.stderr
        return sorted(
            (each["path"], each["phrase"]) for each in json.loads(done.stdout)["findings"]
        )

    assert found("--no-baseline") == [
        ("guide.md", "paint the kettle"),
        ("guide.md", "sanity check"),
        ("notes.adoc", "sanity check"),
    ]
    with (stored / "project" / "guide.md").open("a") as guide:
        guide.write("\nThey painted the kettle all week.\n")
    assert found() == [("guide.md", "paint the kettle")]
