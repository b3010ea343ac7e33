"""Judging uses, and marking a text with no index."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from compositionality import Annotator, Use, resources
from compositionality.dictionaries import Entry, Meaning
from compositionality.errors import ResourceError, SettingError
from compositionality.neural.pieces import Context
from compositionality.neural.uses import ADAPTER, UseModel

SENTENCES = [
    "Setup is a piece of cake.",
    "I ate a piece of cake.",
    "Let's get the ball rolling and hit the ground running.",
    "The toddler spilled the beans on the floor.",
    "Their accountant spilled the beans about the merger.",
    "She gave up smoking.",
]


@pytest.fixture(scope="module")
def annotator():
    return Annotator.open(dictionaries="idioms,wordnet")


def marked(annotator, text, **choices):
    return [span.text for span in annotator.annotate(text, **choices)]


def test_figurative_uses_are_marked_and_literal_ones_left(annotator):
    assert [marked(annotator, text) for text in SENTENCES] == [
        ["piece of cake"],
        [],
        ["get the ball rolling", "hit the ground running"],
        [],
        ["spilled the beans"],
        ["gave up"],
    ]


def test_a_span_tells_its_kind_source_and_meaning(annotator):
    (span,) = annotator.annotate(SENTENCES[0])
    assert (span.kind, span.source, span.label, span.score) == (
        "idiom",
        "idioms",
        "idiomatic",
        None,
    )
    assert "easy" in span.meaning
    (eaten,) = annotator.annotate(SENTENCES[1], literal=True)
    assert (eaten.label, eaten.meaning) == ("literal", None)
    assert span.literalness < 0.5 < eaten.literalness


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Heads up! The API changes tomorrow.", "heads up"),
        ("She heads up the research team.", "head up"),
        ("It's hands down the best editor.", "hands down"),
        ("The court hands down a ruling today.", "hand down"),
    ],
)
def test_an_idiom_is_told_from_a_phrasal_verb_of_the_same_words(annotator, text, phrase):
    assert [span.phrase for span in annotator.annotate(text)] == [phrase]


def test_the_meaning_fits_the_sentence(annotator):
    texts = (
        "She turned down the job offer.",
        "The investigation turned up no evidence.",
        "Her career took off after that film.",
    )
    assert [annotator.annotate(text)[0].plain for text in texts] == [
        "reject something",
        "discover something",
        "become successful",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Smoke & Mirrors Ltd filed its accounts.", []),
        ("It is a long-running test, and it has been slow.", []),
        (
            "He kicked the bucket, and she spilled the beans.",
            ["kicked the bucket", "spilled the beans"],
        ),
        ("We were in kind of a hurry.", []),
        ("The library works out of the box.", ["out of the box"]),
        ("We cut the RED TAPE.", ["RED TAPE"]),
        ("Say Goodbye to Red Tape\nOur software saves time.", ["Red Tape"]),
        ("Red Tape Records signed them", []),
        ("In other words, make sure that it takes place.", []),
        ("The airport became a white ele&shy;phant.", ["white ele&shy;phant"]),
    ],
)
def test_near_misses_names_and_everyday_phrases(annotator, text, expected):
    assert marked(annotator, text) == expected


@pytest.mark.parametrize(
    ("phrase", "use"), [("bear in mind", "bore in mind"), ("lie in wait", "lay in wait")]
)
def test_an_irregular_past_is_found_with_or_without_allow(annotator, phrase, use):
    for choice in ({"literal": True}, {"allow": [phrase], "dictionaries": "none"}):
        (span,) = annotator.annotate(f"All that winter they {use}, as told.", **choice)
        assert (span.phrase, span.text) == (phrase, use)


def test_kinds_threshold_and_lists(annotator):
    text = "She gave up, since it was no piece of cake to find a red car."
    assert marked(annotator, text, kinds=["idiom"]) == ["piece of cake"]
    assert marked(annotator, text, kinds=["phrasal_verb"]) == ["gave up"]
    assert marked(annotator, text, threshold=0) == []
    assert marked(annotator, text, allow=["red car"], deny=["give up", "pieces of cake"]) == [
        "red car"
    ]
    assert marked(annotator, text, dictionaries="none") == []
    with pytest.raises(SettingError, match="choose from idiom"):
        annotator.annotate(text, kinds=["idioms"])


def test_any_object_with_the_protocol_is_a_dictionary(annotator):
    class Jargon:
        name, version = "jargon", "1"
        entry = Entry("paint the kettle", "jargon", "idiom", (Meaning("stall", "delay"),))

        def spellings(self):
            return [self.entry.phrase]

        def look_up(self, spelling):
            return [self.entry] * (spelling == self.entry.phrase)

        def entries(self):
            return [self.entry]

    text = "The committee painted the kettle until the deadline passed."
    (span,) = annotator.annotate(text, dictionaries=[Jargon()])
    assert (span.text, span.source, span.plain) == ("painted the kettle", "jargon", "delay")
    assert "dictionaries:jargon@1|" in annotator.signature([Jargon()])


def test_results_depend_on_no_batch_thread_or_split(annotator):
    def values(spans):
        return [(span.text, span.literalness, span.meaning) for span in spans]

    def anew():
        model = UseModel(resources.use_encoder_dir())
        return Annotator(annotator.language, annotator.phrasebook, model)

    whole, apart = values(anew().annotate(" ".join(SENTENCES), literal=True)), anew()
    with ThreadPoolExecutor(4) as pool:
        each = pool.map(lambda text: values(apart.annotate(text, literal=True)), SENTENCES)
    assert whole == [value for found in each for value in found]
    assert annotator.judge("piece of cake", SENTENCES[0]).literalness == whole[0][1]


def test_offsets_choose_the_use_and_need_not_cover_it(annotator):
    text = "I ate a piece of cake. The exam was a piece of cake."
    first, second = (annotator.judge("piece of cake", text, *at) for at in ((), (47, 51)))
    assert (first.start, first.end, first.label) == (8, 21, "literal")
    assert (second.start, second.end, second.label) == (38, 51, "idiomatic")
    assert (
        annotator.judge("kick the bucket", "He bought the farm.", 3, 18).error.code == "not_in_text"
    )
    assert annotator.judge("kick the bucket", "No bucket got a kick.", 3, 20).error is None


def test_tokenised_text_is_judged_as_ordinary_text_is(annotator):
    texts = "Well, he didn't spill the beans (yet).", "Well , he did n't spill the beans ( yet ) ."
    one, other = (annotator.judge("spill the beans", text).literalness for text in texts)
    assert one == other


def test_a_bad_use_is_an_error_for_itself_alone(annotator):
    text = SENTENCES[0]
    uses = [Use("red tape", text), Use("a b", text, 3), Use("a b", text, 24, 25), Use("", "")]
    *bad, good = annotator.judge_many([*uses, Use("piece of cake", text)])
    assert [r.error.code for r in bad] == ["not_in_text", "bad_offsets", "no_word", "not_in_text"]
    assert (good.error, good.label) == (None, "idiomatic")


def test_a_use_among_very_many_pieces_is_still_judged(annotator):
    noise = " ".join(["𝔵𝔶𝔷𝔴" * 9] * 14)
    assert 0 < annotator.judge("red tape", f"{noise} red tape {noise}").literalness < 1


def test_without_the_model_the_rest_works_and_says_so(annotator):
    bare = Annotator(annotator.language, annotator.phrasebook, None)
    (span,) = bare.annotate("It was raining cats and dogs.")
    assert (span.literalness, span.phrase) == (None, "rain cats and dogs")
    assert [warning.code for warning in bare.warnings] == ["no_use_model"]
    assert "uses:none" in bare.signature()
    with pytest.raises(ResourceError, match="not available"):
        bare.judge("red tape", "red tape")


def test_a_damaged_graph_is_made_again_and_a_damaged_encoder_is_named(annotator, tmp_path):
    model, uses = annotator.use_model, [Context("red tape", ((0, 8),))]
    (tmp_path / f"use-model-{model.name}").mkdir()
    mended = UseModel(resources.use_encoder_dir(), cache=tmp_path)
    assert mended.literalness(uses) == model.literalness(uses)
    (tmp_path / f"use-model-{model.name}" / "graph.onnx_data").write_bytes(b"cut")
    mended = UseModel(resources.use_encoder_dir(), cache=tmp_path)
    assert mended.literalness(uses) == model.literalness(uses)
    (tmp_path / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(ResourceError, match="not a whole copy"):
        UseModel(tmp_path, cache=tmp_path / "other")


def test_what_we_fit_is_small_and_a_text_needs_neither_java_nor_torch():
    assert ADAPTER.stat().st_size < 3e6
    program = (
        "import sys, compositionality as c; assert c.Annotator.open().annotate('by and large');"
        "assert not {'jnius', 'torch', 'compositionality.store'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
