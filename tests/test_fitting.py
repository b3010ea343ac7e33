"""The model's arithmetic, and its fitting on made-up evidence with a known answer."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from benchmarks.accuracy.data import CHOICES, Rated, Row, fold_of
from benchmarks.accuracy.refit import fit_case, refit
from benchmarks.accuracy.trials import held_out
from compositionality.evaluation.fitting import Rating, fit
from compositionality.methods.declarations import NEEDS
from compositionality.methods.table import FEATURES
from compositionality.scoring import weights as model
from compositionality.scoring.linear import Direction, Linear, Term
from compositionality.scoring.observation import Observation


def seen(features, vector=(0, 0, 0), verbal=False, listed=False, documents=1000):
    words = {0: {"context.cosine": features.get("context.cosine", 0)}}
    vectors = {"embedding.phrase": np.array(vector, float)}
    return Observation(
        features, vectors, words, "verb_object" if verbal else "compound", listed, documents
    )


def made_up(rows=3000):
    """Context raises the rating; letters raise it for verbs and lower it for the rest."""
    chance = np.random.default_rng(0)
    for row in range(rows):
        context, letters, noise, *vector = chance.normal(size=6)
        verbal = row % 2 == 1
        features = {"context.cosine": context, "word_types.letters": letters, "echo.lift": noise}
        value = expit(context + (0.5 if verbal else -0.5) * letters + 0.4 * vector[1] + 0.3)
        yield Rating(
            seen(features, vector, verbal), value, "set", 5, row, True, {0: expit(context)}
        )


def test_the_sum_on_paper():
    terms = {
        "context.cosine": Term(0.5, 0.25, 2),
        "gloss.cosine.head": Term(0, 0.1, 1, if_listed=0.5),
        "echo.lift.head": Term(0, 1, 9),
    }
    linear = Linear(1, terms, {"embedding.phrase": Direction(0.25, [1, 2, 0])})
    features = {"context.cosine": 0.25, "gloss.cosine.head": 0.9}
    observation = seen(features, (0.5, -0.5, 7), listed=True, documents=7)
    verdict = model.Model({"compound": linear}, Linear(0, {})).judge(observation)
    sums = {"context": -2 * 7 / 7.7, "embedding": -0.75, "gloss": 3 * 1.5}
    assert verdict.score == pytest.approx(expit(1 + sum(sums.values())))
    slope = (verdict.score - expit(1)) / sum(sums.values())
    assert {c.name: c.value / slope for c in verdict.contributions} == pytest.approx(sums)


@pytest.mark.parametrize(
    ("documents", "listed", "score", "level"),
    [
        (0, True, 0.05, "high"),
        (0, False, 0.99, "low"),
        (1, False, 0.75, "medium"),
        (1, False, 0.95, "high"),
        (500, True, 0.65, "low"),
    ],
)
def test_confidence(documents, listed, score, level):
    observation = seen({"context.cosine": 0}, listed=listed, documents=documents)
    assert model.confidence(observation, score) == level


def test_fitting_finds_the_weights_that_made_the_ratings():
    fitted = fit(list(made_up()))
    for shape, letters in (("compound", -0.5), ("verb_object", 0.5)):
        linear = fitted.shapes[shape]
        weights = {name: term.weight / term.spread for name, term in linear.terms.items()}
        expected = {"context.cosine": 1, "word_types.letters": letters, "echo.lift": 0}
        assert weights == pytest.approx(expected, abs=0.07)
        assert linear.directions["embedding.phrase"].weights == pytest.approx([0, 0.4, 0], abs=0.07)
        assert linear.intercept == pytest.approx(0.3, abs=0.1)
    low, high = (fitted.judge(seen({"context.cosine": x})).words[0] for x in (-1, 1))
    assert (low, high) == pytest.approx((expit(-1), expit(1)), abs=0.07)


def rows_of(ratings):
    return [
        Row(
            "full",
            Rated(f"phrase {n % 150}", r.value, "Reddy"),
            dict.fromkeys(CHOICES, r.observation),
        )
        for n, r in enumerate(ratings)
    ]


def test_no_phrase_is_scored_by_a_model_that_saw_its_rating():
    rows = rows_of(made_up(300))
    changed = [
        replace(row, rated=replace(row.rated, value=9)) if row.rated.phrase == "phrase 7" else row
        for row in rows
    ]
    before, after = (held_out(r, lambda row: fold_of(row.rated.phrase)) for r in (rows, changed))
    same = [a == b for a, b in zip(before.scores, after.scores, strict=True)]
    assert same == [fold_of(row.rated.phrase) == fold_of("phrase 7") for row in rows]


def test_a_refit_writes_weights_that_load_and_leave_out_what_a_user_lacks(tmp_path):
    rows, path = rows_of(made_up(300)), tmp_path / "weights.json"
    rows[0] = replace(rows[0], rated=Rated("kept apart", 9, "Reddy", held_out=True))
    refit(rows, "an encoder", "a model", path)
    written = model.load_weights(path)
    assert written.models["encoder+uses+idioms"] == fit_case(rows[1:], NEEDS)
    assert not written.models["uses+idioms"].shapes["compound"].directions
    assert model.phrase_hash("kept apart") not in written.fitted


def test_the_shipped_weights_fit_the_shipped_models_and_name_real_features(scorer):
    weights = model.load_weights()
    assert (weights.encoder, weights.uses) == (scorer.encoder.name, scorer.use_model.name)
    assert f"model:{model.weights_name()}" in scorer.signature()
    made = set(scorer.observe("red tape").features)
    terms = weights.models["encoder+uses+idioms"].shapes["compound"].terms
    assert {name.split(".")[0] for name in terms} == set(FEATURES)
    assert len(made & set(terms)) > 0.9 * len(made)
    assert model.fitted_rows(["Academy Award", "zorb quenk"]) == 1


@pytest.mark.parametrize(
    ("documents", "listed", "label"),
    [(0, False, "unknown"), (1, False, "partly_literal"), (0, True, "partly_literal")],
)
def test_a_middling_score_from_the_words_alone_is_no_half_idiom(documents, listed, label):
    assert model.label_of(seen({}, listed=listed, documents=documents), 0.5) == label
