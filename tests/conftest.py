import json
import os

import pytest
from hypothesis import settings
from small_corpus import TEXTS

from compositionality import Scorer
from indexer import build_index

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")
# The dictionaries that a developer has added would be on by default.
os.environ["COMPOSITIONALITY_DICTIONARY_FOLDER"] = os.path.join(os.devnull, "none")


@pytest.fixture(scope="session")
def make_index(tmp_path_factory):
    """Index a list of texts, whose ids are d0, d1 and so on."""

    def make(texts, **options):
        folder = tmp_path_factory.mktemp("index")
        lines = (json.dumps({"id": f"d{n}", "contents": text}) for n, text in enumerate(texts))
        (folder / "corpus.jsonl").write_text("\n".join(lines), "utf-8")
        build_index(folder / "corpus.jsonl", folder / "index", **options)
        return folder / "index"

    return make


@pytest.fixture(scope="session")
def small_index(make_index):
    return make_index(TEXTS)


@pytest.fixture(scope="session")
def scorer(small_index):
    return Scorer.open(small_index)
