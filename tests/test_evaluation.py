import json
import math
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from compositionality import METRICS, Settings
from compositionality.evaluation.gold import Gold, Rated, read_gold
from compositionality.evaluation.ratings import (
    agreement,
    bootstrap_interval,
    evaluate,
    scott_bins,
    spearman,
)

RATINGS = b"phrase,score\nred tape,1\nred car,5\n,3\nkick the bucket,0\ntape,2\nzorb quenk,4\n"


@pytest.mark.parametrize(
    ("values", "ratings", "expected"),
    [
        ([3, 2, 1], [1, 2, 3], -1),
        # Ranks 1.5, 1.5, 3, 4. The shortcut that ignores ties would give 0.95.
        ([1, 1, 2, 3], [1, 2, 3, 4], math.sqrt(0.9)),
        # The gap takes 2, the median: neither the mean, nor 0, nor is its row dropped.
        ([1, 2, 90, None], [1, 2, 3, 4], math.sqrt(0.4)),
        ([1, 2, 90, math.nan], [1, 2, 3, 4], math.sqrt(0.4)),
    ],
)
def test_spearman_on_paper(values, ratings, expected):
    assert spearman(values, ratings) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("values", "ratings"),
    [([], []), ([1], [1]), ([None, None], [1, 2]), ([4, None, 4], [1, 2, 3]), ([1, 2], [3, 3])],
)
def test_an_undefined_correlation_is_none(values, ratings):
    assert spearman(values, ratings) is None
    assert bootstrap_interval(values, ratings) is None


def test_lengths_must_match():
    with pytest.raises(ValueError, match="3 values cannot be paired with 2"):
        spearman([1, 2, 3], [1, 2])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), max_size=30))
def test_spearman_is_scipys(pairs):
    values, ratings = zip((0, 1), (1, 0), *pairs, strict=True)
    expected = stats.spearmanr(values, ratings).statistic
    assert spearman(values, ratings) == pytest.approx(expected, abs=1e-12)


def test_the_interval_is_that_of_a_plain_loop():
    random = np.random.default_rng(3)
    ratings = random.integers(5, size=80)
    values = (ratings + random.normal(0, 2, 80)).round()
    samples = np.random.default_rng(7).integers(80, size=(300, 80))
    rhos = [stats.spearmanr(values[rows], ratings[rows]).statistic for rows in samples]
    interval = bootstrap_interval(values, ratings, level=0.9, resamples=300, seed=7)
    assert interval == pytest.approx(np.quantile(rhos, [0.05, 0.95]))
    assert interval != bootstrap_interval(values, ratings, level=0.9, resamples=300, seed=8)


def test_bins_have_the_sizes_that_the_paper_reports():
    # With this spread, Scott's rule gives the 11 bins that the paper has for 1,042 phrases.
    values = np.linspace(0, 1, 1042)
    bins = scott_bins(values[::-1], 5 * values[::-1])
    assert [b.rows for b in bins] == [95] * 10 + [92]
    assert bins[0].value == pytest.approx(47 / 1041)
    assert bins[0].non_compositionality == pytest.approx(1 - 47 / 1041)


def test_ties_draw_no_trend_from_the_order_of_the_file():
    bins = scott_bins([0] * 99 + [1], range(100))
    assert len(bins) > 5
    assert {round(b.non_compositionality, 9) for b in bins[:-1]} == {round(50 / 99, 9)}


def test_bins_of_constant_or_missing_values():
    assert [asdict(b) for b in scott_bins([2, None], [1, 1])] == [
        {"rows": 2, "value": 2, "non_compositionality": 0}
    ]
    assert scott_bins([None, None], [1, 2]) == []


@pytest.mark.parametrize(("higher", "expected"), [("literal", 1), ("idiomatic", -1)])
def test_a_distance_is_oriented_and_its_extremes_are_scored_rows(higher, expected):
    gold = Gold((Rated(1, "a b", 1), Rated(2, "c d", 2), Rated(3, "e f", 3)), higher)
    found = agreement([9, None, 1], -1, gold)
    assert (found.spearman, found.interval, found.scored) == (expected, (expected, expected), 2)
    assert [(e.phrase, e.value, e.rating) for e in found.most_idiomatic] == [
        ("a b", 9, 1),
        ("e f", 1, 3),
    ]
    assert found.most_literal == found.most_idiomatic[::-1]


@pytest.fixture(scope="module")
def report(scorer):
    return evaluate(scorer, read_gold(RATINGS))


def test_the_report_is_json_with_every_metric(report, scorer):
    body = json.loads(json.dumps(report.summary(), allow_nan=False))
    assert (body["signature"], body["rows"]) == (scorer.signature(), 6)
    assert list(body["metrics"]) == ["score", *METRICS, "frequency", "pmi"]
    assert "phrases" not in body


def test_each_correlation_follows_from_the_scorers_own_values(report, scorer):
    gold = read_gold(RATINGS)
    results = scorer.score_many(gold.phrases)
    assert [row.values["score"] for row in report.phrases] == [r.score for r in results]
    for name, metric in METRICS.items():
        values = [None if r.error else r.metrics[name].value for r in results]
        rho = spearman(values, gold.ratings)
        assert report.metrics[name].spearman == (rho and pytest.approx(metric.direction * rho))
        assert report.metrics[name].scored == len(values) - values.count(None)


def test_unusable_rows_are_counted_in_their_places(report):
    table = report.phrase_table()
    assert [(row["line"], row["rating"], bool(row["error"])) for row in table] == [
        (2, 1, False),
        (3, 5, False),
        (4, 3, True),
        (5, 0, False),
        (6, 2, True),
        (7, 4, False),
    ]
    assert table[-1]["frequency"] == 0
    assert (report.metrics["frequency"].scored, report.metrics["pmi"].scored) == (4, 3)
    warnings = {notice.code: notice.message for notice in report.warnings}
    assert warnings["one_word"].startswith("1 of 6 rows, first 'tape'")
    assert warnings["word_not_in_corpus"].startswith("1 of 6 rows")
    assert "few_rows" in warnings


def test_settings_narrow_the_report_and_stand_in_the_signature(scorer):
    narrow = evaluate(scorer, read_gold(RATINGS), Settings(metrics=("pearson",), list_length=7))
    assert list(narrow.metrics) == ["pearson", "frequency", "pmi"]
    assert "list:7|" in narrow.signature


def test_a_set_with_nothing_to_score_gives_nulls(scorer):
    empty = evaluate(scorer, read_gold(b"phrase,score\nzorb,1\nquenk,2\n"))
    assert {(m.spearman, m.interval, m.scored) for m in empty.metrics.values()} == {(None, None, 0)}
    assert empty.fitted_rows == 0
