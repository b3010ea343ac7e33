"""A scorer that was opened with no index."""

import subprocess
import sys

import pytest

from compositionality import METRICS, Scorer
from compositionality.discovery import discover
from compositionality.errors import BadIndexError


@pytest.fixture(scope="module")
def bare():
    return Scorer.open()


def test_the_dictionaries_and_the_models_give_a_score(bare):
    idiom, plain = bare.score_many(["to kick the bucket", "wash the dishes"], explain=True)
    assert (idiom.label, plain.label) == ("idiomatic", "literal")
    assert idiom.entries
    assert (idiom.evidence.forms, idiom.evidence.examples) == ([], [])
    assert idiom.evidence.contributions


def test_what_a_corpus_would_tell_is_null_with_a_reason(bare):
    result = bare.score("red tape")
    assert (result.frequency, result.documents, result.warnings) == (None, None, [])
    assert result.metrics.pop("gloss").value is not None
    assert result.metrics.keys() == METRICS.keys() - {"gloss"}
    assert {(m.value, m.reason.code) for m in result.metrics.values()} == {(None, "no_corpus")}
    assert bare.baselines("red tape") == {"frequency": None, "pmi": None}
    assert bare.signature().startswith("index:none|wordnet:")


def test_a_phrase_that_nothing_attests_has_low_confidence_and_nonsense_no_score(bare):
    unlisted, nonsense = bare.score_many(["wash, then dry", "blorf the zingle"])
    assert (unlisted.score is not None, unlisted.confidence, unlisted.warnings) == (True, "low", [])
    assert (nonsense.score, nonsense.warnings[0].code) == (None, "unknown_words")


@pytest.mark.parametrize("ask", [discover, lambda s: s.concordance("red tape"), lambda s: s.info])
def test_what_needs_a_corpus_is_refused_with_the_remedy(bare, ask):
    assert not bare.has_corpus
    with pytest.raises(BadIndexError, match=r"needs a corpus.*--index"):
        ask(bare)


def test_java_is_not_started():
    program = """if True:
        import sys
        from compositionality import Scorer
        scorer = Scorer.open(None)
        scorer.warm()
        assert scorer.is_current() and scorer.score("face problems", explain=True).score
        assert not {"jnius", "pyserini"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", program], check=True)
