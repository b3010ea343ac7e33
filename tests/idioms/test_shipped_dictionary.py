"""The files of our own dictionary."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from compositionality.dictionaries import shipped
from compositionality.dictionaries.base import spelling
from compositionality.languages.en import IDIOMS
from compositionality.matching.matcher import matches
from compositionality.matching.phrasebook import open_phrasebook
from compositionality.text.language import open_language
from compositionality.text.tokenized import read_passage
from compositionality.text.tokens import words

DICTIONARY = shipped.open_shipped(IDIOMS)


def test_each_file_is_sorted_and_says_who_wrote_it():
    for name in shipped.FILES.values():
        comment, header, *rows = (IDIOMS / name).read_text("utf-8").splitlines()
        assert "Model-written" in comment
        assert header.split("\t") == list(shipped.COLUMNS)
        keys = [spelling(row.split("\t")[0]) for row in rows]
        assert keys == sorted(keys), name


def test_each_row_has_the_format():
    def is_sound(cells):
        phrase, word_class, literal, _, meanings = cells
        items = meanings.split(shipped.BETWEEN_ITEMS)
        return (
            " " in spelling(phrase)
            and word_class in shipped.CLASSES
            and literal in ("common", "rare", "never")
            and all(item and item == item.strip() and item.count("=") < 2 for item in items)
        )

    assert [cells for _, cells in DICTIONARY.rows() if not is_sound(cells)] == []


def test_no_wording_stands_twice():
    wordings = (w for entry in DICTIONARY.entries() for w in (entry.phrase, *entry.variants))
    assert [key for key, count in Counter(map(spelling, wordings)).items() if count > 1] == []


@given(st.text("aB3' -_,.`\"\n", max_size=30) | st.text(max_size=9))
def test_a_spelling_is_the_tokenizers(phrase):
    assert spelling(phrase) == " ".join(words(phrase))


def test_it_is_broad():
    kinds = Counter(entry.kind for entry in DICTIONARY.entries())
    assert kinds["idiom"] >= 3500
    assert kinds.total() - kinds["term"] >= 6000


def test_each_entry_matches_its_own_forms():
    language = open_language()

    def is_matched(entry, written):
        passage = read_passage(written, language)
        return any(matches(language.grammar.listed_wordings(entry, written), passage, range(1)))

    entries = DICTIONARY.entries()
    assert [w for e in entries for w in (e.phrase, *e.variants) if not is_matched(e, w)] == []


def test_a_phrase_is_looked_up_in_any_form():
    book = open_phrasebook("idioms", open_language())
    for typed, listed in {
        "raining cats and dogs": "rain cats and dogs",
        "The Elephant in the Room": "elephant in the room",
        "get cold feet": "cold feet",
        "cost an arm and a leg": "an arm and a leg",
        "arm and a leg": "an arm and a leg",
        "to pull my leg": "pull someone's leg",
        "swept it under the carpet": "sweep something under the rug",
    }.items():
        assert [entry.phrase for entry in book.look_up(typed)] == [listed]
    assert book.look_up("red tape dispenser") == book.look_up("eat a piece of cake") == []
