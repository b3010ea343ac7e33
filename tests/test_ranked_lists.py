import math
from statistics import fmean

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial import distance
from small_corpus import TEXTS

from compositionality import Scorer
from compositionality.methods import distances
from compositionality.methods.ranked_lists import MEASURES
from indexer.tables import weights

SEVEN = tuple(MEASURES)
NAIVE = oracle.Oracle(TEXTS)


@pytest.mark.parametrize("preset", ["first_sense", "paper"])
@pytest.mark.parametrize(("length", "documents"), [(1000, 100), (12, 3)])
@pytest.mark.parametrize(
    ("phrase", "parts_of_speech"),
    [
        ("red car", "an"),
        ("red tape", "an"),
        ("blue truck", "an"),
        ("kick the ball", "v-n"),
        ("red cars", "an"),
        ("roll of yellow tape", "n-an"),
    ],
)
def test_every_step_equals_the_oracle(scorer, phrase, parts_of_speech, preset, length, documents):
    result = scorer.score(
        phrase,
        metrics=SEVEN,
        explain=True,
        preset=preset,
        list_length=length,
        top_documents=documents,
    )
    steps, words = result.evidence.ranked_lists, phrase.split()
    perturbed = []
    for at, (word, pos) in enumerate(zip(words, parts_of_speech, strict=True)):
        options = set()
        if preset == "paper" or pos != "-":
            options = oracle.candidates(word, None if preset == "paper" else pos)
        votes = NAIVE.votes(word, options, documents)
        choice = steps.near_synonyms[at]
        assert choice.candidates == sorted(options & set(NAIVE.counts))
        assert list(choice.votes.items()) == list(votes.items())
        assert choice.substitute == next(iter(votes), None)
        if votes:
            perturbed.append([*words[:at], next(iter(votes)), *words[at + 1 :]])
    assert perturbed
    assert [p.phrase for p in result.perturbations] == [" ".join(p) for p in perturbed]

    original = NAIVE.ranked_list(words, length)
    assert steps.original.weights == original
    expected = []
    for other, shown in zip(perturbed, steps.perturbations, strict=True):
        assert shown.weights == NAIVE.ranked_list(other, length)
        expected.append(oracle.metrics(original, shown.weights))
        assert shown.metrics == pytest.approx(expected[-1])
    if preset == "first_sense" and not any(each["hamming"] for each in expected):
        assert {result.metrics[name].reason.code for name in SEVEN} == {"equal_lists"}
        return
    for name in SEVEN:
        assert result.metrics[name].value == pytest.approx(fmean(m[name] for m in expected))


def test_the_head_of_a_list_names_its_terms(scorer):
    result = scorer.score("red car", metrics=SEVEN, explain=True, preset="paper")
    head = result.evidence.ranked_lists.original.head
    context = NAIVE.context("red") | NAIVE.context("car")
    assert len(head) == 10
    for entry in head:
        assert set(entry.terms) == {term for term in context if NAIVE.weight(term) == entry.weight}


def test_a_weight_can_be_checked_on_paper(make_index):
    index = Scorer.open(make_index(["a a b c", "a d", "e"])).index
    (a,) = index.vocabulary.ids(["a"])
    assert index.weights.descending[index.weights.places[a]] == (2 / 4 + 1 / 2) * math.log(3 / 2)


@pytest.mark.parametrize("window", [1, 5])
def test_summaries_of_frequent_words_change_nothing(make_index, monkeypatch, window):
    monkeypatch.setattr(weights, "SUMMARISED_COUNT", 10)
    monkeypatch.setattr(weights, "SUMMARISED_TERMS", 64)
    summarised, naive = Scorer.open(make_index(TEXTS, window=window)), oracle.Oracle(TEXTS, window)
    for phrase in ("the red", "red car", "a tape"):
        for length in (5, 30, 1000):
            result = summarised.score(
                phrase, metrics=SEVEN, explain=True, list_length=length, preset="paper"
            )
            listed = result.evidence.ranked_lists.original.weights
            assert listed == naive.ranked_list(phrase.split(), length)


