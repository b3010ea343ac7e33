"""The ranked list, its filters and its cache."""

import random
from collections import Counter

import numpy as np
import pytest

from compositionality import Scorer, discovery
from compositionality.discovery import Filters, cache, discover, is_cached, runs, shortlist
from compositionality.discovery.candidate import Prospect
from compositionality.discovery.candidates.shapes import LONGEST, has_shape
from compositionality.discovery.candidates.stems import all_inflections
from compositionality.discovery.candidates.usage import Observer
from compositionality.errors import SettingError
from compositionality.text import tokens as text

pytestmark = pytest.mark.usefixtures("cases", "own_cache")

COUNTED = {"blue moon": 4, "cold feet": 5, "hot potato": 6}


@pytest.fixture(scope="session")
def cases(make_index):
    texts = ["zorb quenk. " * 20]
    texts += [f"We flew to Kuala Lumpur. They blamed red tape in office {n}." for n in range(10)]
    texts += [f"{n}: {phrase}." for phrase, count in COUNTED.items() for n in range(count)]
    for n, owner in enumerate(["his", "her", "their", "my", "our", "your"]):
        verb = ["dragged", "drags", "dragging"][n % 3]
        texts.append(
            f"{n}, {verb} {owner} heels, {n}. Guinea {'pigs' if n > 1 else 'pig'}. De facto."
        )
    # No run of words has these whole: one is too long, and the other has a comma.
    texts += [f"{n}: easy come, easy go." for n in range(3)]
    texts += [f"{n}: the straw that broke the camel's back. Easy come easy go." for n in range(5)]
    return Scorer.open(make_index(texts))


def phrases(scorer, **choices):
    return [idiom.phrase for idiom in discover(scorer, top=None, **choices)]


@pytest.mark.parametrize("dictionaries", [None, "none"])
def test_invented_idioms_are_found_and_rank_above_literal_phrases(planted, dictionaries):
    listed = phrases(planted, dictionaries=dictionaries)
    for invented in ("wheel coach", "hammer the engine"):
        assert not planted.language.wordnet.senses(invented)
        for literal in ("red car", "wooden table", "read a book"):
            assert listed.index(invented) < listed.index(literal)


def test_a_row_has_the_scorers_own_figures_and_the_list_ascends(planted):
    idioms = discover(planted, top=None)
    results = planted.score_many([idiom.phrase for idiom in idioms], metrics=("score",))
    scores = [idiom.score for idiom in idioms]
    assert scores == sorted(scores) == pytest.approx([r.score for r in results], abs=1e-4)
    assert [(i.frequency, i.documents) for i in idioms] == [
        (r.frequency, r.documents) for r in results
    ]
    assert [(i.label, set(i.sources)) for i in idioms] == [
        (r.label, {entry.source for entry in r.entries}) for r in results
    ]
    for idiom in idioms:
        quoted = idiom.example.text[idiom.example.start : idiom.example.end]
        assert " ".join(text.words(quoted)) in idiom.forms
    assert discover(planted, top=3) == idioms[:3]


def test_phrases_of_every_kind_stand_once_in_dictionary_form(planted, cases):
    listed = phrases(planted)
    assert {"kick the bucket", "give up", "rule of thumb", "red tape"} <= set(listed)
    assert not {"cut red", "cut red tape", "on red tape", "kicked the bucket"} & set(listed)
    assert len(listed) == len(set(listed))
    found = {idiom.phrase: idiom for idiom in discover(cases, top=None)}
    assert found["guinea pig"].forms == ["guinea pigs", "guinea pig"]
    assert found["drag one's heels"].frequency == 6


@pytest.mark.parametrize("method", ["score", "lin"])
def test_the_minimum_count_is_exact(cases, method):
    assert set(phrases(cases, method=method)) & COUNTED.keys() == {"cold feet", "hot potato"}
    assert set(phrases(cases, method=method, min_count=6)) & COUNTED.keys() == {"hot potato"}
    assert set(phrases(cases, method=method, min_count=4)) >= COUNTED.keys()


def test_one_documents_phrase_names_and_foreign_words_are_left_out(cases):
    listed = phrases(cases)
    assert listed.count("red tape") == 1
    assert not {"zorb quenk", "kuala lumpur", "de facto", "red tape in office"} & set(listed)
    assert "zorb quenk" in phrases(cases, min_documents=1)


