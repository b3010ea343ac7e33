"""A rewording in its sentence. The entries are the test's own, and no model is asked."""

import pytest

from compositionality.annotation import finding
from compositionality.dictionaries import Entry, Meaning
from compositionality.dictionaries.glossary import Glossary
from compositionality.matching.phrasebook import Phrasebook
from compositionality.text.language import open_language
from compositionality.text.tokenized import read_passage

ROWS = """
mend fences | verb | make peace
sit on the fence | verb | be undecided
pull someone's leg | verb | tease someone
lose one's marbles | verb | lose one's mind
pull oneself together | verb | control oneself
sweep something under the rug | verb | hide something
give someone the cold shoulder | verb | ignore someone
cut corners | verb | work carelessly
hit the ground running | verb | start well
drop the ball | verb | make a mistake
call off | phrasal | stop something
bum out | phrasal | make someone sad
kick out | phrasal | remove someone
piece of cake | noun | easy task
red tape | noun | official rules
big shot | noun | important person
over the moon | modifier | very happy
out of the box | modifier | without any setup
the ball is in your court | saying | it is your turn
"""


def _entry(row):
    phrase, shape, plain = row.split(" | ")
    word_class = "verb" if shape == "phrasal" else shape
    kind = "phrasal_verb" if shape == "phrasal" else "idiom"
    senses = (Meaning("a meaning", plain),)
    return Entry(phrase, "own", kind, senses, verbal=word_class == "verb", word_class=word_class)


def reworded(text):
    language = open_language()
    book = Phrasebook([Glossary("own", list(map(_entry, ROWS.strip().splitlines())))], language)
    passage = read_passage(text, language)
    found = finding.merged(finding.DictionaryFinder(book).find(passage), passage)[0]
    edit = language.grammar.replacement(found, passage, found.entry.senses[0].plain)
    return edit and text[: edit.start] + edit.text + text[edit.end :]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She mended fences.", "She made peace."),
        ("He mends fences.", "He makes peace."),
        ("They are mending fences.", "They are making peace."),
        ("We didn't mend fences.", "We didn't make peace."),
        ("Mend fences now.", "Make peace now."),
        ("MEND FENCES NOW", "MAKE PEACE NOW"),
        ("I sit on the fence.", "I am undecided."),
        ("The voters sat on the fence.", "The voters were undecided."),
        ("She has sat on the fence.", "She has been undecided."),
        ("He is sitting on the fence.", "He is undecided."),
        ("You may sit on the fence.", "You may be undecided."),
        ("He was pulling my leg.", "He was teasing me."),
        ("He pulled my aunt's leg.", "He teased my aunt."),
        ("She lost her marbles.", "She lost her mind."),
        ("We pulled ourselves together.", "We controlled ourselves."),
        ("He swept the bad news under the rug.", "He hid the bad news."),
        ("They gave the new clerk the cold shoulder.", "They ignored the new clerk."),
        ("She cut corners.", "She worked carelessly."),
        ("Nor does she cut corners.", "Nor does she work carelessly."),
        ("Do not cut corners.", "Do not work carelessly."),
        ("She hit the ground running.", "She started well."),
        ("She called the whole trip off.", "She stopped the whole trip."),
        ("She called off the trip.", "She stopped the trip."),
        ("The trip was called off.", "The trip was stopped."),
        ("It bummed him out.", "It made him sad."),
        ("It bummed out the team.", "It made the team sad."),
        ("They kicked him out of the club.", "They removed him from the club."),
        ("A piece of cake, he said.", "An easy task, he said."),
        ("Both were pieces of cake.", "Both were easy tasks."),
        ("Two big shots came.", "Two important people came."),
        ("Cutting The Red Tape", "Cutting The Official Rules"),
        ("😀 I'm over the moon.", "😀 I'm very happy."),
        ("It works out of the box.", "It works without any setup."),
        ("The ball is in your court.", "It is your turn."),
    ],
)
def test_a_replacement_keeps_the_grammar(text, expected):
    assert reworded(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "They cut corners.",  # Now, or then?
        "They didn't sit on the fence.",
        "The list of voters sat on the fence.",
        "The ball was dropped.",
        "He dropped the proverbial ball.",
        "It bummed out the team that lost.",
        "I am absolutely over the moon.",
        "It has out-of-the-box support.",
        "The ball was in your court.",
        "It was a red tape problem.",
        "It was an absolute piece of cake.",
        "I am a bit over the moon.",
        'We saw "Red Tape" twice.',
    ],
)
def test_where_no_edit_is_sure_there_is_none(text):
    assert reworded(text) is None