def test_lucene_ranks_by_summed_frequency_with_ties_in_input_order(scorer):
    for word, options in (("red", ["blue", "green", "scarlet"]), ("the", ["tape"])):
        for count in (1, 7, 100):
            found = scorer.index.lucene.top_documents(word, options, count)
            assert found == NAIVE.top_documents(word, options, count)


def test_a_query_may_have_more_clauses_than_lucene_allows_by_default(scorer):
    options = ["tape", *(f"absent{n}" for n in range(1500))]
    found = scorer.index.lucene.top_documents("red", options, 5)
    assert found == NAIVE.top_documents("red", ["tape"], 5)


def test_the_users_substitutes_replace_the_vote(scorer):
    result = scorer.score(
        "red tape", metrics=SEVEN, substitutes={"Red": "BLUE", "tape": "glue"}, preset="paper"
    )
    assert [p.phrase for p in result.perturbations] == ["blue tape", "red glue"]
    original = NAIVE.ranked_list(["red", "tape"], 1000)
    expected = [
        oracle.metrics(original, NAIVE.ranked_list(p.phrase.split(), 1000))["chebyshev"]
        for p in result.perturbations
    ]
    assert result.metrics["chebyshev"].value == pytest.approx(fmean(expected))


def test_function_words_get_no_substitute(make_index):
    scorer = Scorer.open(make_index(["It has been said that Washington was a state.", "To hold."]))
    for phrase in ("has been", "was in"):
        result = scorer.score(phrase, metrics=SEVEN, preset="first_sense")
        assert result.perturbations == []
        assert result.metrics["pearson"].reason.code == "no_perturbation"
    to_the_letter = scorer.score("was said", metrics=SEVEN, preset="paper", explain=True)
    assert "washington" not in to_the_letter.evidence.ranked_lists.near_synonyms[0].candidates


def test_adjectives_and_names_get_substitutes_and_an_unknown_word_is_named(make_index):
    scorer = Scorer.open(make_index(["The Danube delta and the Nile.", "A scarlet or red wallet."]))
    assert scorer.score("Danube delta").perturbations[0].substitute == "nile"
    assert scorer.score("red car").perturbations[0].substitute == "scarlet"
    warnings = {w.code: w.message for w in scorer.score("blockchain wallet").warnings}
    assert "blockchain" in warnings["word_not_in_wordnet"]
    assert "blockchain" in warnings["word_not_in_corpus"]


@st.composite
def two_lists(draw):
    size = draw(st.integers(2, 12))
    weights = st.lists(st.integers(0, 40), min_size=size, max_size=size, unique=True)
    return [np.array(sorted(draw(weights), reverse=True)) / 4 for _ in range(2)]


@given(two_lists())
def test_metrics_agree_with_scipy_and_the_oracle(lists):
    v, w = lists
    found = {name: measure(v, w) for name, measure in MEASURES.items()}
    assert found == pytest.approx(oracle.metrics(list(v), list(w)))
    assert found == pytest.approx({name: measure(w, v) for name, measure in MEASURES.items()})
    assert distances.rank_distance(v, w, 3) == pytest.approx(distance.minkowski(v, w, 3))
    directed = [distance.directed_hausdorff(a[:, None], b[:, None])[0] for a, b in ((v, w), (w, v))]
    by_scipy = {
        "rank_distance": distance.cityblock(v, w),
        "chebyshev": distance.chebyshev(v, w),
        "cosrank": 1 - distance.cosine(v, w),
        "hamming": distance.hamming(v, w) * len(v),
        "hausdorff": max(directed),
        "pearson": stats.pearsonr(v, w).statistic,
    }
    assert {name: found[name] for name in by_scipy} == pytest.approx(by_scipy)
