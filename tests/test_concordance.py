"""The concordance against a naive reading of the same texts."""

import math
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_corpus import TEXTS

from compositionality import Annotator, Scorer
from compositionality.concordance import search
from compositionality.errors import ResourceError, SettingError

CAKE = [
    "The exam was a piece of cake, and we all passed it easily.",
    "She ate a piece of cake with cream and drank her tea.",
    "Fixing the bug was a piece of cake for the new programmer.",
    "He cut two pieces of cake and put them on a plate.",
]
OWN = [
    "“RED-Tape” at the Café’s 😀 door.\n\nMore   red\ttapes here, and red, tape there!",
    "Tape",
    "They gave it up. We give up, he spilled the beans; spill beans. Red. Tape.",
    "x" * 5000 + " lonely " + "=" * 5000 + " end",
    *CAKE,
    "A B-tree, a b-tree, a B tree and two B trees. Lock,\n stock and barrel.",
]
ALL = [*OWN, *TEXTS[:15]]
WORDS = [re.findall(r"\w+(?:’s)?", text.lower()) for text in ALL]


@pytest.fixture(scope="module")
def own(make_index):
    return Scorer.open(make_index(ALL))


def places(page):
    return [(int(line.document[1:]), line.start) for line in page.results]


@st.composite
def phrases(draw):
    words = draw(st.sampled_from([words for words in WORDS if len(words) > 5]))
    start = draw(st.integers(0, len(words) - 2))
    chosen = words[start : start + draw(st.integers(2, 5))]
    if len(chosen) > 2 and draw(st.booleans()):
        del chosen[1]
    gaps = st.sampled_from([" ", " ", " ", "-", ", ", ". "])
    return chosen[0] + "".join(draw(gaps) + word for word in chosen[1:])


@settings(max_examples=150)
@given(phrase=phrases())
def test_the_total_is_the_frequency_of_score(own, phrase):
    page, result = own.concordance(phrase, limit=None), own.score(phrase, metrics=())
    assert page.total == page.frequency == result.frequency == len(set(places(page)))
    assert page.spread.documents == result.documents
    assert sum(form.count for form in page.forms) == sum(page.spread.parts) == page.total
    for (number, _), line in zip(places(page), page.results, strict=True):
        assert ALL[number][line.start : line.end].split() == line.text.split()
        assert line.left + line.text + line.right in " ".join(ALL[number].split())


def test_lines_keep_the_spelling_and_end_with_their_document(own):
    first, second = own.concordance("red tape", context=3, limit=2).results
    assert (first.document, first.start, first.end) == ("d0", 1, 9)
    assert (first.left, first.text, first.right) == ("“", "RED-Tape", "” at the Café’s")
    assert (second.left, second.text) == ("Café’s 😀 door. More ", "red tapes")
    alone = next(line for line in own.concordance("tape").results if line.document == "d1")
    assert (alone.left, alone.text, alone.right) == ("", "Tape", "")
    (bounded,) = own.concordance("lonely", context=2).results
    assert (bounded.left, bounded.right) == ("x" * 79 + " ", " " + "=" * 79)


def test_a_word_has_its_inflections_and_a_form_narrows_them(own):
    counts = Counter(word for words in WORDS for word in words)
    page = own.concordance("Tapes")
    assert [(f.form, f.count) for f in page.forms] == [("tape", counts["tape"]), ("tapes", 1)]
    assert page.total == counts["tape"] + 1
    assert own.concordance("the").total == counts["the"]
    narrowed = own.concordance("give up", form="Gave it up")
    assert [line.text for line in narrowed.results] == ["gave it up"]
    assert narrowed.frequency > narrowed.total == 1
    assert own.concordance("give up", form="zzz up").warnings[0].code == "form_not_in_corpus"


def test_a_form_has_the_marks_that_it_is_mostly_written_with(own):
    forms = own.concordance("b tree").forms
    assert [(each.form, each.count) for each in forms] == [("b-tree", 3), ("b trees", 1)]
    assert own.concordance("b tree", form=forms[0].form).total == 3
    (saying,) = own.concordance("lock, stock and barrel").forms
    assert saying.form == "lock, stock and barrel"


@pytest.mark.parametrize("phrase", ["zzz", "zzz tape"])
@pytest.mark.parametrize("sort", ["document", "left", "literalness"])
def test_an_absent_phrase_has_an_empty_page(own, phrase, sort):
    page = own.concordance(phrase, sort=sort)
    assert (page.total, page.results, page.forms, page.collocates) == (0, [], [], [])
    assert page.warnings[0].code == "phrase_not_in_corpus"


