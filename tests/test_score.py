"""The combined score as a user meets it."""

import json
import math
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_corpus import TEXTS

from compositionality import METRICS, Scorer
from compositionality.errors import ResourceError
from compositionality.neural.encoder import Encoder
from compositionality.resources import encoder_dir
from compositionality.scoring.weights import label
from compositionality.text import tokens as text

IDIOMS = ["red tape", "couch potato", "kick the bucket", "spilled the beans"]
PLAIN = ["red car", "wooden table", "read a book", "blue shirt"]
WORDS = sorted({word for document in TEXTS[:10] for word in text.words(document)})


def scores(scorer, phrases):
    return [result.score for result in scorer.score_many(phrases, metrics=["score"])]


def test_idioms_score_below_plain_phrases(scorer):
    assert max(scores(scorer, IDIOMS)) + 0.1 < min(scores(scorer, PLAIN))
    tape, car = scorer.score_many(["red tape", "red car"])
    assert (tape.label, tape.confidence, car.label) == ("idiomatic", "high", "literal")
    assert max(w.literalness for w in tape.words) < min(w.literalness for w in car.words)


@pytest.mark.parametrize("phrase", ["purple stapler", "green table", "wash the truck"])
def test_a_phrase_that_the_corpus_lacks_is_no_idiom_for_that(scorer, phrase):
    result = scorer.score(phrase)
    assert (result.frequency, result.confidence) == (0, "low")
    assert result.score > 0.5
    assert "phrase_not_in_corpus" in [warning.code for warning in result.warnings]


@pytest.mark.parametrize("phrase", ["zorb quenk", "of the", "red tpae"])
def test_no_evidence_gives_no_score(scorer, phrase):
    result = scorer.score(phrase)
    assert (result.score, result.label, result.error) == (None, "unknown", None)
    assert [word.literalness for word in result.words] == [None, None]


def test_a_subset_of_metrics_never_changes_the_score(scorer):
    whole = scorer.score("red tape")
    assert scorer.score("red tape", metrics=["score"], preset="paper").score == whole.score
    without = scorer.score("red tape", metrics=["echo"])
    assert (without.score, without.metrics) == (None, {"echo": whole.metrics["echo"]})


def test_the_level_of_lins_intervals_never_changes_the_score(make_index):
    scorer = Scorer.open(make_index([f"{text} {n}" for n in range(12) for text in TEXTS]))
    phrases = ["red car", "blue car", "red truck", "blue shirt", "wooden table", "kick the ball"]
    narrow, wide = (scorer.score_many(phrases, lin_level=level) for level in (0.01, 0.999999))
    assert [r.metrics["lin"] for r in narrow] != [r.metrics["lin"] for r in wide]
    assert [r.score for r in narrow] == [r.score for r in wide]


def test_a_phrase_scores_the_same_in_any_batch(scorer):
    alone = [
        Scorer(scorer.index, scorer.language, Encoder(encoder_dir())).score(phrase).score
        for phrase in IDIOMS[:2]
    ]
    assert scores(scorer, PLAIN + IDIOMS)[4:6] == pytest.approx(alone, abs=1e-5)


def test_an_encoder_that_does_not_load_is_an_error(small_index, monkeypatch, tmp_path):
    for name in ("model.onnx", "tokenizer.json"):
        with (encoder_dir() / name).open("rb") as file:
            (tmp_path / name).write_bytes(file.read(2**20))
    monkeypatch.setenv("COMPOSITIONALITY_ENCODER", str(tmp_path))
    with pytest.raises(ResourceError, match="does not load"):
        Scorer.open(small_index)


def test_without_the_encoder_the_rest_works_and_says_so(small_index, monkeypatch):
    monkeypatch.setenv("COMPOSITIONALITY_ENCODER", "off")
    scorer = Scorer.open(small_index)
    tape, car = scorer.score_many(["red tape", "red car"], explain=True)
    assert tape.score + 0.2 < car.score
    assert "encoder:none" in scorer.signature()
    assert [warning.code for warning in tape.warnings] == ["no_encoder"]
    assert tape.metrics["gloss"].reason.code == "no_encoder"
    assert "embedding" not in [part.name for part in tape.evidence.contributions]