def test_names_are_marked(cases):
    marked = {i.phrase: i.name for i in discover(cases, top=None, names="include")}
    assert (marked["kuala lumpur"], marked["red tape"]) == (True, False)
    assert phrases(cases, names="only") == ["kuala lumpur"]


def test_the_highest_score_cuts_the_list(planted):
    whole = discover(planted, top=0)
    cut = discover(planted, Filters(max_score=0.4), top=0)
    assert 0 < len(cut) < len(whole)
    assert cut == [idiom for idiom in whole if idiom.score <= 0.4]


def test_fillers_are_listed_on_request(planted):
    assert "of course" in set(phrases(planted, fillers=True)) - set(phrases(planted))


def test_pattern_contains_and_exclude_take_any_form(planted):
    objects = discover(planted, top=None, pattern="verb-object")
    assert {idiom.pattern for idiom in objects} == {"verb-object"}
    assert phrases(planted, contains="Kicked buckets") == ["kick the bucket"]
    assert phrases(planted, contains="aardvark") == phrases(planted, contains="?!") == []
    left = phrases(planted, exclude=["Red-Tape", "kicked the bucket", "wheel coaches", "tape"])
    assert set(phrases(planted)) - set(left) == {"red tape", "kick the bucket", "wheel coach"}


def test_lin_lists_no_phrase_that_its_rule_finds_compositional(planted):
    listed = phrases(planted, method="lin")
    assert listed
    results = planted.score_many(phrases(planted), metrics=("lin",))
    verdicts = {result.phrase: result.metrics["lin"].value for result in results}
    assert {phrase for phrase in verdicts if verdicts[phrase] == 0} <= set(listed)
    ranked = [verdicts[phrase] for phrase in listed]
    assert ranked == [0] * ranked.count(0) + [None] * ranked.count(None)


def test_without_dictionaries_a_phrase_is_found_and_has_no_source(cases, monkeypatch, tmp_path):
    monkeypatch.setenv("COMPOSITIONALITY_CACHE", str(tmp_path))
    assert "red tape" in phrases(cases, dictionaries="none")
    assert not any(idiom.sources for idiom in discover(cases, top=0, dictionaries="none"))
    assert discovery.signature(cases, dictionaries="none") != cases.signature()


def test_one_search_serves_every_filter_and_a_damaged_one_is_redone(cases, monkeypatch, tmp_path):
    monkeypatch.setenv("COMPOSITIONALITY_CACHE", str(tmp_path))
    assert not is_cached(cases)
    first = discover(cases)
    assert is_cached(cases, method="lin", contains="red", min_count=1, names="only")
    assert not is_cached(cases, dictionaries="none")
    with monkeypatch.context() as patch:
        patch.delattr(discovery.search, "find_candidates")
        assert discover(cases) == first
    (file,) = tmp_path.glob("idioms/*.json")
    for damage in (file.read_bytes()[:100], b"[]", b'{"rows": {"a": 1}}'):
        file.write_bytes(damage)
        assert not is_cached(cases)
    assert discover(cases) == first


