"""What `annotate` and `judge` must get right with nothing asked of them."""

from itertools import combinations

import numpy as np
import pytest
import spacy

from compositionality import Annotator, Scorer, Use
from compositionality.dictionaries import KINDS
from compositionality.errors import LanguageError, SettingError
from compositionality.formats.prose import extract
from compositionality.text.tokenized import read_passage

GERMAN = "Das ist der Hammer, und die Katze hat den ganzen Kuchen gefressen."
SPANISH = "Me estás tomando el pelo, porque nadie ha visto ese documento."
BUSY = (
    "The request falls through the cracks. They call off the dogs. The farmer called off the trip, "
    "ate a piece of cake and gave up, and in other words he put up with the red tape."
)


@pytest.fixture(scope="module")
def annotator():
    return Annotator.open(dictionaries="idioms,wordnet")


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Title\n~~~~~\n\nSetup is a piece of cake.", "piece of cake"),
        ("Setup is a piece of <b>cake</b>.", "piece of <b>cake"),
        ("Setup is a piece of **cake**.", "piece of **cake"),
    ],
)
def test_a_typed_text_is_read_as_a_file_is(annotator, text, written):
    assert [span.text for span in annotator.annotate(text)] == [written]
    nlp = spacy.blank("en")
    nlp.add_pipe("compositionality")
    doc = nlp(text)
    assert [span._.phrase for span in doc.spans["idioms"]] == ["piece of cake"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("It held until Mr. Jones came. Then it broke.", 2),
        ("Ask Dr. Lee, Prof. Diaz or J. R. Hall.", 1),
        ("Bring fruit, e.g. Bramley apples, pears etc. and cream.", 1),
        ("We bought pears etc. Then we left.", 2),
        ("See No. 5 and Fig. 2 on p. 7.", 1),
        ("She said no. we left.", 2),
        ('"Stop!" he said. "Why?" She left.', 3),
        ("Dear Mr.\n\nJones", 2),
        ("It opens at 9 a.m. on Monday.", 1),
    ],
)
def test_an_abbreviation_or_a_quoted_cry_ends_no_sentence(annotator, text, count):
    assert len(read_passage(text, annotator.language).sentences) == count


def test_a_use_is_judged_with_what_stands_before_an_abbreviation(annotator):
    text = "The frozen pond was solid until Mr. Jones broke the ice."
    assert annotator.judge("break the ice", text).label == "literal"


def test_a_quotation_from_the_corpus_is_whole(make_index):
    sentence = "The form that Mr. Jones signed was red tape to Dr. Lee."
    scorer = Scorer.open(make_index([f"It rained. {sentence} It snowed."]))
    (example,) = scorer.score("red tape", explain=True, metrics=["score"]).evidence.examples
    assert example.text == sentence


@pytest.mark.parametrize("text", [GERMAN, SPANISH, "Das ist der Hammer.", "这是一个测试"])
def test_another_language_gets_no_verdict_unless_it_is_named(annotator, text):
    with pytest.raises(LanguageError, match="another language"):
        annotator.annotate(text)
    assert annotator.annotate(text, language="en") == []


def test_in_a_batch_only_the_foreign_text_has_the_error(annotator):
    with pytest.warns(UserWarning, match=r"\(de\)"):
        german, english = annotator.annotate_many([GERMAN, "Setup is a piece of cake."])
    assert (german, german.error.code) == ([], "other_language")
    assert (len(english), english.error) == (1, None)
    assert annotator.judge("der Hammer", GERMAN).error.code == "other_language"
    assert annotator.judge("der Hammer", GERMAN, language="en").error is None
    with pytest.raises(SettingError, match="language"):
        annotator.annotate(GERMAN, language="tlh")


@pytest.mark.parametrize(
    "text",
    [
        "kubectl, nginx, gRPC and protobuf: a piece of cake",
        "lol omg brb ttyl",
        f"{GERMAN}\n\nThe setup of the new machine is a piece of cake.",
    ],
)
def test_jargon_and_a_page_in_two_languages_are_read(annotator, text):
    assert annotator.language_fault(text) is None


def test_an_option_that_shows_or_filters_changes_no_other_mark(annotator):
    usual = annotator.annotate(BUSY)
    assert {span.kind for span in usual} >= {"idiom", "phrasal_verb"}
    shown = annotator.annotate(BUSY, literal=True)
    assert [span for span in shown if span.label != "literal"] == usual != shown
    for kinds in (*combinations(KINDS, 1), *combinations(KINDS, 4)):
        kept = [span for span in annotator.annotate(BUSY, kinds=kinds) if span.kind != "term"]
        assert kept == [span for span in usual if span.kind in kinds]
    for gone in (span for span in usual if span.kind == "idiom" and "call" not in span.phrase):
        rest = [span for span in usual if span != gone]
        assert annotator.annotate(BUSY, deny=[gone.phrase]) == rest


