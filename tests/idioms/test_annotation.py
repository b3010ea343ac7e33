"""Marks in running text."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compositionality import Scorer
from compositionality.annotation import Annotator
from compositionality.errors import SettingError

PARAGRAPH = "😀 Café\u0301 👩‍👩‍👧: our new law was stuck in red tape until it kicked the bucket."


def annotate(scorer, text, **options):
    return Annotator.of(scorer).annotate(text, **options)


def marked(scorer, text, **choices):
    return [span.text for span in annotate(scorer, text, **choices)]


def test_idioms_are_marked_at_exact_offsets_with_the_scorers_score(planted):
    spans = annotate(planted, PARAGRAPH)
    assert [(s.start, s.end, s.text, s.phrase) for s in spans] == [
        (40, 48, "red tape", "red tape"),
        (58, 75, "kicked the bucket", "kick the bucket"),
    ]
    assert [PARAGRAPH[s.start : s.end] for s in spans] == [s.text for s in spans]
    assert [s.score for s in spans] == pytest.approx([planted.score(s.phrase).score for s in spans])


def test_an_idiom_is_marked_beside_a_plain_phrase_of_the_same_word(planted):
    text = "😀 Café\u0301 👩‍👩‍👧: the red car was stuck in red tape until it kicked the bucket."
    assert marked(planted, text) == ["red tape", "kicked the bucket"]


def test_invented_idioms_are_marked_only_where_the_corpus_has_them(planted, scorer):
    text = "Two wheel coaches met, and the widow hammered the engine."
    assert [s.phrase for s in annotate(planted, text)] == ["wheel coach", "hammer the engine"]
    assert annotate(scorer, text) == []


def test_an_idiom_that_the_corpus_lacks_is_marked_from_wordnet(planted):
    assert planted.score("red herring").frequency == 0
    assert marked(planted, "Those clues were red herrings.") == ["red herrings"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("red tape", ["red tape"]),
        ("RED TAPE", ["RED TAPE"]),
        ("Cutting The Red Tape", ["Red Tape"]),
        ("red-tape", ["red-tape"]),
        ("red\r\ntape", ["red\r\ntape"]),
        ("They gave it up.", ["gave it up"]),
        ("The light was red. Tape covered it.", []),
        ("red\n\ntape", []),
        ("infra-red tape", []),
        ("She founded Red Tape with friends.", []),
        ("Of course it is.", []),
        ("", []),
        ("?! 😀", []),
    ],
)
def test_what_counts_as_a_phrase(planted, text, expected):
    assert marked(planted, text) == expected


@pytest.mark.parametrize(
    ("text", "phrase", "is_marked"),
    [
        ("Then winter set in.", "set in", True),
        ("The record was set in 2006.", "set in", False),
        ("We head off tomorrow.", "head off", True),
        ("They cut the heads off.", "head off", False),
        ("It was lost at sea.", "at sea", True),
        ("It boils at sea level.", "at sea", False),
        ("She made it at last.", "make it", True),
        ("She made it clear.", "make it", False),
        ("He drags his feet.", "drag one's feet", True),
    ],
)
def test_words_that_only_meet_are_no_phrase(planted, text, phrase, is_marked):
    assert (phrase in [span.phrase for span in annotate(planted, text, threshold=1)]) == is_marked


@pytest.mark.parametrize(
    "markup",
    [
        "{red_tape}",
        "{{ red tape }}",
        "${red_tape}",
        "$red_tape",
        "%(red_tape)s",
        "%RED_TAPE%",
        "{% red tape %}",
        "<red_tape/>",
        '<a title="a > red tape">',
        "<!-- red tape -->",
        "<script>red tape</script>",
        "`red tape`",
        "\n```\nred tape\n```\n",
        "[x](docs/red-tape.md)",
        "https://example.org/red-tape",
        "red-tape@example.org",
        "red {name} tape",
        "red <p>tape</p>",
        "red %s tape",
    ],
)
def test_markup_and_placeholders_are_left_alone(planted, markup):
    text = f"{markup} and <i>red tape</i>"
    (span,) = annotate(planted, text, allow=["red tape"])
    assert (span.start, span.end) == (len(text) - 12, len(text) - 4)


@pytest.mark.parametrize(
    "text",
    [
        '{"message": "red tape"}',
        "1 < 2, and red tape > 0",
        "if a<b then red tape wins.\n\nBut b>c.",
        "5% red tape, 100% sure",
        "``red tape'' and `so on'",
        "`red tape' and `so on'",
        "Blame it on\\nred tape",
        "{count, plural, one {# form of red tape} other {# forms}}",
    ],
)
def test_prose_that_looks_like_markup_is_read(planted, text):
    assert marked(planted, text) == ["red tape"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("red_tape=Hello, red_tape.py, menu.red_tape", []),
        ("cut red_tape. Then rest", ["red_tape"]),
        ("{n, plural, one {# red tape} other {none}}", ["red tape"]),
        pytest.param(
            "He took his place, and it took place",
            ["took place"],
            marks=pytest.mark.xfail(
                strict=True, reason="The term for taking a seat is marked too."
            ),
        ),
    ],
)
def test_keys_file_names_and_near_misses(planted, text, expected):
    assert marked(planted, text, threshold=0.5) == expected


def test_a_form_that_is_another_listed_phrase_is_not_this_one(planted):
    spans = annotate(planted, "He took his place, and it took place", threshold=0.5)
    assert [span.text for span in spans if span.phrase == "take place"] == ["took place"]


def test_a_list_may_give_a_verb_with_to(planted):
    assert marked(planted, PARAGRAPH, deny=["to kick the bucket"]) == ["red tape"]


def test_an_entity_stands_for_its_character(planted):
    assert marked(planted, "red&nbsp;tape &amp; red&amp;tape", allow=["red tape"]) == [
        "red&nbsp;tape"
    ]


def test_a_no_break_space_entity_joins_words(planted):
    assert marked(planted, "red&nbsp;tape &amp; red&amp;tape") == ["red&nbsp;tape"]


def test_the_threshold_decides(planted):
    score = planted.score("wheel coach").score
    assert marked(planted, "wheel coach", threshold=score + 0.001) == ["wheel coach"]
    assert marked(planted, "wheel coach", threshold=score - 0.001) == []
    assert marked(planted, PARAGRAPH, threshold=0) == []


def test_a_given_threshold_holds_for_wordnets_phrases_too(planted):
    score = planted.score("olive oil").score
    assert marked(planted, "olive oil") == []
    assert marked(planted, "olive oil", threshold=score + 0.001) == ["olive oil"]


def test_lists_take_any_form_and_deny_wins(planted):
    text = "Red cars, red tape, zorb quenks, and he kicks the bucket."
    lists = {"allow": ["red car", "Zorb Quenk"], "deny": ["kicked the bucket", "RED-TAPE"]}
    assert marked(planted, text, **lists) == ["Red cars", "zorb quenks"]
    assert marked(planted, "red tape", allow=["red tape"], deny=["red tape"]) == []
    assert marked(planted, "red tape day, red tape", deny=["red tape day"]) == ["red tape"]
    assert marked(planted, "lost her rag", allow=["lose one's rag"]) == ["lost her rag"]


def test_overlaps_go_to_the_allowed_and_then_to_the_longer(planted):
    assert marked(planted, "red tape measure", allow=["tape measure"]) == ["tape measure"]
    assert marked(planted, "We put up with it.", threshold=1, allow=["put up", "put up with"]) == [
        "put up with"
    ]
    assert marked(planted, "They cut red tape.", threshold=1) == ["red tape"]


PIECES = st.sampled_from(["red tape", "gave up", "kick the bucket", *" \n.<>{}%`&;-😀\ud800"])


@given(st.lists(PIECES | st.text(max_size=4), max_size=25).map("".join))
def test_any_text_gives_ordered_spans_that_hold_no_markup(planted, text):
    spans = annotate(planted, text, allow=["tape gave"], language="en")
    assert all(s.text == text[s.start : s.end] for s in spans)
    assert not any(set("{}%`") & set(s.text) for s in spans)
    assert all(a.end <= b.start for a, b in pairwise(spans))


def test_threads_agree_and_a_dropped_scorer_is_freed(planted):
    fresh = Scorer(planted.index, planted.language, planted.encoder)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(annotate, [fresh] * 8, [PARAGRAPH] * 8))
    assert answers == [annotate(planted, PARAGRAPH)] * 8
    gone = weakref.ref(fresh)
    del fresh
    gc.collect()
    assert gone() is None


@pytest.mark.parametrize(
    "choice", [{"text": b"red"}, {"threshold": 2}, {"allow": "red tape"}, {"deny": [1]}]
)
def test_a_wrong_argument_is_refused_by_name(planted, choice):
    with pytest.raises(SettingError, match=next(iter(choice))):
        annotate(planted, **{"text": "red tape", **choice})