def test_the_cache_is_bounded_and_need_not_be_writable(cases, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("COMPOSITIONALITY_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_BYTES", 1)
    first = discover(cases)
    discover(cases, dictionaries="none")
    assert (is_cached(cases), is_cached(cases, dictionaries="none")) == (False, True)
    (tmp_path / "file").touch()
    monkeypatch.setenv("COMPOSITIONALITY_CACHE", str(tmp_path / "file"))
    assert discover(cases) == first
    assert is_cached(cases, contains="tape")
    assert caplog.text.count("cannot be saved") == 1


def test_literal_phrases_and_listed_ones_are_left_out_on_request(planted):
    whole = discover(planted, top=0)
    for choice, wanted in (
        ({"literal": False}, [idiom for idiom in whole if idiom.label != "literal"]),
        ({"unlisted": True}, [idiom for idiom in whole if not idiom.sources]),
    ):
        assert discover(planted, top=0, **choice) == wanted
        assert 0 < len(wanted) < len(whole)
    new = phrases(planted, unlisted=True)
    assert ("wheel coach" in new, "red tape" in new) == (True, False)


def test_a_dictionarys_phrase_is_a_candidate_whatever_its_shape(cases):
    found = {idiom.phrase: idiom.frequency for idiom in discover(cases, top=0)}
    assert found["easy come, easy go"] == 8
    assert [count for phrase, count in found.items() if "straw that broke" in phrase] == [5]
    only_wordnet = discover(cases, top=0, dictionaries="wordnet")
    assert {source for idiom in only_wordnet for source in idiom.sources} == {"wordnet"}
    assert "easy come, easy go" not in [idiom.phrase for idiom in only_wordnet]
    (tape,) = (idiom for idiom in only_wordnet if idiom.phrase == "red tape")
    assert tape.score == pytest.approx(
        cases.score("red tape", dictionaries="wordnet").score, abs=1e-4
    )


def test_a_large_search_scores_what_is_asked_for_and_no_filter_adds_a_row(
    planted, monkeypatch, tmp_path
):
    exact = discover(planted, top=0)
    monkeypatch.setenv("COMPOSITIONALITY_CACHE", str(tmp_path))
    monkeypatch.setattr(shortlist, "SCORED_OUTRIGHT", 12)
    assert discover(planted, top=2) == exact[:2]
    (file,) = tmp_path.glob("idioms/*.json")
    assert len(cache.load(file).rows) == 12 < len(exact)
    assert (is_cached(planted, top=2), is_cached(planted, top=0)) == (True, False)
    narrow = [
        discover(planted, top=top, **choice)
        for choice in ({"contains": "red"}, {"pattern": "verb-object"}, {"method": "lin"})
        for top in (3, 0)
    ]
    whole = discover(planted, top=0)
    assert all(rows and all(row in whole for row in rows) for rows in narrow)
    assert all(row.label != "idiomatic" for row in exact if row not in whole)


def test_a_doubtful_candidate_is_scored_only_if_its_estimate_is_low(monkeypatch):
    monkeypatch.setattr(shortlist, "SCORED_OUTRIGHT", 2)
    sure, low, high = (
        Prospect(phrase, "plain", "noun-noun", 9, 9, 0.0, True, doubtful)
        for phrase, doubtful in (("a b", False), ("c d", True), ("e f", True))
    )
    search = cache.SavedSearch([sure, low, high])
    asked = (search, search.candidates, Filters(top=None))
    assert shortlist.shortlist(*asked) == shortlist.Missing("estimates", [low, high])
    search.estimates.update({"c d": 0.3, "e f": 0.8})
    assert shortlist.shortlist(*asked) == shortlist.Missing("rows", [sure, low])


def test_runs_equal_a_naive_count_however_the_stems_are_batched(planted, monkeypatch):
    observer, corpus = Observer(planted.index, all_inflections(planted.index)), planted.index.corpus
    stems = observer.stems.of_term[corpus.tokens].tolist()
    naive = Counter(
        tuple(stems[at : at + length])
        for length in range(2, LONGEST + 1)
        for at in range(len(stems) - length + 1)
        if not (corpus.flags[at + 1 : at + length] & text.BREAK).any()
    )
    wanted = {
        run: count
        for run, count in naive.items()
        if count >= 3 and has_shape(observer.stems.spell(np.array(run)))
    }
    for size in (10**6, 100):
        monkeypatch.setattr(runs, "_BATCH", size)
        found = {
            tuple(run): count
            for batch in runs.batches(observer)
            for each in runs.recurring(observer, batch, 3, LONGEST)
            for shaped in [each.only(runs.are_shaped(observer, each, has_shape))]
            for run, count in zip(shaped.stems.tolist(), shaped.counts, strict=True)
        }
        assert found == wanted
    for run in random.Random(1).sample(sorted(wanted), 50):
        assert len(observer.find(np.array(run))) == wanted[run]


@pytest.mark.parametrize(
    "choice",
    [
        {"method": "pmi"},
        {"pattern": "noun"},
        {"names": True},
        {"min_count": 0},
        {"min_documents": "2"},
        {"contains": ["red"]},
        {"exclude": "red tape"},
        {"top": -1},
        {"dictionaries": "oxford"},
    ],
)
def test_a_wrong_choice_is_refused_by_name(cases, choice):
    with pytest.raises(SettingError, match=next(iter(choice)).removesuffix("ies")):
        discover(cases, **choice)
