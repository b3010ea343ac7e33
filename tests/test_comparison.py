"""The measures of labelled uses and the paired bootstrap, against sums on paper and a loop."""

import math
import random

import numpy as np
import pytest
from scipy import stats

from compositionality import Annotator
from compositionality.errors import SettingError
from compositionality.evaluation import (
    RatedResult,
    Report,
    agreement,
    compare,
    evaluate_uses,
    read_uses,
)
from compositionality.evaluation.gold import Gold, Rated
from compositionality.evaluation.labels import estimates, measures, resampled

IDIOM, PLAIN = "idiomatic", "literal"
USES = b"""phrase\ttext\tlabel
piece of cake\tSetting up the printer was a piece of cake.\tidiomatic
piece of cake\tShe cut him a piece of cake and poured the tea.\tliteral
red tape\tThe ministry promised to cut the red tape.\tliteral
red tape\tNothing of the kind stands here.\tliteral
"""


def test_the_measures_on_paper():
    truths = [IDIOM] * 6 + [PLAIN] * 4
    verdicts = [IDIOM] * 4 + [PLAIN, None] + [PLAIN] * 2 + [IDIOM] * 2
    assert measures(truths, verdicts) == pytest.approx(
        {
            "accuracy": 6 / 10,
            "macro_f1": (8 / 12 + 4 / 7) / 2,
            "idiomatic_precision": 4 / 6,
            "idiomatic_recall": 4 / 6,
            "idiomatic_f1": 8 / 12,
            "literal_precision": 2 / 3,
            "literal_recall": 2 / 4,
            "literal_f1": 4 / 7,
        }
    )


def test_a_share_of_nothing_is_null():
    found = estimates([IDIOM, PLAIN], [IDIOM, IDIOM])
    assert (found["literal_precision"].value, found["literal_precision"].interval) == (None, None)
    assert found["literal_f1"].value == 0


def test_the_interval_of_accuracy_is_the_binomial_one():
    found = estimates([IDIOM] * 400, [IDIOM] * 320 + [PLAIN] * 80)["accuracy"]
    expected = np.array(stats.binom.interval(0.95, 400, 0.8)) / 400
    assert found.interval == pytest.approx(expected, abs=0.006)


def test_both_sides_meet_the_same_uses():
    """The second side errs where the first does and on 8 more, so it can never be ahead."""
    truths = [IDIOM] * 200
    first, second = resampled(truths, *([PLAIN] * n + [IDIOM] * (200 - n) for n in (60, 68)))
    lead = first["accuracy"] - second["accuracy"]
    assert lead.min() >= 0
    assert (lead.mean(), lead.std()) == pytest.approx((0.04, math.sqrt(0.04 * 0.96 / 200)), rel=0.1)


def test_a_report_on_uses():
    report = evaluate_uses(Annotator.open(), read_uses(USES, labelled=True))
    assert [use.label for use in report.uses] == [IDIOM, PLAIN, IDIOM, None]
    assert (report.labels, report.majority) == ({IDIOM: 1, PLAIN: 3}, PLAIN)
    assert (report.metrics["accuracy"].value, report.baseline["accuracy"].value) == (0.5, 0.75)
    assert [use.line for use in report.not_found] == [5]
    assert [(use.line, use.text[use.start : use.end]) for use in report.worst_errors] == [
        (4, "red tape")
    ]
    same = compare(report, report)
    assert (same.metrics["accuracy"].interval, same.metrics["accuracy"].p_value) == ((0, 0), 1)
    assert [warning.code for warning in same.warnings] == ["same_signature"]
    with pytest.raises(SettingError, match="labelled=True"):
        evaluate_uses(Annotator.open(), read_uses(USES))


def report_of(values, ratings, direction=1, higher="literal"):
    gold = Gold(tuple(Rated(n, f"p {n}", rating) for n, rating in enumerate(ratings)), higher)
    rows = [
        RatedResult(row.line, row.phrase, row.rating, "unknown", "low", {"m": value}, None)
        for row, value in zip(gold.rows, values, strict=True)
    ]
    metrics = {"m": agreement(values, direction, gold)}
    return Report(str(values), "gold", len(rows), 0, metrics, [], rows, higher)


@pytest.mark.parametrize(("direction", "higher"), [(1, PLAIN), (-1, PLAIN), (1, IDIOM)])
def test_the_paired_bootstrap_equals_a_plain_loop(direction, higher):
    chance = random.Random(3)
    ratings = np.array([chance.gauss(0, 1) for _ in range(60)])
    good = ratings + [chance.gauss(0, 1) for _ in ratings]
    worse = good + np.array([chance.gauss(0, 0.7) for _ in ratings])
    given = (ratings if higher == PLAIN else -ratings).tolist()
    reports = [report_of((direction * x).tolist(), given, direction, higher) for x in (good, worse)]
    found = compare(*reports).metrics["m"]

    def lead(rows):
        ranks = stats.rankdata([ratings[rows], good[rows], worse[rows]], axis=1)
        return np.subtract(*np.corrcoef(ranks)[0, 1:])

    leads = [lead(chance.choices(range(60), k=60)) for _ in range(600)]
    assert found.difference == pytest.approx(lead(list(range(60))))
    assert found.interval == pytest.approx(np.quantile(leads, [0.025, 0.975]), abs=0.025)
    assert (found.p_value < 0.05) == (found.interval[0] > 0)


def test_a_side_without_values_has_no_difference():
    ratings = [1.0, 2.0, 3.0]
    found = compare(report_of(ratings, ratings), report_of([None] * 3, ratings)).metrics["m"]
    assert (found.value, found.against, found.difference, found.interval) == (1, None, None, None)


def test_two_gold_files_are_not_compared():
    with pytest.raises(SettingError, match="same gold file"):
        compare(report_of([1, 2, 3], [1, 2, 3]), report_of([1, 2, 3], [1, 2, 4]))
