"""Awkward queries and corpora, followed through every method."""

import json
import subprocess
import sys
from dataclasses import asdict, replace

import pytest

from compositionality import METRICS, Scorer, discovery

SPELLINGS = ["Red Tape", "red-tape", "red  tape", "red_tape"]


@pytest.fixture(autouse=True)
def no_shared_lists(tmp_path, monkeypatch):
    usual = discovery.cache.path_for
    monkeypatch.setattr(discovery.cache, "path_for", lambda *key: tmp_path / usual(*key).name)


def test_every_spelling_of_a_phrase_gives_one_result(scorer):
    plain = scorer.score("red tape", explain=True)
    assert list(plain.tokens) == ["red", "tape"]
    assert plain.frequency
    assert plain.score is not None
    results = scorer.score_many(SPELLINGS, explain=True)
    assert results == [replace(plain, phrase=spelling) for spelling in SPELLINGS]


@pytest.mark.parametrize(
    "texts",
    [
        ["The red car and the blue car passed the red tape. It was very good."],
        ["very very very very very very good"],
        ["red tape blue car", "blue car red tape"],
        ["red tape", "blue car", "green ribbon"],
    ],
    ids=["one document", "one word repeated", "weights all zero", "weights all equal"],
)
@pytest.mark.parametrize("preset", ["phrase", "first_sense", "paper"])
def test_a_degenerate_corpus_gives_finite_values_or_reasons(make_index, texts, preset):
    phrases = ["red tape", "red car", "very good", "very very", "very " * 6 + "good"]
    scorer = Scorer.open(make_index(texts))
    results = scorer.score_many(phrases, explain=True, preset=preset, substitutes={"red": "blue"})
    assert any(result.frequency for result in results)
    for result in results:
        json.dumps(asdict(result), allow_nan=False)
        assert result.error is None
        assert result.metrics.keys() == METRICS.keys()
        assert all((m.value is None) != (m.reason is None) for m in result.metrics.values())
        assert all(m.scaled is None or 0 <= m.scaled <= 1 for m in result.metrics.values())
        assert result.label == "unknown" if result.score is None else 0 <= result.score <= 1


def test_every_score_from_a_french_corpus_has_a_warning(make_index, scorer):
    def codes(scorer):
        return [warning.code for warning in scorer.score("mettre en place").warnings]

    texts = [f"Il faut mettre en place la loi {n}, car on a perdu le dossier." for n in range(5)]
    assert "corpus_not_english" in codes(Scorer.open(make_index(texts)))
    assert "corpus_not_english" not in codes(scorer)


def test_a_foreign_corpus_vouches_for_none_of_its_phrases(make_index):
    texts = [f"Il faut mettre en place la loi {n}, car on a perdu le dossier." for n in range(5)]
    results = Scorer.open(make_index(texts)).score_many(["faut mettre", "perdu le dossier"])
    assert [(r.frequency, r.score, r.label) for r in results] == [(5, None, "unknown")] * 2
    assert [r.warnings[0].code for r in results] == ["phrase_not_english"] * 2


@pytest.fixture(scope="module")
def counted(make_index):
    """Phrases seen 4, 5 and 6 times, of adjectives common enough to have a thesaurus entry."""
    counts = {"cold turkey": 4, "white elephant": 5, "red herring": 6}
    texts = [f"It was a {phrase}, {n}." for phrase, count in counts.items() for n in range(count)]
    # One document, so that none of these is spread widely enough to be listed.
    common = "It was a cold wall. It was a white wall. It was a red wall. It was a big dog. " * 100
    return Scorer.open(make_index([*texts, common]))


@pytest.mark.parametrize("method", ["score", "lin"])
def test_a_minimum_count_is_inclusive_with_every_method(counted, method):
    def found(least):
        idioms = discovery.discover(counted, method=method, min_count=least)
        return {idiom.phrase: idiom.frequency for idiom in idioms}

    assert found(5) == {"white elephant": 5, "red herring": 6}
    assert found(4) == found(5) | {"cold turkey": 4}


def test_discovery_drops_a_burst_marks_a_name_and_lists_each_phrase_once(make_index):
    texts = ["It was a zorb quenk. " * 20]
    texts += [f"We flew to Kuala Lumpur, {n}." for n in range(10)]
    texts += [f"It was {form}, {n}." for form in ("red tape", "red-tape") for n in range(5)]
    scorer = Scorer.open(make_index(texts))
    idioms = discovery.discover(scorer, top=None, names="include")
    listed = [(idiom.phrase.lower(), idiom.name, idiom.documents) for idiom in idioms]
    assert listed.count(("kuala lumpur", True, 10)) == listed.count(("red tape", False, 10)) == 1
    assert len({phrase for phrase, *_ in listed}) == len(listed)
    assert not [phrase for phrase, *_ in listed if "zorb" in phrase]
    assert "zorb quenk" in [idiom.phrase for idiom in discovery.discover(scorer, min_documents=1)]


@pytest.mark.parametrize(
    ("name", "content", "cause"), [("a.pdf", "%PDF-1.7", "a PDF"), ("a.txt", "", "is empty")]
)
def test_nothing_to_index_is_exit_1_and_no_index(tmp_path, name, content, cause):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / name).write_text(content)
    source = tmp_path / "corpus" / ("" if content else name)
    command = [sys.executable, "-m", "app", "index", source, "--index", tmp_path / "index"]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert cause in ended.stderr
    assert "Traceback" not in ended.stderr
    assert not (tmp_path / "index").exists()