def test_another_encoder_is_kept_out_of_the_score(scorer):
    other = Encoder(encoder_dir())
    other.name = "another"
    result = Scorer(scorer.index, scorer.language, other).score("red tape")
    assert result.score == Scorer(scorer.index, scorer.language, None).score("red tape").score
    assert [warning.code for warning in result.warnings] == ["other_encoder"]


@pytest.mark.parametrize(
    "texts", [["very very very very very very good"], ["red tape"], ["a b c d e f " * 40]]
)
def test_a_degenerate_corpus_gives_finite_values_or_reasons(make_index, texts):
    scorer = Scorer.open(make_index(texts))
    for result in scorer.score_many([texts[0][:19], "very very", "red tape", "c d"], explain=True):
        check(result)


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*WORDS, "zorb", "7", "one's"]), min_size=2, max_size=10))
def test_any_phrase_gets_a_whole_result(scorer, words):
    check(scorer.score(" ".join(words), explain=True))


@settings(max_examples=60)
@given(st.sampled_from(TEXTS), st.integers(0, 25), st.integers(2, 5))
def test_any_stretch_of_the_corpus_gets_a_whole_result(scorer, document, start, length):
    check(scorer.score(" ".join(text.words(document)[start : start + length]), explain=True))


def check(result):
    json.dumps(asdict(result), allow_nan=False)
    assert list(result.metrics) == list(METRICS)
    assert all((m.value is None) != (m.reason is None) for m in result.metrics.values())
    assert [word.word for word in result.words] == result.tokens
    if result.score is not None:
        parts = [part.value for part in result.evidence.contributions]
        assert math.isclose(result.evidence.baseline + sum(parts), result.score, abs_tol=1e-9)
        assert 0 < result.score < 1
        unsure = label(result.score) == "partly_literal" and not result.frequency
        assert result.label == label(result.score) or (unsure and result.label == "unknown")


@pytest.mark.parametrize(
    "forms",
    [
        ["kick the bucket", "kicked the bucket", "to kick the bucket"],
        ["couch potato", "Couch Potatoes", "a couch potato"],
        ["red car", "red cars", "the red car"],
        ["bear in mind", "bore in mind"],
        ["grind to a halt", "ground to a halt"],
    ],
)
def test_the_forms_of_a_phrase_have_one_score(scorer, forms):
    assert scores(scorer, forms) == pytest.approx(scores(scorer, forms[:1]) * len(forms))


def test_only_a_lead_in_is_left_out_of_the_score(scorer):
    def dropped(phrase):
        return "scored_without_first_word" in [w.code for w in scorer.score(phrase).warnings]

    assert not any(map(dropped, ["to be sure", "to the garage", "a good deal", "the car"]))
    assert dropped("a red tape")
    given, core = scorer.score_many(["to kick the bucket", "kick the bucket"])
    assert (given.tokens[0], given.frequency, given.words[0].literalness) == ("to", 0, None)
    assert given.words[1:] == core.words


def test_a_phrase_matches_its_own_punctuation_and_no_other(make_index):
    texts = ["Lock, stock and barrel", "lock stock and barrel", "A lock. Stock and barrel", "lock"]
    texts += ["stock and barrel", "The U.S. government in St. Louis", "It rains cats and dogs"]
    scorer = Scorer.open(make_index(texts))
    counts = {
        "lock, stock and barrel": 2,
        "lock stock and barrel": 1,
        "lock. Stock and barrel": 2,
        "U.S. government": 1,
        "St. Louis": 1,
        "zorb, quenk": 0,
        "rain cats and dogs": 1,
    }
    assert {result.phrase: result.frequency for result in scorer.score_many(counts)} == counts
