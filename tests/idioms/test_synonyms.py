"""The synonyms file, through Lucene's own parser, filters, index and queries."""

from itertools import product

import pytest
from small_corpus import TEXTS

from benchmarks import synonyms as benchmark
from benchmarks.lucene_search import KINDS, PLAIN, RULED, Engine
from compositionality.discovery import discover, synonyms, synonyms_file
from compositionality.discovery.synonyms import Changes, revised
from compositionality.errors import InputError
from compositionality.results import Idiom
from compositionality.store.java import on_java_thread

OWNERS = "my your his her its our their one's one’s"
# Each phrase's inflections, a place at a time. The corpus is taken to have shown none of them.
INFLECTIONS = {
    ("speed bump", "noun-noun"): ["speed", "bump bumps bump's bump’s"],
    ("devil's advocate", "noun-noun"): ["devil's devil’s devils'", "advocate advocates"],
    ("red tape", "adjective-noun"): ["red Red", "tape tapes taped"],
    ("kick the bucket", "verb-object"): ["kick kicks kicked kicking", "the", "bucket buckets"],
    ("drag one's feet", "verb-object"): ["drag dragged dragging", OWNERS, "feet"],
    ("rule of thumb", "noun-phrase"): ["rule rules", "of", "thumb thumbs"],
    ("give up", "verb-particle"): ["give gives gave given giving", "up"],
    ("give up the ghost", "verb-phrase"): ["gives gave", "up", "the", "ghost"],
    ("good time", "adjective-noun"): ["good", "time times"],
    ("good times", "adjective-noun"): ["good", "times"],
    ("easy come, easy go", "other"): ["easy", "come come,", "easy", "go"],
    ("café society", "noun-noun"): ["café", "society societies"],
}
FORMS = {
    phrase: [" ".join(words) for words in product(*map(str.split, places))]
    for (phrase, _), places in INFLECTIONS.items()
}
QUERIES = [form for forms in FORMS.values() for form in forms]
DOCUMENTS = [f"Anna saw {form} today." for form in QUERIES]
# Parts of a phrase, phrases with their neighbours, and two phrases that overlap.
PARTS = ["tape", "bucket", "devil", "saw red", "bump today", "saw kicked the bucket today"]
OVERLAPPING = [
    "They were in the red tape business.",
    "The tape was red, and the bump cut our speed.",
    "Red is in the rule book.",
]
PARTS += ["tape business", "in the red", "were in the red tape", "red tape business", "the thumb"]


def idiom(phrase, pattern="noun-noun", *forms, name=False):
    return Idiom(phrase, 0.1, 5, 5, pattern, name, list(forms))


IDIOMS = [idiom(*key) for key in INFLECTIONS]


@on_java_thread
def search(folder, rules, documents, queries, joined):
    """The hits of the plain analyzer, and those with the rules."""
    engine = Engine(folder, rules, documents, rules_at_query_time=joined)
    asked = list(product(KINDS[:2] if joined else KINDS, queries))
    found = [
        {f"{kind} {text}": engine.hits(engine.query(field, kind, text)) for kind, text in asked}
        for field in (PLAIN, RULED)
    ]
    engine.close()
    return found


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    overlapping = [*IDIOMS, idiom("in the red", "prepositional"), idiom("#1 fan, club => x\\")]
    ghost = "give up the ghost, gave up the ghost => give_up_the_ghost"
    joined = synonyms_file(IDIOMS, keep_words=False)
    every = DOCUMENTS + OVERLAPPING, [*QUERIES, *PARTS, "red_tape", "give_up"]
    jobs = {
        "joined": (joined, DOCUMENTS, QUERIES + PARTS[:6], True),
        "default": (synonyms_file(overlapping), *every, False),
        "default after joined": (synonyms_file(overlapping, previous=joined), *every, False),
        "revised": (
            synonyms_file(IDIOMS[:-5], keep_words=False, previous=ghost),
            DOCUMENTS,
            FORMS["give up"],
            True,
        ),
        "corpus forms only": ("speed bump => speed_bump", DOCUMENTS, FORMS["speed bump"], True),
    }
    return {name: search(tmp_path_factory.mktemp("engine"), *job) for name, job in jobs.items()}


