"""One small corpus, indexed with each source of triples."""

import pytest
from lin.naive import Naive, walk_trees
from lin.sample import TEXTS

from compositionality import Scorer


@pytest.fixture(scope="session")
def parsed_index(make_index):
    return make_index(TEXTS, parse=True)


@pytest.fixture(scope="session")
def parsed(parsed_index):
    return Scorer.open(parsed_index)


@pytest.fixture(scope="session")
def matched_index(make_index):
    return make_index(TEXTS)


@pytest.fixture(scope="session")
def matched(matched_index):
    return Scorer.open(matched_index)


@pytest.fixture(scope="session")
def trees(parsed):
    return walk_trees(parsed.language)


@pytest.fixture(scope="session")
def naive(trees):
    return Naive(*trees)
