"""A manual's terms, against a reference of general text."""

import itertools
import math
import random
import re

import pytest
from click.testing import CliRunner

from app.cli.discover import discover as command
from app.exports import idioms_file, to_json
from compositionality import Scorer
from compositionality.dictionaries.base import spelling
from compositionality.dictionaries.glossary_reading import read_glossary
from compositionality.discovery import discover, is_cached, signature
from compositionality.discovery.terms.ranking import keyness
from compositionality.errors import BadIndexError

pytestmark = pytest.mark.usefixtures("manual", "scorer", "own_cache")

TERMS = ["escape hatch", "type inference", "named pipe", "zorb buffer", "global interpreter lock"]
SPELLED = ["write-ahead log", "ZQL cursor"]
SYNTAX = (
    "\n\nSHOW [ the zorb buffer ] of { the name | all of them } [ with the size = n ] in the list"
)
OTHERS = [
    "red car",
    "following example",
    "max_queue_size",
    "Ada Quenk",
    "ALTER TABLE",
    "left-hand side",
]
VERBS = ["needs", "hides", "avoids", "replaces", "breaks", "creates"]
NOUNS = ["parser", "linker", "shell", "kernel", "daemon", "driver", "library"]
LINKS = ["in", "for", "with", "after", "without"]


@pytest.fixture(scope="module")
def manual(make_index):
    chance, texts = random.Random(5), []
    for _ in range(12):
        sentences = [
            f"A {chance.choice(NOUNS)} that {chance.choice(VERBS)} the {phrase} "
            f"{chance.choice(LINKS)} a {chance.choice(NOUNS)} is {chance.choice(['fast', 'rare'])}."
            for phrase in [*TERMS, *SPELLED, *OTHERS, "zorb buffers"]
        ]
        footer = "This page is under the sample licence of the project."
        texts.append("\n\n".join(["Release notes", " ".join(sentences), "x = open file", footer]))
    texts.insert(0, SYNTAX)
    return Scorer.open(make_index(texts))


@pytest.fixture
def terms(manual, small_index):
    return lambda **choices: discover(manual, method="terms", reference=small_index, **choices)


def test_terms_lead_and_names_code_headings_and_fragments_stay_out(terms):
    found = [term.phrase for term in terms(top=0)]
    assert set(found[:8]) == {*TERMS, *SPELLED, "left-hand side"}
    assert "red car" in found
    unwanted = ["following example", "queue size", "max queue size", "ada quenk", "alter table"]
    unwanted += ["release notes", "open file", "sample licence", "zorb buffers"]
    unwanted += ["interpreter lock", "global interpreter", "hand side", "left hand"]
    assert not set(unwanted) & set(map(spelling, found))
    assert [term.phrase for term in terms(names="only")] == ["Ada Quenk"]


def test_a_term_has_its_score_and_an_example_and_filters_only_take_rows_away(terms, manual):
    whole = terms(top=0)
    assert all(a.termhood >= b.termhood for a, b in itertools.pairwise(whole))
    for term in whole:
        result = manual.score(term.phrase, metrics=["score"])
        assert (term.score, term.frequency) == (
            pytest.approx(result.score, abs=1e-4),
            result.frequency,
        )
        quoted = term.example.text[term.example.start : term.example.end]
        assert spelling(quoted) in term.forms
        assert term.example.text.startswith("A ")
    new = terms(top=0, unlisted=True)
    assert new == [term for term in whole if not term.sources]
    assert {term.phrase for term in new} & {"escape hatch", "zorb buffer"} == {"zorb buffer"}
    assert terms(top=2) == whole[:2]


def test_a_term_is_a_noun_phrase_though_it_opens_with_a_verb(terms):
    patterns = {term.phrase: term.pattern for term in terms(top=0)}
    assert patterns["write-ahead log"] == "noun-phrase"
    assert (patterns["named pipe"], patterns["type inference"]) == ("adjective-noun", "noun-noun")


def test_the_table_has_the_termhood(terms, manual, small_index, monkeypatch):
    # Opening a scorer anew would fetch the models into this module's empty cache.
    monkeypatch.setattr(Scorer, "open", lambda *_, **__: manual)
    choices = ["--method", "terms", "--index", small_index, "--reference", small_index]
    shown = CliRunner().invoke(command, list(map(str, choices)), catch_exceptions=False).stdout
    header, _, first = (re.split("  +", line.strip()) for line in shown.splitlines()[:3])
    row, best = dict(zip(header, first, strict=True)), terms()[0]
    assert (row["phrase"], row["termhood"]) == (best.phrase, f"{best.termhood:.3f}")
    assert f"the [{best.phrase}" in row["example"]


def test_the_list_is_a_glossary_that_takes_no_plain_term_for_an_idiom(terms):
    whole = terms(top=0)
    for data in (idioms_file("csv", whole), to_json({"results": whole})):
        entries = read_glossary(data, "terms", source="terms").entries
        assert [(entry.phrase, entry.kind, entry.figurative) for entry in entries] == [
            (term.phrase, "term", term.label == "idiomatic") for term in whole
        ]
    assert not all(term.figurative for term in whole)


def test_keyness_is_the_log_of_the_ratio_of_rates(manual, scorer):
    own, general = manual.index, scorer.index
    sizes = len(general.corpus) / len(own.corpus)
    cars = scorer.score("red car", metrics=[]).frequency
    for phrase, elsewhere in (("red car", cars), ("zorb buffer", 0)):
        key = keyness(phrase.split(), own, general, manual.language, 12)
        assert key == pytest.approx(math.log(12 * sizes / (elsewhere + 1)))
    assert keyness(["red", "car"], own, own, manual.language, 12) == 0


def test_the_reference_is_in_the_signature_and_a_missing_one_is_explained(
    manual, scorer, small_index
):
    signed = signature(manual, method="terms", reference=small_index)
    assert signed == f"{manual.signature()}|reference:{scorer.info.fingerprint[:12]}"
    assert not is_cached(manual, method="terms")
    with pytest.raises(BadIndexError, match="compositionality index starter"):
        discover(manual, method="terms")