def lost(plain, ruled):
    return {query for query in plain if not set(plain[query]) <= set(ruled[query])}


def test_no_inflection_of_any_rule_loses_a_hit(found):
    plain, ruled = found["joined"]
    assert {query.partition(" ")[2] for query in lost(plain, ruled)} <= set(PARTS)
    for forms in FORMS.values():
        own = {QUERIES.index(form) for form in forms}
        assert all(own <= set(ruled[f"phrase {form}"]) for form in forms)
    assert all(plain.values())


def test_the_check_sees_the_hits_that_a_rule_of_one_form_loses(found):
    assert "phrase speed bumps" in lost(*found["corpus forms only"])


def test_a_joined_phrase_hides_its_words_and_is_not_found_by_a_part(found):
    ruled = found["joined"][1]
    assert ruled["and tape"] == ruled["and bucket"] == []
    assert all("ghost" in DOCUMENTS[hit] for hit in ruled["and gave up the ghost"])


@pytest.mark.parametrize("rules", ["default", "default after joined"])
def test_the_default_loses_no_hit_by_phrase_and_or(found, rules):
    plain, ruled = found[rules]
    assert not lost(plain, ruled)
    assert len(DOCUMENTS) + 1 in ruled["and red tape"]
    assert len(DOCUMENTS) + 2 in ruled["or red tape"]
    assert {QUERIES.index(form) for form in FORMS["give up"]} <= set(ruled["and give_up"])


def test_the_benchmark_finds_no_loss_by_default_and_sees_those_of_joining(scorer):
    idioms = discover(scorer, top=0)
    queries = benchmark.draw_queries(idioms, TEXTS, 200)
    assert len(queries) == 200
    default = benchmark.losses(synonyms_file(idioms), TEXTS, queries)
    joined = benchmark.losses(synonyms_file(idioms, keep_words=False), TEXTS, queries, True)
    for kind in KINDS:
        assert default[kind][0] == joined[kind][0] > 200
        assert (default[kind][1], joined[kind][1] > 0) == (0, True)


def test_the_boost_puts_the_phrase_before_its_words_apart(tmp_path):
    @on_java_thread
    def ranked():
        texts = ["The tape is red.", "Shops hate all these red tapes of the council."]
        engine = Engine(tmp_path, synonyms_file(IDIOMS), texts)
        queries = engine.query(PLAIN, "and", "red tape"), engine.boosted("and", "red tape")
        hits = list(map(engine.hits, queries))
        engine.close()
        return hits

    assert ranked() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("keep_words", [False, True])
@pytest.mark.parametrize(
    ("phrase", "pattern", "other", "own"),
    [
        ("hands down", "verb-particle", "handed down", "hands down"),
        ("for good", "prepositional", "for goods", "for good"),
        ("bottoms up", "verb-particle", "bottom up", "bottoms up"),
        ("throw hands", "verb-object", "throw hand", "threw hands"),
        ("make sense", "verb-object", "makes no sense", "made sense"),
    ],
)
def test_only_a_phrase_that_the_corpus_uses_as_such_gets_a_rule(
    phrase, pattern, other, own, keep_words
):
    without = synonyms_file([idiom(phrase, pattern, other)], keep_words=keep_words)
    assert "=>" not in without
    assert f"# No rule: {phrase} (the corpus has it only as {other})" in without
    assert f"\n{own} =>" in (rules := synonyms_file([idiom(phrase, pattern, other, own)]))
    assert f"\n{other} =>" not in rules


