"""A span's parts, replacement, other meanings and examples, through each front end."""

import csv
import io

import pytest
import spacy
from click.testing import CliRunner
from spacy.tokens import DocBin

import compositionality.integrations.spacy_component  # noqa: F401
from app.cli.annotate import annotate
from app.cli.explain import explanation
from app.cli.judge import judge
from app.cli.terminal import meanings
from app.service.slices import slices
from compositionality import Annotator
from compositionality.results import (
    DictionaryEntry,
    DictionaryExample,
    Evidence,
    Judgement,
    Result,
)

FENCES = "She mended fences with her sister."
TABS = "We kept close tabs on the budget."


def shown(command, *arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).stdout


def test_a_slice_moves_the_parts_and_the_replacement_with_the_span():
    annotator, text = Annotator.open(), f"It rained all day, 😀 and so on. {FENCES} {TABS}"
    pieces = list(slices(0, text, annotator.language, words=8))
    marked = annotator.mark([piece.text for piece in pieces])
    *_, fences, tabs = (s for p, spans in zip(pieces, marked, strict=True) for s in p.placed(spans))
    assert len(pieces) == 3
    assert text[fences.replacement.start : fences.replacement.end] == "mended fences"
    assert [text[part.start : part.end] for part in tabs.parts] == ["kept", "tabs on"]


@pytest.mark.parametrize(("more", "before"), [((), "plain"), (("--format", "text"), "key")])
def test_the_csv_ends_with_flat_columns(more, before):
    text = shown(annotate, "--text", f"{FENCES} {TABS}", "-o", "csv", *more)
    fences, tabs = csv.DictReader(io.StringIO(text))
    edit = ["replacement", "replacement_start", "replacement_end"]
    assert list(fences)[-8:] == [before, "parts", *edit, "other_meanings", "examples", "clear"]
    assert [fences[name] for name in edit] == ["made peace", "4", "17"]
    assert tabs["parts"] == "38-42|49-56"


def test_the_tables_show_the_replacement_and_the_other_meanings():
    header, _, row = shown(annotate, "--text", FENCES).splitlines()[:3]
    assert row[header.index("replacement") :].startswith("made peace")
    close = Judgement("pay off", meaning="succeed", other_meanings=["repay", "bribe"])
    assert meanings(close) == "succeed (Or: repay; bribe)"
    judged = shown(judge, "mend fences", "--text", FENCES, "-o", "csv")
    assert judged.splitlines()[0].endswith(",plain,error,signature,other_meanings")


def test_explain_puts_each_example_under_its_meaning():
    pairs = ("We paid off the loan.", "repay"), ("It paid off.", "succeed"), ("Pay off.", None)
    examples = [DictionaryExample(*pair) for pair in pairs]
    entry = DictionaryEntry("pay off", "own", "idiom", ["succeed", "repay"], [], examples=examples)
    result = Result("pay off", ["pay", "off"], evidence=Evidence("other", []), entries=[entry])
    assert [line.strip() for line in explanation(result).splitlines()[-5:]] == [
        "1. succeed",
        '"It paid off."',
        "2. repay",
        '"We paid off the loan."',
        'Literally: "Pay off."',
    ]


def test_only_the_parts_get_a_tag(tmp_path):
    words = TABS.replace(".", " .").split()
    file = tmp_path / "tabs.conllu"
    file.write_text("".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1)))
    tags = shown(annotate, file, "-o", "bio").split()[1::2]
    assert tags == ["O", "B-idiom", "O", "I-idiom", "I-idiom", "O", "O", "O"]


def test_spacy_has_them_and_keeps_them_when_saving():
    nlp = spacy.blank("en")
    nlp.add_pipe("compositionality")
    saved = DocBin(docs=[nlp(f"{FENCES} {TABS}")], store_user_data=True)
    (doc,) = saved.get_docs(nlp.vocab)
    fences, tabs = doc.spans["idioms"]
    assert fences._.replacement == {"start": 4, "end": 17, "text": "made peace"}
    assert list(tabs._.parts) == [{"start": 38, "end": 42}, {"start": 49, "end": 56}]
