"""The metrics that look at the phrase, against sums done on paper and naive oracles."""

import math

import numpy as np
import pytest
from small_corpus import TEXTS

from compositionality import Scorer
from compositionality.text import tokens as text
from compositionality.text.tags import Tag
from indexer.tables import factorisation

DOCUMENTS = [text.words(document) for document in TEXTS]
FOUR = ("context", "substitution", "echo", "gloss")


def metric(scorer, phrase, name):
    return scorer.score(phrase, metrics=[name]).metrics[name]


def unit(vector):
    return vector / np.linalg.norm(vector)


def naive_context(scorer, first, seconds):
    vectors, vocabulary = scorer.index.vectors, scorer.index.vocabulary

    def row(word):
        return vectors.rows[vocabulary.ids([word])[0]]

    def around(words, start, stop):
        total = 0
        for at, word in enumerate(words):
            distance = start - at if at < start else at - stop + 1
            if 1 <= distance <= 16 and row(word) not in (-1, row(first), row(seconds[0])):
                total += (
                    vectors.weights[row(word)] / (1 + distance / 4) * vectors.centred(row(word))
                )
        return unit(total)

    phrase, left, right = [], [], []
    for words in DOCUMENTS:
        starts = [
            at for at in range(len(words) - 1) if words[at] == first and words[at + 1] in seconds
        ]
        phrase += [around(words, at, at + 2) for at in starts]
        for at, word in enumerate(words):
            if word == first and at not in starts:
                left.append(around(words, at, at + 1))
            if word in seconds and at - 1 not in starts:
                right.append(around(words, at, at + 1))
    phrase, left, right = (unit(np.sum(each, axis=0)) for each in (phrase, left, right))
    return phrase @ unit(left + right), {first: phrase @ left, seconds[0]: phrase @ right}


@pytest.mark.parametrize(("first", "seconds"), [("red", ["tape"]), ("blue", ["car", "cars"])])
def test_context_equals_the_oracles(scorer, first, seconds):
    value, parts = naive_context(scorer, first, seconds)
    found = metric(scorer, f"{first} {seconds[0]}", "context")
    assert found.value == pytest.approx(value, abs=1e-5)
    assert found.parts == pytest.approx(parts, abs=1e-5)


def test_the_word_vectors_follow_the_topics(scorer):
    vectors, vocabulary = scorer.index.vectors, scorer.index.vocabulary
    assert np.linalg.norm(vectors.table * vectors.scales[:, None], axis=1) == pytest.approx(1)
    rows, cosines = vectors.neighbours(vectors.rows[vocabulary.ids(["garage"])[0]], Tag.NOUN)
    road = "driver engine wheel road truck traffic motor speed vehicle highway fuel car automobile"
    assert {vocabulary[term] for term in vectors.lemmas[rows[:5]]} <= set(road.split())
    assert list(cosines) == sorted(cosines, reverse=True)


