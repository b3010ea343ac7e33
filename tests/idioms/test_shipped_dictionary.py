"""The files of our own dictionary."""

from collections import Counter
from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from compositionality.dictionaries import shipped
from compositionality.dictionaries.base import WordClass, spelling, unbracketed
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
        phrase, word_class, literal, clear, _, meanings = cells
        items = meanings.split(shipped.BETWEEN_ITEMS)
        return (
            " " in spelling(phrase)
            and word_class in get_args(WordClass)
            and clear in ("yes", "no")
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


def test_several_senses_and_a_common_literal_use_have_examples():
    def is_shown(entry):
        several = len(entry.senses) < 2 or all(len(each.examples) > 1 for each in entry.senses)
        often_literal = entry.literal_use == "common" and entry.figurative
        return several and (not often_literal or entry.literal_examples)

    assert [entry.phrase for entry in DICTIONARY.entries() if not is_shown(entry)] == []


def test_each_example_belongs_to_a_reading_and_shows_its_words():
    rows = (IDIOMS / shipped.EXAMPLES).read_text("utf-8").splitlines()[2:]
    written = [each for row in rows for each in row.split("\t")[2].split(shipped.BETWEEN_EXAMPLES)]
    assert all(unbracketed(each)[1] for each in written)
    entries = DICTIONARY.entries()
    assert len(written) == sum(len(entry.examples()) for entry in entries)


def test_nearly_every_idiom_has_rewordings_and_none_is_an_idiom():
    entries = [e for e in DICTIONARY.entries() if e.kind in ("idiom", "phrasal_verb")]
    assert sum(all(each.plain for each in e.senses) for e in entries) > 0.9 * len(entries)

    def holds_idiom(plain):
        found = spelling(plain).split()
        runs = ((a, " ".join(found[a:b])) for b in range(len(found) + 1) for a in range(b - 1))
        listed = ((at, entry) for at, run in runs for entry in DICTIONARY.look_up(run))
        return any(e.figurative and (e.kind != "phrasal_verb" or not at) for at, e in listed)

    assert [plain for entry in entries for plain in entry.plain if holds_idiom(plain)] == []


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
