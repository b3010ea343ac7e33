"""The spaCy component."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import compositionality.integrations.spacy_component  # noqa: F401
from compositionality import Annotator
from compositionality.errors import SettingError

ROOT = Path(__file__).parents[2]
TEXT = "My brother is a couch potato. She ate a piece of cake with a fork."

WORKERS = """
import spacy

nlp = spacy.load("saved")
texts = ["My brother is a couch potato.", "", "Here is a rule of thumb."] * 2
def found(docs):
    return [[(s.text, s._.kind, s._.literalness) for s in doc.spans["found"]] for doc in docs]
alone = found(map(nlp, texts))
assert found(nlp.pipe(texts, n_process=2, batch_size=2)) == alone
print([len(spans) for spans in alone])
"""


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("compositionality", config=config)
    return nlp


def test_the_spans_are_the_annotators_and_outlast_saving():
    nlp = pipeline(literal=True, kinds=["idiom"])
    (doc,) = DocBin(docs=[nlp(TEXT)], store_user_data=True).get_docs(nlp.vocab)
    expected = Annotator.open().annotate(TEXT, literal=True, kinds=["idiom"])
    assert [span.label for span in expected] == ["idiomatic", "literal"]
    assert [
        (s.text, s.label_, s._.literalness, s._.kind, s._.meaning) for s in doc.spans["idioms"]
    ] == [(s.text, s.label, s.literalness, s.kind, s.meaning) for s in expected]


def test_a_wrong_setting_shows_when_the_pipe_is_added():
    with pytest.raises(SettingError, match="slang"):
        pipeline(kinds=["slang"])


def test_a_new_process_finds_it_by_entry_point_and_runs_it_in_workers(tmp_path):
    pipeline(spans_key="found", deny=["rule of thumb"]).to_disk(tmp_path / "saved")
    # An editable installation keeps the entry points of the day on which it was made.
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
    (info := tmp_path / "compositionality-0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: compositionality\nVersion: 0\n")
    lines = (f"{name} = {target}" for name, target in declared["spacy_factories"].items())
    (info / "entry_points.txt").write_text("\n".join(["[spacy_factories]", *lines]))
    (example,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/spacy.md").read_text(), re.DOTALL
    )[:1]
    printed = subprocess.check_output(
        [sys.executable, "-c", example + WORKERS],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        text=True,
        timeout=600,
    )
    assert printed.startswith("couch potato | idiom |")
    assert printed.endswith("[1, 0, 0, 1, 0, 0]\n")