def test_sampled_and_projected_vectors_stay_close(scorer, monkeypatch):
    index = scorer.index
    rows = index.vectors.rows
    counts = np.bincount(rows[rows >= 0], np.diff(index.corpus.offsets)[rows >= 0]).astype(np.int64)
    whole = factorisation.factorise(index.corpus, rows, counts)
    monkeypatch.setattr(factorisation, "CORE_WORDS", len(counts) * 3 // 4)
    monkeypatch.setattr(factorisation, "MOST_OCCURRENCES", counts.sum() * 3 // 4)
    bounded = factorisation.factorise(index.corpus, rows, counts)
    pairs = np.triu_indices(len(counts), 1)
    cosines = [np.corrcoef(vectors)[pairs] for vectors in (whole, bounded)]
    assert 0.8 < np.corrcoef(cosines)[0, 1] < 1


def test_echo_on_paper(make_index):
    texts = [
        "Olive oil is dear. The oil keeps.",
        "Olive oil, and olive oil again.",
        "Olive oil " + "and so on " * 49 + "to the oil",
        "Olive oil " + "and so on " * 50 + "oil",
        "Olives grow here, and olive oils are made.",
        "Oil.",
    ]
    found = metric(Scorer.open(make_index(texts)), "olive oil", "echo")
    assert found.parts == pytest.approx({"olive": 1 / 6, "oil": 2 / 6})
    assert found.value == pytest.approx(1 / 4)


@pytest.mark.parametrize("phrase", ["red car", "rule of thumb", "wooden table"])
def test_substitution_follows_from_its_counts(scorer, phrase):
    result = scorer.score(phrase, metrics=["substitution"], explain=True)
    own = scorer.baselines(phrase)["pmi"] + math.log(1 + 0.5 / result.frequency)
    tokens = [word for words in DOCUMENTS for word in words]
    read = scorer.query(phrase.split()).phrase
    expected = {}
    for at in read.content:
        pool = [s for s in result.evidence.substitutes if s.replaces == read.words[at]]
        count, chance = 0, 0
        for substitute in pool:
            slots = [{scorer.index.vocabulary[term] for term in slot} for slot in read.slots]
            word = substitute.substitute
            slots[at] = set(
                scorer.language.morphology.forms(word, Tag.NOUN) if read.inflects(at) else [word]
            )
            alone = math.prod(
                sum(token in slot for token in tokens) / len(tokens) for slot in slots
            )
            together = sum(
                all(tokens[start + n] in slot for n, slot in enumerate(slots))
                for start in range(len(tokens) - len(slots) + 1)
                if not scorer.index.corpus.flags[start + 1 : start + len(slots)].any()
            )
            assert substitute.count == together
            pmi = math.log(together / len(tokens) / alone) if together else None
            assert substitute.pmi == pytest.approx(pmi)
            count, chance = count + together, chance + alone
        expected[read.words[at]] = math.log((count + 0.5) / len(tokens) / chance) - own
    assert result.metrics["substitution"].parts == pytest.approx(expected)


def test_a_verbs_variant_has_the_frequency_that_it_gets_when_it_is_scored(make_index):
    wordings = ["a book", "a book", "a story", "the old story", "an essay", "her essay"]
    texts = [f"She read {what} in room {n} at night." for what in wordings for n in range(8)]
    scorer = Scorer.open(make_index([*TEXTS, *texts]))
    variants = scorer.score("read a book", explain=True).evidence.substitutes
    counts = {each.phrase: (each.count, each.in_any_wording) for each in variants}
    assert counts["read a story"] == counts["read an essay"] == (8, 16)
    scored = scorer.score_many(counts, metrics=[])
    assert [result.frequency for result in scored] == [exact for exact, _ in counts.values()]


def test_gloss_is_the_encoders_cosine_with_the_definition(scorer):
    result = scorer.score("red tape", explain=True)
    assert result.evidence.definition == "needlessly time-consuming procedure"
    texts = [result.evidence.definition, "red tape", "red", "tape"]
    definition, *rest = scorer.encoder.encode(texts)
    whole, red, tape = np.array(rest) @ definition
    assert result.metrics["gloss"].value == pytest.approx((whole + (red + tape) / 2) / 2, abs=1e-6)
    assert metric(scorer, "olive oil", "gloss").value > result.metrics["gloss"].value + 0.3
    assert metric(scorer, "red car", "gloss").reason.code == "not_in_wordnet"


@pytest.mark.parametrize(
    ("phrase", "definition"),
    [
        ("spilled the beans", "divulge confidential information or secrets"),
        ("spill bean", "divulge confidential information or secrets"),
        ("couch potatoes", "an idler who spends much time on a couch"),
        ("rules of thumb", "a rule or principle that provides guidance"),
        ("a rule of thumb", "a rule or principle that provides guidance"),
        ("lost her temper", "get very angry"),
        ("pulling my leg", "subject to a playful hoax"),
        ("pull one's leg", "subject to a playful hoax"),
        ("gave it up", "lose (s.th.) or lose the right"),
    ],
)
def test_wordnet_is_found_under_any_wording(scorer, phrase, definition):
    assert scorer.score(phrase, explain=True).evidence.definition.startswith(definition)


def test_a_plural_is_no_form_of_an_adjective(scorer):
    assert "two seasons" in scorer.score("two-year", explain=True).evidence.definition
    assert scorer.score("two years").metrics["gloss"].reason.code == "not_in_wordnet"


@pytest.mark.parametrize("phrase", ["red tape", "kicked the bucket", "stand by", "rule of thumb"])
def test_every_kind_of_phrase_gets_the_four_metrics(scorer, phrase):
    metrics = scorer.score(phrase, metrics=FOUR).metrics
    assert all(math.isfinite(metrics[name].value) for name in FOUR)


def test_three_documents_give_nulls_with_reasons(make_index):
    scorer = Scorer.open(make_index(["A red car.", "Red tape again.", "The tape is red."]))
    metrics = scorer.score("red car").metrics
    assert {name: metrics[name].reason and metrics[name].reason.code for name in FOUR} == {
        "context": "no_word_vectors",
        "substitution": "no_word_vectors",
        "echo": None,
        "gloss": "not_in_wordnet",
    }
    metrics = scorer.score("blue car").metrics
    assert {metrics[name].reason.code for name in FOUR[:3]} == {"phrase_not_in_corpus"}


def test_context_words_are_those_of_the_phrases_own_topic(scorer):
    found = scorer.score("red tape", explain=True).evidence.context_words
    office = {word for words in DOCUMENTS[1::5] for word in words}
    assert len(found) > 5
    assert all(
        office.intersection(scorer.language.morphology.forms(e.word, Tag.VERB)) for e in found
    )
    assert [e.keyness for e in found] == sorted((e.keyness for e in found), reverse=True)


def test_examples_keep_their_spelling_and_come_from_different_documents(make_index):
    texts = ["Yes. “Café <b>Red-Tape</b>!” No.", "So 🙂 much red tape. And red tape."]
    scorer = Scorer.open(make_index(texts))
    examples = scorer.score("red tape", explain=True).evidence.examples
    assert [(e.document, e.text, e.text[e.start : e.end]) for e in examples] == [
        ("d1", "So 🙂 much red tape.", "red tape"),
        ("d0", "“Café <b>Red-Tape</b>!”", "Red-Tape"),
    ]
    assert not scorer.score("red tape", explain=True, examples=False).evidence.examples