@pytest.mark.xfail(strict=True, reason="Denying a phrase also hides a longer idiom that holds it.")
def test_denying_any_one_phrase_changes_no_other_mark(annotator):
    usual = annotator.annotate(BUSY)
    for gone in usual:
        rest = [span for span in usual if span != gone]
        assert annotator.annotate(BUSY, deny=[gone.phrase]) == rest


def test_an_index_takes_no_mark_away(annotator, planted):
    def marks(of):
        return {(span.start, span.end, span.literalness) for span in of.annotate(BUSY)}

    assert marks(annotator) <= marks(Annotator.of(planted))


def test_offsets_may_be_numpy_integers(annotator):
    text = "Setup is a piece of cake."
    (judged,) = annotator.judge_many([Use("piece of cake", text, np.int64(11), np.uint8(24))])
    assert judged == annotator.judge("piece of cake", text)


def test_a_long_key_is_cut_short():
    (passage,) = extract(f'msgid "{"red tape " * 999}"\nmsgstr ""\n', name="a.po").passages
    assert len(passage.key()) == 200


WRONG = pytest.mark.xfail(strict=True, reason="The model misjudges it.")


@pytest.mark.parametrize(
    ("text", "phrase", "said"),
    [
        ("The red car was stuck in red tape.", "red tape", "rules"),
        ("He finally turned up an hour late.", "turn up", "arrive"),
        ("Do not bring up politics in this discussion.", "bring up", "mention"),
        ("His aunt brought up the orphaned child.", "bring up", "raise"),
        ("After his affair, their marriage was on the rocks.", "on the rocks", "fail"),
        ("The barman poured me a whisky on the rocks.", "on the rocks", "ice"),
        ("The campaign paid off.", "pay off", "good results"),
        ("Let me break down the costs for you.", "break down", "explain"),
        ("These numbers don't add up.", "add up", "consistent"),
        ("You will see these IDs all over the place.", "all over the place", "everywhere"),
        ("Our app took off last year.", "take off", "successful"),
        ("Bold type makes the warning stand out.", "stand out", "noticeable"),
        ("Tasks can finish out-of-order.", "out of order", "sequence"),
        ("We dropped the ball.", "drop the ball", "careless"),
        ("Let's take this offline.", "take something offline", "discuss"),
        ("Can you run it by your team?", "run by", "opinion"),
        ("That is a can of legal worms.", "can of worms", "problems"),
        ("They took the lions share.", "lion's share", "largest"),
        ("We are back to square 1.", "back to square one", "beginning"),
        ("I am right as rain-and hungry.", "right as rain", "well"),
        ("Keep your day job.", "day job", "regular job"),
        ("List the action items.", "action item", "task"),
        ("The wiring is up to code.", "up to code", "rules"),
        pytest.param("Tell us up front.", "up front", "before", marks=WRONG),
    ],
)
def test_sentences_that_the_model_has_found_hard(annotator, text, phrase, said):
    (span,) = annotator.annotate(text)
    assert span.phrase == phrase
    assert said in f"{span.meaning} {span.plain}"


@WRONG
def test_a_meaning_is_chosen_beside_another_idiom(annotator):
    text = "We have bent over backwards to keep them, but they may pull the plug."
    assert "life support" not in annotator.annotate(text)[-1].meaning


@pytest.mark.parametrize("text", ["You know when to make cuts.", "It was needed for good reason."])
def test_words_that_only_meet_get_no_mark(annotator, text):
    assert annotator.annotate(text) == []


def test_a_light_verbs_phrase_is_judged_in_its_own_sense(annotator):
    assert annotator.judge("take place", "A landslide took place.").label == "idiomatic"


def test_a_callers_phrase_is_found_through_a_contraction_with_an_adverb(annotator):
    spans = annotator.annotate(
        "The jury's still out.", allow=["the jury is out"], dictionaries="none"
    )
    assert [span.text for span in spans] == ["The jury's still out"]


def test_a_glossarys_phrase_is_found_in_a_short_sentence(annotator, tmp_path):
    (tmp_path / "team.csv").write_text("phrase,meaning,kind\nblue banana,a build that fails,term\n")
    assert annotator.annotate(
        "The release was a blue banana.", dictionaries=[tmp_path / "team.csv"]
    )