def test_the_file_keeps_to_solrs_limit_and_says_what_it_leaves_out(monkeypatch):
    assert synonyms.MOST_BYTES < 2**20
    nouns = ["tape", "car", "table", "book", "truck", "chair", "door", "lamp", "road", "wall"]
    listed = [idiom(f"{a} {b}", "noun-noun", f"{a} {b}s") for a, b in product(nouns, nouns)]
    monkeypatch.setattr(synonyms, "_FOR_COMMENTS", 200)
    monkeypatch.setattr(synonyms, "MOST_BYTES", 12_000)
    rules = synonyms_file(listed)
    assert all(f"\n{each.forms[0]} =>" in rules for each in listed)
    assert (len(rules) <= 12_000, synonyms.size_warning(rules)) == (True, None)
    monkeypatch.setattr(synonyms, "MOST_BYTES", 6_000)
    for rules in (first := synonyms_file(listed), synonyms_file(listed[::-1], previous=first)):
        lacking = [each.phrase for each in listed if f"\n{each.phrase} =>" not in rules]
        assert len(rules) <= 6_000
        assert synonyms.size_warning(rules).endswith(f": {len(lacking)} phrases.")
        assert listed[0].phrase not in lacking
    assert "over 1 MB" in synonyms.size_warning(synonyms_file(listed, keep_words=False))


def test_a_new_rule_inside_a_previous_one_loses_no_hit(found):
    assert not lost(*found["revised"])


def test_names_and_forms_with_a_determiner_put_between_get_no_rule():
    rules = synonyms_file(
        [
            idiom("kuala lumpur", name=True),
            idiom("make sense", "verb-object", "makes no sense", "makes sense"),
        ]
    )
    assert "made sense" in rules
    assert "kuala_" not in rules
    assert "# No rule: kuala lumpur (a name)" in rules
    assert "no sense" not in rules


@pytest.mark.parametrize(
    ("phrase", "pattern", "junk"),
    [
        ("rule of thumb", "noun-phrase", ["rules of thumb's", "ruled of thumb"]),
        ("kick the bucket", "verb-object", ["kick the bucket's", "kicked the bucket's"]),
        ("at bay", "prepositional", ["at bay's"]),
        ("speed bump", "noun-noun", ["speeds bump", "sped bump", "speeding bumped"]),
        ("devil's advocate", "noun-noun", ["devil advocate", "devils advocated"]),
    ],
)
def test_a_rule_has_no_form_that_nobody_writes(phrase, pattern, junk):
    rules = synonyms_file([idiom(phrase, pattern)], keep_words=False)
    forms = rules.splitlines()[1].partition(" =>")[0].split(", ")
    assert forms[0] == phrase
    assert not set(junk) & set(forms)


@pytest.mark.parametrize("keep_words", [False, True])
def test_a_previous_files_lines_stay_and_the_changes_are_listed(keep_words):
    old = ["# Ours", "tv, television", "hot dog => hot_dog", "red tape => red_tape"]
    listed = [idiom("red tape"), idiom("speed bump")]
    text, changes = revised(listed, keep_words=keep_words, previous="\r\n".join(old))
    assert changes == Changes(added=["speed_bump"], widened=["red_tape"], kept=["hot_dog"])
    notes = ["added speed_bump", "widened red_tape", "kept hot_dog"]
    assert text.splitlines()[1 + keep_words :][:7] == [
        *(f"# Change: {note}" for note in notes),
        *old,
    ]
    again, changes = revised(listed, keep_words=keep_words, previous=text)
    assert changes == Changes([], [], ["hot_dog"])
    assert again.splitlines()[2 + keep_words :] == text.splitlines()[4 + keep_words :]


@pytest.mark.parametrize("text", ["", "phrase,score\nred tape,0.1\n"])
def test_a_previous_file_without_rules_is_refused(text):
    with pytest.raises(InputError, match="no rule"):
        synonyms_file(IDIOMS, previous=text)