@pytest.mark.parametrize("sort", ["document", "left", "right"])
@pytest.mark.parametrize("word", ["the", "red", "a"])
def test_pages_in_any_order_are_a_naive_sort_cut_up(own, monkeypatch, word, sort):
    monkeypatch.setattr(search, "STRETCH", 7)
    fresh = Scorer(own.index, own.language, own.encoder)
    keyed = []
    for number, text in enumerate(ALL):
        words = [each.replace("’", "'") for each in WORDS[number]]
        for at, match in enumerate(re.finditer(r"\w+(?:’s)?", text)):
            if words[at] == word:
                sides = {"document": [], "left": words[:at][::-1], "right": words[at + 1 :]}
                keyed.append((sides[sort][:5], (number, match.start())))
    expected = [place for _, place in sorted(keyed)]
    assert len(expected) > 14
    for reverse in (False, True):
        pages = (
            fresh.concordance(word, sort=sort, reverse=reverse, offset=offset, limit=11)
            for offset in range(0, len(expected) + 11, 11)
        )
        assert [p for page in pages for p in places(page)] == expected[:: -1 if reverse else 1]


def test_a_seed_fixes_the_sample_whatever_the_sort(own):
    every = places(own.concordance("the", limit=None))
    page = own.concordance("the", sample=20, seed=1)
    assert (page.total, page.frequency) == (20, len(every))
    assert places(page) == [place for place in every if place in places(page)]
    fresh = Scorer(own.index, own.language, own.encoder)
    assert sorted(places(fresh.concordance("the", sample=20, seed=1, sort="left"))) == places(page)
    assert places(own.concordance("the", sample=20, seed=2)) != places(page)
    assert own.concordance("the", sample=10**9).total == len(every)


def test_spread_and_collocates_can_be_counted_by_hand(own):
    counts = Counter({f"d{n}": words.count("the") for n, words in enumerate(WORDS)})
    spread = own.concordance("the").spread
    assert [(each.document, each.count) for each in spread.top_documents] == counts.most_common(10)
    assert spread.corpus_documents == len(ALL)
    # Four uses of "cake". "piece" occurs three times, always beside one; "a" is a function word.
    (collocate,) = own.concordance("cake").collocates
    assert (collocate.word, collocate.count) == ("piece", 3)
    assert collocate.log_dice == pytest.approx(14 + math.log2(2 * 3 / (4 + 3)))


def test_uses_are_judged_as_judge_does_and_sorted_and_filtered_by_that(own):
    phrase, judge = "piece of cake", Annotator.of(own).judge
    values = [judge(phrase, text).literalness for text in CAKE]
    assert [line.literalness for line in own.concordance(phrase).results] == [None] * 4
    page = own.concordance(phrase, literalness=True)
    assert [line.literalness for line in page.results] == pytest.approx(values)
    page = own.concordance(phrase, sort="literalness")
    assert [line.literalness for line in page.results] == pytest.approx(sorted(values))
    assert (page.total, page.judged, page.warnings) == (4, 4, [])
    for label, documents in (("idiomatic", ["d4", "d6"]), ("literal", ["d5", "d7"])):
        page = own.concordance(phrase, label=label, sort="right")
        assert sorted(line.document for line in page.results) == documents
        assert {line.label for line in page.results} == {label}
        assert (page.total, page.frequency) == (2, 4)


def test_past_the_limit_a_sample_is_judged_and_the_answer_says_so(own, monkeypatch):
    monkeypatch.setattr(search, "JUDGED", 3)
    page = own.concordance("piece of cake", sort="literalness", seed=5)
    assert (page.total, page.judged, page.frequency) == (3, 3, 4)
    assert [warning.code for warning in page.warnings] == ["judged_sample"]
    assert sorted(places(page)) == places(own.concordance("piece of cake", sample=3, seed=5))
    assert own.concordance("piece of cake", sort="literalness", sample=9).judged == 4


def test_without_the_model_only_literalness_is_refused(own):
    plain = Scorer(own.index, own.language, own.encoder, use_model=None)
    assert plain.concordance("piece of cake").total == 4
    with pytest.raises(ResourceError, match="doctor"):
        plain.concordance("piece of cake", label="literal")


@pytest.mark.parametrize(
    ("phrase", "options", "message"),
    [
        ("?!", {}, "0 words"),
        ("a " * 11, {}, "11 words"),
        ("a" * 201, {}, "200 characters"),
        (None, {}, "a string"),
        ("tape", {"sort": "up"}, "left, right"),
        ("tape", {"label": "odd"}, "idiomatic or literal"),
        ("tape", {"offset": -1}, "0 or more"),
        ("tape", {"sample": 0}, "1 or more"),
        ("tape", {"context": 51}, "1 to 50"),
    ],
)
def test_bad_input_names_the_remedy(own, phrase, options, message):
    with pytest.raises(SettingError, match=message):
        own.concordance(phrase, **options)
