"""The intervals and the overlap rule, against the paper and against the oracle."""

import math
from statistics import NormalDist

import numpy as np
import pytest
from lin.sample import database, spelled

from compositionality import Scorer
from compositionality.methods.lin import interval, judge_many
from compositionality.scoring.scaling import Counts, load_curves
from compositionality.store import collocations
from compositionality.store.matching import marks_of
from compositionality.text.tags import Tag


@pytest.mark.parametrize(
    ("count", "information", "ends"), [(1489, 2.928, [2.876, 2.978]), (1779, 2.194, [2.146, 2.239])]
)
def test_the_papers_intervals(count, information, ends):
    found = np.concatenate(interval(np.array([count]), np.array([information]), 0.95))
    # The paper rounds both the information and the ends to three places.
    assert found == pytest.approx(ends, abs=0.001)


@pytest.mark.parametrize("level", [0.5, 0.95])
def test_the_rule_equals_the_oracles(parsed, naive, level):
    found = {}
    for table in judge_many(parsed.index, 1, level):
        keys = collocations.pack(table.heads, table.relation, table.modifiers)
        verdicts = [None if math.isnan(verdict) else verdict for verdict in table.verdicts]
        found |= dict(zip(spelled(parsed.index.vocabulary, keys), verdicts, strict=True))
        assert not table.overlaps[table.margins > 0].any()
    assert found == {triple: naive.verdict(*triple, level) for triple in naive.kept}
    assert set(found.values()) == {0, 1, None}
    for (head, name, modifier), verdict in found.items():
        if name == "adjective-noun":
            result = parsed.score(f"{modifier} {head}", metrics=["lin"], lin_level=level)
            assert result.metrics["lin"].value == verdict


def test_explain_gives_the_papers_table(parsed, naive):
    result = parsed.score("Red tapes", metrics=["lin"], explain=True, lin_level=0.9)
    table, z = result.evidence.lin, NormalDist().inv_cdf(0.95)
    assert (table.relation, table.level) == ("adjective-noun", 0.9)
    assert table.similar_words["red"] == pytest.approx(naive.similar(Tag.ADJECTIVE, "red"))
    assert (table.collocation.head, table.collocation.modifier) == ("tape", "red")
    assert table.substitutes
    for row in (table.collocation, *table.substitutes):
        triple = (row.head, "adjective-noun", row.modifier)
        assert row.count == naive.kept[triple]
        found = [row.lower or -math.inf, row.mutual_information, row.upper]
        assert found == pytest.approx([naive.information(*triple, z=end) for end in (-z, 0, z)])
    parts = result.metrics["lin"].parts
    assert parts["attested"] == len(table.substitutes)
    assert parts["overlapping"] == sum(row.overlaps for row in table.substitutes)


@pytest.mark.parametrize(
    ("phrase", "relation", "outcome"),
    [
        ("blue car", "adjective-noun", 1),
        ("reject tape", "verb-object", 0),
        ("rejected the tape", "verb-object", 0),
        ("wash a gate", "verb-object", 0),
        ("paint the car", "verb-object", 1),
        ("wooden spoon", "adjective-noun", "no_thesaurus_entry"),
        ("crow's nest", "noun-noun", "no_thesaurus_entry"),
        ("purple car", None, "phrase_not_in_corpus"),
        ("paint the wooden spoon", None, "phrase_not_in_corpus"),
        ("the red", None, "not_a_collocation"),
        ("of the", None, "no_content_word"),
    ],
)
def test_readings_and_reasons(matched, phrase, relation, outcome):
    result = matched.score(phrase, metrics=["lin"], explain=True)
    metric, table = result.metrics["lin"], result.evidence.lin
    assert (metric.reason.code if metric.value is None else metric.value) == outcome
    assert (table and table.relation) == relation


def test_a_count_of_five_or_less_is_warned_of(matched):
    by_count = {k: t for t, k in database(matched.index).items() if t[1] == "adjective-noun"}
    for count, (head, _, modifier) in by_count.items():
        result = matched.score(f"{modifier} {head}", metrics=["lin"])
        metric = result.metrics["lin"]
        warned = "low_count" in [warning.code for warning in result.warnings]
        assert warned == (count <= 5 and metric.value is not None)
        assert ("lower" in metric.parts) == (count > 1.96**2)
    assert {3, 4, 5, 6} <= by_count.keys()


@pytest.mark.parametrize("text", ["the", "red tape", "red tape. " * 150 + "blue car. " * 150])
def test_a_corpus_with_next_to_no_triples(make_index, text):
    metric = Scorer.open(make_index([text])).score("red tape", metrics=["lin"]).metrics["lin"]
    assert metric.value is None
    assert metric.reason is not None


@pytest.mark.parametrize(
    ("phrase", "pairs", "verdicts"),
    [
        ("painted the blue car", ("paint the car", "blue car"), [1, 1]),
        ("rejected the red tape", ("reject the tape", "red tape"), [0, 0]),
    ],
)
def test_the_triple_farthest_from_its_substitutes_decides(matched, phrase, pairs, verdicts):
    def gap(result):
        table = result.evidence.lin
        rivals = [row.mutual_information for row in table.substitutes]
        return table.collocation.mutual_information - max(0, *rivals)

    whole, *parts = matched.score_many([phrase, *pairs], metrics=["lin"], explain=True)
    assert [part.metrics["lin"].value for part in parts] == verdicts
    metric = whole.metrics["lin"]
    assert metric.value == min(verdicts)
    assert metric.parts["triples"] == 2
    assert metric.parts["non_compositional_triples"] == verdicts.count(0)
    assert whole.evidence.lin.relation == max(parts, key=gap).evidence.lin.relation


def test_one_fixed_triple_makes_a_longer_phrase_non_compositional(matched):
    phrases = [f"rejected the {word} tape" for word in ("sticky", "long", "thin")]
    phrases += [f"{verb} the red tape" for verb in ("cut", "bought")]
    found = [result.metrics["lin"] for result in matched.score_many(phrases, metrics=["lin"])]
    mixed = [
        metric for metric in found if (metric.parts or {}).get("non_compositional_triples") == 1
    ]
    assert {(metric.parts["triples"], metric.value) for metric in mixed} == {(2, 0)}


def test_the_scaled_value_follows_the_gap_to_the_best_substitute(parsed, naive):
    gaps = set()
    for head, name, modifier in naive.kept:
        if name != "adjective-noun" or naive.verdict(head, name, modifier, 0.95) is None:
            continue
        phrase = f"{modifier} {head}"
        result = parsed.score(phrase, metrics=["lin"], explain=True)
        metric, table = result.metrics["lin"], result.evidence.lin
        best = max([0, *(row.mutual_information for row in table.substitutes)])
        gap = table.collocation.mutual_information - best
        counts = Counts.of(parsed.query(result.tokens, None, marks_of(phrase)))
        assert metric.parts["gap"] == pytest.approx(gap)
        assert metric.scaled == pytest.approx(load_curves()["lin"].at(-gap, counts))
        gaps.add(gap)
    assert min(gaps) < 0 < max(gaps)
