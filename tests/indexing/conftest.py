import shutil

import pytest
from indexing.corpora import write_parts
from small_corpus import TEXTS

from compositionality.store import read_info
from indexer import postings, shard


@pytest.fixture
def part_per_file(monkeypatch):
    monkeypatch.setattr(shard, "PART_BYTES", 1)
    monkeypatch.setattr(postings, "MOST_SHARDS", 1)


@pytest.fixture
def source(tmp_path, part_per_file):
    """Half of the small corpus, in three parts."""
    return write_parts(tmp_path / "source", TEXTS[:30], 3)


@pytest.fixture(scope="session")
def fingerprint_of_source(make_index):
    return read_info(make_index(TEXTS[:30])).fingerprint


@pytest.fixture
def index(tmp_path, small_index):
    """A copy of the small corpus's index, to be built over."""
    return shutil.copytree(small_index, tmp_path / "index")
