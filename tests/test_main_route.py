"""What a caller gets who gives a phrase and nothing else."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks import scaled
from compositionality import METRICS, Scorer, Settings
from compositionality.dictionaries.shipped import open_shipped
from compositionality.evaluation.labels import estimates
from compositionality.languages.en import IDIOMS
from compositionality.methods.ranked_lists import MEASURES
from compositionality.scoring.scaling import Counts, load_curves
from compositionality.store.phrase import without_lead_in
from compositionality.text import tokens as text

SEVEN = tuple(MEASURES)
RELEASED_INDEX = Path(__file__).parent / "promises" / "index"


def counts(documents, tokens=10**7):
    return Counts(tokens, documents, documents, [1000, 1000])


def codes(result):
    return [warning.code for warning in result.warnings]


def test_the_default_preset_looks_at_the_phrase(scorer):
    assert Settings().preset == "phrase"
    assert scorer.score("red tape") == scorer.score("red tape", preset="phrase")


def test_a_stored_index_scales_its_metrics_with_no_rebuild():
    idiom, plain = Scorer.open(RELEASED_INDEX).score_many(["red tape", "red car"])
    for result in (idiom, plain):
        assert all((m.value is None) == (m.scaled is None) for m in result.metrics.values())
    for name in (*SEVEN, "context", "literal_uses"):
        assert 0 <= idiom.metrics[name].scaled < plain.metrics[name].scaled <= 1


@pytest.mark.parametrize("name", METRICS)
def test_every_curve_runs_the_way_of_its_metric(name):
    curve = load_curves()[name]
    literal_last = curve.values[:: METRICS[name].direction]
    for documents in (0, 1, 10, 100_000):
        for tokens in (10, 10**7, 10**10):
            found = [curve.at(value, counts(documents, tokens)) for value in literal_last]
            assert found == sorted(found)
            assert 0 <= found[0] < found[-1] <= 1


def test_the_same_cosine_is_more_literal_in_a_rare_phrase():
    curve = load_curves()["cosrank"]
    assert curve.at(0.3, counts(1)) > 0.5 > curve.at(0.3, counts(100))


def test_the_fit_does_not_learn_that_idioms_are_rare():
    random = np.random.default_rng(0)
    seen = [
        scaled.Seen(
            literal, counts(documents), {"cosrank": random.normal(0.2 + 0.2 * literal, 0.1)}
        )
        for documents, idioms, plain in ((1, 900, 100), (200, 100, 900))
        for literal in [False] * idioms + [True] * plain
    ]
    curve = scaled.fit("cosrank", seen)
    assert [curve.at(0.3, counts(n)) for n in (1, 200)] == pytest.approx([0.5, 0.5], abs=0.08)


def test_the_length_of_the_lists_changes_the_value_and_not_the_scale(scorer):
    usual, short = (scorer.score("red car", list_length=n).metrics["hamming"] for n in (1000, 5))
    assert short.value != usual.value
    assert short.scaled == usual.scaled


@pytest.mark.parametrize("preset", ["paper", "first_sense"])
def test_lists_from_the_words_alone_are_not_scaled(scorer, preset):
    result = scorer.score("red tape", preset=preset)
    assert all(result.metrics[name].value is not None for name in SEVEN)
    assert {result.metrics[name].scaled for name in SEVEN} == {None}
    assert "lists_not_scaled" in codes(result)
    assert result.metrics["context"] == scorer.score("red tape").metrics["context"]


def test_a_metric_with_nothing_to_say_tells_what_to_do(scorer):
    for metric in scorer.score("green ministry", metrics=SEVEN).metrics.values():
        assert (metric.value, metric.scaled) == (None, None)
        assert metric.reason.code == "phrase_not_in_corpus"
        assert "index text" in metric.reason.message
    filled = {"metrics": SEVEN, "list_length": 3, "substitutes": {"bucket": "box"}}
    for metric in scorer.score("the bucket", preset="first_sense", **filled).metrics.values():
        assert (metric.value, metric.reason.code) == (None, "equal_lists")
        assert "preset `phrase`" in metric.reason.message
    to_the_letter = scorer.score("the bucket", preset="paper", **filled)
    assert to_the_letter.metrics["hamming"].value == 0
    assert "equal_lists" in codes(to_the_letter)


@pytest.mark.parametrize("phrase", ["read a book", "reading a book"])
@pytest.mark.parametrize("preset", ["phrase", "first_sense"])
def test_a_near_synonym_is_no_other_word_of_the_phrase(make_index, phrase, preset):
    texts = ["A good read. I read a book, and read on."] * 3 + ["The book is a collection."]
    scorer = Scorer.open(make_index(texts))
    assert scorer.score("a book", preset=preset).perturbations[-1].substitute == "read"
    result = scorer.score(phrase, preset=preset, explain=True)
    assert result.perturbations[-1].substitute == "collection"
    assert "read" not in result.evidence.ranked_lists.near_synonyms[-1].candidates


@pytest.mark.parametrize("preset", ["phrase", "paper"])
def test_a_substitute_that_the_corpus_lacks_is_left_out(scorer, preset):
    substitutes = {"red": "zzyzx", "car": "truck"}
    result = scorer.score("red car", preset=preset, substitutes=substitutes, explain=True)
    assert [each.phrase for each in result.perturbations] == ["red truck"]
    (only,) = result.evidence.ranked_lists.perturbations
    assert {name: result.metrics[name].value for name in SEVEN} == only.metrics
    assert "substitute_not_in_corpus" in codes(result)


def test_every_entry_is_scored_as_that_entry(scorer):
    """The score sees what the dictionary says. Only a first word that may be dropped can part the
    two, so those phrases are scored in full."""
    book = scorer.phrasebook.chosen("idioms")
    entries = list(open_shipped(IDIOMS).entries())
    lost = []
    for entry in entries:
        core = without_lead_in(text.words(entry.phrase), scorer.index, scorer.language, book)
        found = book.look_up(" ".join(core))
        if not any(each.figurative or not entry.figurative for each in found):
            lost.append(entry.phrase)
    assert lost == []
    led_in = [
        entry.phrase
        for entry in entries
        if entry.figurative and entry.phrase.split()[0] in ("a", "an", "the", "to")
    ]
    assert {"the penny drops", "the new normal", "a bit much"} <= set(led_in)
    results = scorer.score_many([*led_in, "the penny dropped"], metrics=["score"])
    assert [r.phrase for r in results if not r.error and r.label in ("literal", "unknown")] == []


@pytest.mark.parametrize(
    ("phrase", "code"),
    [
        ("poser un lapin", "phrase_not_english"),
        ("das ist der Hammer", "phrase_not_english"),
        ("tomar el pelo", "phrase_not_english"),
        ("under the wether", "misspelt_idiom"),
        ("spill the beens", "misspelt_idiom"),
        ("zzyzx qwxz", "unknown_words"),
    ],
)
def test_a_foreign_or_misspelt_phrase_is_unknown_with_the_reason(scorer, phrase, code):
    result = scorer.score(phrase, metrics=["score"])
    assert (result.score, result.label, codes(result)[0]) == (None, "unknown", code)


@pytest.mark.parametrize("phrase", ["eat a kumquat", "shear the wether", "a UN report"])
def test_a_rare_english_word_is_still_scored(scorer, phrase):
    assert scorer.score(phrase, metrics=["score"]).score is not None


@pytest.fixture(scope="module")
def counting(make_index):
    texts = [
        "It took place in May. Oil takes the place of coal. Let it take its place.",
        "She changed her mind. They spilled the beans. It makes no sense, or makes sense.",
        "It is the bee ’s knees, the bee 's knees and the bee’s knees. The bee, s knees.",
        "Do n't sweat it. Don't sweat it.",
    ]
    return Scorer.open(make_index(texts))


@pytest.mark.parametrize(
    ("phrase", "uses"),
    [
        ("take place", ["took place"]),
        ("take the place of", ["takes the place of"]),
        ("change mind", ["changed her mind"]),
        ("spill bean", ["spilled the beans"]),
        ("make sense", ["makes no sense", "makes sense"]),
        ("the bee's knees", ["the bee ’s knees", "the bee 's knees", "the bee’s knees"]),
        ("don't sweat it", ["Do n't sweat it", "Don't sweat it"]),
    ],
)
def test_the_forms_that_count(counting, phrase, uses):
    page = counting.concordance(phrase)
    assert [line.text for line in page.results] == uses
    assert sum(form.count for form in page.forms) == len(uses)
    for dictionaries in (None, "none"):
        result = counting.score(phrase, dictionaries=dictionaries, explain=True)
        assert result.frequency == sum(form.count for form in result.evidence.forms) == len(uses)


@pytest.mark.parametrize("given", ["tape", "", "red " * 11])
def test_what_is_no_phrase_has_no_count(scorer, given):
    result = scorer.score(given)
    assert (bool(result.error), result.frequency, result.documents) == (True, None, None)
    assert scorer.score("green ministry", metrics=[]).frequency == 0


def test_wordnets_senses_have_their_part_of_speech(scorer):
    entries = scorer.score("black market", metrics=[], dictionaries="wordnet").entries
    assert {entry.part_of_speech: "run" in entry.plain for entry in entries} == {
        "noun or adjective": False,
        "verb": True,
    }


def test_the_interval_of_uses_allows_for_their_sharing_a_phrase():
    truths, verdicts = ["literal"] * 400, ["literal"] * 200 + ["idiomatic"] * 200
    apart = estimates(truths, verdicts, [f"phrase {n}" for n in range(400)])["accuracy"]
    together = estimates(truths, verdicts, [f"phrase {n // 100}" for n in range(400)])["accuracy"]
    assert apart.interval == pytest.approx((0.45, 0.55), abs=0.01)
    assert together.interval == (0, 1)
