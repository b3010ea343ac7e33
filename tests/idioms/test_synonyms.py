"""The synonyms file, through Lucene's own parser, filters, index and queries."""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from compositionality.discovery import synonyms_file
from compositionality.discovery.synonyms import Changes, revised
from compositionality.errors import InputError
from compositionality.results import Idiom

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
OVERLAPPING = ["They were in the red tape business."]


def idiom(phrase, pattern="noun-noun", *forms, name=False):
    return Idiom(phrase, 0.1, 5, 5, pattern, name, list(forms))


IDIOMS = [idiom(*key) for key in INFLECTIONS]


@pytest.fixture(scope="module")
def found():
    """By mode: the hits of the plain analyzer, and those with the rules."""
    overlapping = [*IDIOMS, idiom("in the red", "prepositional"), idiom("#1 fan, club => x\\")]
    jobs = {
        "joined": (synonyms_file(IDIOMS), DOCUMENTS, QUERIES + PARTS),
        "kept": (
            synonyms_file(overlapping, keep_words=True),
            DOCUMENTS + OVERLAPPING,
            QUERIES + PARTS,
        ),
        "revised": (
            synonyms_file(
                IDIOMS[:-5], previous="give up the ghost, gave up the ghost => give_up_the_ghost"
            ),
            DOCUMENTS,
            FORMS["give up"],
        ),
        "corpus forms only": ("speed bump => speed_bump", DOCUMENTS, FORMS["speed bump"]),
    }
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("lucene_search.py")],
        input=json.dumps(list(jobs.values())),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return dict(zip(jobs, json.loads(done.stdout), strict=True))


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


def test_with_the_words_kept_no_query_loses_a_hit(found):
    plain, ruled = found["kept"]
    assert not lost(plain, ruled)
    assert QUERIES.index("gave up") in set(ruled["phrase give up"]) - set(plain["phrase give up"])


def test_a_new_rule_inside_a_previous_one_loses_no_hit(found):
    assert not lost(*found["revised"])


def test_names_and_forms_with_a_determiner_put_between_get_no_rule():
    rules = synonyms_file(
        [idiom("kuala lumpur", name=True), idiom("make sense", "verb-object", "makes no sense")]
    )
    assert "made sense" in rules
    assert "kuala" not in rules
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
    forms = synonyms_file([idiom(phrase, pattern)]).splitlines()[1].partition(" =>")[0].split(", ")
    assert forms[0] == phrase
    assert not set(junk) & set(forms)


@pytest.mark.parametrize("keep_words", [False, True])
def test_a_previous_files_lines_stay_and_the_changes_are_listed(keep_words):
    old = ["# Ours", "tv, television", "hot dog => hot_dog", "red tape => red_tape"]
    listed = [idiom("red tape"), idiom("speed bump")]
    text, changes = revised(listed, keep_words=keep_words, previous="\r\n".join(old))
    assert changes == Changes(added=["speed_bump"], widened=["red_tape"], kept=["hot_dog"])
    notes = ["added speed_bump", "widened red_tape", "kept hot_dog"]
    assert text.splitlines()[1:8] == [*(f"# Change: {note}" for note in notes), *old]
    again, changes = revised(listed, keep_words=keep_words, previous=text)
    assert changes == Changes([], [], ["hot_dog"])
    assert again.splitlines()[2:] == text.splitlines()[4:]


@pytest.mark.parametrize("text", ["", "phrase,score\nred tape,0.1\n"])
def test_a_previous_file_without_rules_is_refused(text):
    with pytest.raises(InputError, match="no rule"):
        synonyms_file(IDIOMS, previous=text)
