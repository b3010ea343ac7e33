"""One matcher for a corpus, a text and a dictionary."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compositionality.annotation.contexts import context_of
from compositionality.matching.matcher import OwnPhrases
from compositionality.text.language import open_language
from compositionality.text.tokenized import read_passage

LANGUAGE = open_language()
WORDS = (
    "bear lie kick spill take give face red cold attorney general rule thumb bucket beans mind "
    "foot child the a one's someone oneself it in of up to and zorb"
)


def found(phrase, text):
    passage = read_passage(text, LANGUAGE)
    matches = OwnPhrases([phrase], LANGUAGE, "allow").find(passage)
    return [text[passage.starts[m.first] : passage.ends[m.stop - 1]] for _, m in matches][:1]


@pytest.mark.parametrize(
    ("phrase", "use"),
    [
        ("bear in mind", "bore in mind"),
        ("lie in wait", "lay in wait"),
        ("first come, first served", "first come, first served"),
        ("first come, first served", "first come first served"),
        ("Achilles' heel", "Achilles’ heel"),
        ("Achilles' heel", "Achilles heel"),
        ("devil's advocate", "devil 's advocate"),
        ("not miss a trick", "did n't miss a trick"),
        ("rags to riches", "rags - to - riches"),
        ("attorney general", "attorneys general"),
        ("rule of thumb", "rules of thumb"),
        ("spill the beans", "the beans were spilled"),
        ("spill the beans", "spilled all the beans"),
        ("keep tabs on", "kept very close tabs on"),
        ("take someone to task", "took the new clerk to task"),
        ("pull someone's leg", "pulling my old aunt's leg"),
        ("blow off steam", "blew some steam off"),
        ("when the chips are down", "when the chips were down"),
        ("the ball is in someone's court", "the ball’s in your court"),
        ("the sky is the limit", "the sky's the limit"),
        ("that ship has sailed", "that ship 's sailed"),
        ("it's a small world", "it is a small world"),
        ("what's done is done", "what is done is done"),
        ("have one's hands full", "I've got my hands full"),
        ("have a screw loose", "has really got a screw loose"),
        ("have seen better days", "it's seen better days"),
        ("not have a clue", "hasn't got a clue"),
        ("bite off more than one can chew", "bit off more than he could chew"),
        ("give as good as one gets", "gave as good as they got"),
        ("bells and whistles", "bells & whistles"),
        ("an arm and a leg", "an arm & a leg"),
        ("put all one's eggs in one basket", "put all of her eggs in one basket"),
        ("beat around the bush", "beating round the bush"),
        ("until the cows come home", "till the cows come home"),
        ("have the guts", "haven't got the guts"),
        ("have seen better days", "sofa's seen better days"),
        ("quit while one is ahead", "quit while you're ahead"),
        ("white elephant", "white ele-\nphant"),
        ("white elephant", "white ele\u00adphant"),
        ("well known", "well-\nknown"),
    ],
)
def test_a_use_is_found_whole(phrase, use):
    assert found(phrase, f"Yesterday: {use}.") == [use]


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("red tape", "It was red. Tape covered it."),
        ("red tape", "red sticky tape"),
        ("long run", "a long-running show"),
        ("kick the bucket", "He kicked the cat and the bucket."),
        ("spill the beans", "the beans spilled"),
        ("have a ball", "He got a ball, as I have."),
        ("have a ball", "It's a ball."),
        ("devil's advocate", "The devil is advocate."),
        ("bells and whistles", "bells, whistles"),
        ("red tape", "red & tape"),
        ("more than one way", "more than they way"),
        ("all the same", "all of the same age"),
        ("lose one's head", "lost the doctor's head"),
    ],
)
def test_other_words_are_no_use(phrase, text):
    assert found(phrase, text) == []


@given(st.lists(st.sampled_from(WORDS.split()), min_size=2, max_size=4), st.randoms())
def test_every_form_that_a_corpus_counts_is_matched_in_a_text(words, chance):
    for variants in {w.variants for w in LANGUAGE.grammar.wordings(" ".join(words))}:
        forms = list(itertools.product(*variants.forms))
        for first, *rest in chance.sample(forms, min(len(forms), 8)):
            gaps = [[], *([word] for word in variants.gap_words[:3])]
            assert all(found(" ".join(words), " ".join([first, *gap, *rest])) for gap in gaps)


def test_a_corpus_counts_the_same_forms(make_index):
    from compositionality import Scorer

    texts = ["The attorneys general met.", "Two rules of thumb.", "She bore in mind the rule."]
    scorer = Scorer.open(make_index(texts))
    results = scorer.score_many(["attorney general", "rule of thumb", "bear in mind"], metrics=[])
    assert [result.frequency for result in results] == [1, 1, 1]


def test_the_model_reads_only_the_sentence_of_the_use():
    passage = read_passage("Who knew? So much red tape! Well.", LANGUAGE)
    context = context_of(passage, [4, 5])
    assert (context.text, context.spans) == ("So much red tape!", ((8, 11), (12, 16)))
