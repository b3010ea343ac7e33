"""The collocation database and the thesaurus, against sums on paper and against the oracle."""

import math
from collections import Counter

import numpy as np
import pytest
from indexing.corpora import generation
from lin.naive import Naive
from lin.sample import database, spelled, tables, without_tables
from scipy import stats

from compositionality.store import collocations, corpus, thesaurus
from compositionality.store.collocations import mutual_information
from compositionality.text.language import open_language
from compositionality.text.tags import Tag
from indexer.tables import thesaurus as thesaurus_writer
from indexer.tables import triples, triples_patterns
from indexer.tables.triples import writing_counts


def test_the_log_likelihood_ratio_is_scipys():
    for k, h, m, n in [(1, 5, 7, 100), (30, 40, 50, 1000), (1, 400, 300, 1000), (4, 4, 4, 9)]:
        cells = [[k, h - k], [m - k, n - h - m + k]]
        expected = stats.chi2_contingency(cells, correction=False, lambda_=0).statistic
        assert triples.log_likelihood(*np.array([[k], [h], [m]]), n) == pytest.approx(expected)


def test_counts_past_32_bits(tmp_path):
    keys, counts = np.arange(5), np.array([1, 254, 255, 256, 2**40])
    with writing_counts(tmp_path, "big") as add:
        add(keys[:3], counts[:3])
        add(keys[3:], counts[3:])
    assert collocations.Counts(tmp_path, "big")[np.arange(-1, 6)].tolist() == [0, *counts, 0]
    k, h, m, n = np.array([[2**34], [2**36], [2**36], [2**40]])
    assert mutual_information(k, h, m, n) == pytest.approx(math.log(4))
    small = triples.log_likelihood(k >> 30, h >> 30, m >> 30, 2**10)
    assert triples.log_likelihood(k, h, m, 2**40) == pytest.approx(small * 2**30)


def test_the_database_equals_the_oracles(parsed, naive, trees):
    assert database(parsed.index) == naive.kept
    assert len(naive.kept) < len(trees[0])


def assert_same_thesaurus(made, index, naive, words):
    """Also gives the lengths of the entries."""
    lengths = set()
    for tag, word in words:
        similar, values = made.entries(tag, index.vocabulary.ids([word]))
        found = {
            index.vocabulary[term]: value
            for term, value in zip(similar[0], values[0].tolist(), strict=True)
            if term >= 0
        }
        expected = naive.similar(tag, word)
        assert found == pytest.approx(expected, abs=1e-6)
        assert list(found.values()) == sorted(found.values(), reverse=True)
        lengths.add(len(found))
    return lengths


def test_the_thesaurus_equals_the_oracles(parsed, naive, trees):
    words = [key for key in trees[1] if key[0] is not None]
    assert {0, 5} < assert_same_thesaurus(parsed.index.thesaurus, parsed.index, naive, words)


def test_the_ten_closest_of_many_words_are_the_oracles(matched, matched_index, tmp_path):
    chance, vocabulary = np.random.default_rng(1), matched.index.vocabulary
    heads, modifiers = chance.integers(25, size=(2, 3000))
    keys = collocations.pack(heads, chance.integers(3, size=3000), modifiers)
    # The last word falls one occurrence short of an entry.
    seen = {
        (tag, term): 99 if term == 24 else 100 for tag in thesaurus.CLASSES for term in range(25)
    }
    words = np.repeat([term * 3 + tag for tag, term in seen], list(seen.values()))
    folder = without_tables(matched_index, tmp_path / "generation")
    triples.write_tables(folder, [triples.Batch(keys, words)])
    named = {(tag, vocabulary[term]): count for (tag, term), count in seen.items()}
    naive = Naive(Counter(spelled(vocabulary, keys)), named)
    assert {0, 10} <= assert_same_thesaurus(
        thesaurus.Thesaurus(folder), matched.index, naive, named
    )


def test_the_tables_do_not_depend_on_how_the_work_is_cut(matched_index, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "CHUNK_TOKENS", 900)
    monkeypatch.setattr(triples, "RUN_TRIPLES", 512)
    monkeypatch.setattr(collocations, "_BLOCK", 7)
    folder = without_tables(matched_index, tmp_path / "generation")
    triples.write_tables(folder, triples_patterns.pattern_batches(folder, open_language()))
    assert tables(folder) == tables(generation(matched_index))


def test_a_huge_thesaurus_keeps_the_commonest_words_and_features(
    matched, matched_index, tmp_path, monkeypatch
):
    def nouns(name):
        folder = without_tables(matched_index, tmp_path / name)
        triples.write_tables(folder, triples_patterns.pattern_batches(folder, open_language()))
        return [matched.index.vocabulary[t] for t in thesaurus.Thesaurus(folder).words(Tag.NOUN)]

    with monkeypatch.context() as patch:
        patch.setattr(thesaurus_writer, "MOST_WORDS", 3)
        assert {"ribbon", "rope"} <= set(nouns("words")) <= {"tape", "ribbon", "rope"}
    # The two commonest features are those of "tape", which then shares none.
    monkeypatch.setattr(thesaurus_writer, "MOST_FEATURES", 2)
    assert nouns("features") == []
