"""Glossaries as people write them."""

import gzip
import io
import json

import openpyxl
import pytest

from compositionality import Annotator
from compositionality.dictionaries import Entry, Meaning, added
from compositionality.dictionaries.glossary_reading import read_glossary
from compositionality.errors import InputError

MEANT = {"park the llama": "put off a decision, for now", "blue jam": "a délay; a queue"}
ROWS = [{"phrase": phrase, "meanings": [meaning]} for phrase, meaning in MEANT.items()]


def read(text, **options):
    data = text.encode() if isinstance(text, str) else text
    return read_glossary(data, "g.csv", source="g", **options)


def lines(pattern, header=""):
    return header + "".join(pattern.format(*pair) for pair in MEANT.items())


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (("Our glossary",), (), ("Term", "Definition"), *MEANT.items()):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


LAYOUTS = {
    "csv": lines('{},"{}"\n', "phrase,meaning\n"),
    "no header": lines("{}\t{}\n"),
    "swapped": lines("{1}\t{0}\r\n", "Definition\tTerm\r\n").encode("utf-16"),
    "own header": lines("{}\t{}\n", "Jargon\tWhat it means\n"),
    "numbered": lines('7;{};"{}"\n', "id;Idiom;Meanings\n").encode("cp1252"),
    "markdown": lines("| **{}** | {} |\n", "| Term | Meaning |\n|---|---|\n"),
    "colons": lines("- **{}:** {}\n", "# Our words\n\n"),
    "dashes": lines("{} – {}\n"),
    "json": json.dumps(ROWS, indent=1),
    "json lines": "\n".join(map(json.dumps, ROWS)),
    "export": json.dumps({"name": "g", "entries": ROWS}),
    "mapping": json.dumps(MEANT, indent=1),
    "wrapped mapping": json.dumps({"glossary": MEANT}),
    "gzip": gzip.compress(json.dumps({"entries": ROWS}).encode()),
    "workbook": workbook(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_entries(layout):
    expected = [Entry(phrase, "g", "idiom", (Meaning(it),)) for phrase, it in MEANT.items()]
    assert read(LAYOUTS[layout]).entries == expected


def test_a_list_gives_figurative_idioms_and_reports_rows_without_words():
    found = read("blue jam\nfirst come, first served\nsynergy\npark the llama\nBlue Jam\n404\n")
    phrases = ["blue jam", "first come, first served", "synergy", "park the llama"]
    assert [entry.phrase for entry in found.entries] == phrases
    assert {(e.kind, e.figurative, e.literal_use) for e in found.entries} == {("idiom", True, None)}
    assert "'404'" in found.warnings[0].message


def test_a_table_may_say_everything_of_an_entry():
    first, second = read(
        "phrase,meaning,rewording,kind,variants,labels,figurative,literal use\n"
        'zonk out,fail|sleep,crash,Phrasal verb,zonk off; zonk,"slang, UK",,common\n'
        "zonk out,leave,go; quit,phrasal_verb,,,,\n"
        "build queue,,,term,,,no,\n"
    ).entries
    senses = [("fail", "crash"), ("sleep", None), ("leave", "go"), ("leave", "quit")]
    assert [(sense.definition, sense.plain) for sense in first.senses] == senses
    assert first.meanings == ["fail", "sleep", "leave"]
    assert (first.kind, first.verbal, first.literal_use) == ("phrasal_verb", True, "common")
    assert (first.variants, first.labels) == (("zonk off", "zonk"), ("slang", "UK"))
    assert second == Entry("build queue", "g", "term", figurative=False)


def test_rewordings_alone_serve_as_meanings_and_columns_can_be_named():
    (entry,) = read("Avoid,Use instead\nblue jam,delay\n").entries
    assert entry.senses == (Meaning("delay", "delay"),)
    named = {"column": "b", "meaning_column": 3, "plain_column": "a"}
    (entry,) = read("a,b,c\ndelay,blue jam,a long wait\n", **named).entries
    assert (entry.phrase, entry.senses) == ("blue jam", (Meaning("a long wait", "delay"),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("phrase,kind\nblue jam,idiom\nred jam,noun\n", "line 3: 'kind' is 'noun'. Write one of"),
        ("blue " * 50, "at most 200 characters"),
        ("blue jam\ta long wait\ta delay\nred jam\ta short wait\ta pause\n", "no header"),
        ('{"entries": [{"phrase": "blue jam"', "not valid"),
        ('{"entries": []}', "holds no phrases"),
        ("", "holds no phrases"),
        (b"%PDF-1.4\n\xff\xfe\x00", "PDF"),
    ],
)
def test_a_file_that_cannot_be_a_glossary_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Accounts fed the goat by paying the bill.", "sense one"),
        ("Feed the goat by restarting the compiler.", "sense two"),
        pytest.param(
            "He fed the goat to restart the server.",
            "sense two",
            marks=pytest.mark.xfail(strict=True, reason="Two examples tell little of new jargon."),
        ),
    ],
)
def test_a_glossarys_examples_are_kept_and_choose_the_meaning(tmp_path, text, meaning):
    (tmp_path / "team.csv").write_text(
        "phrase,meaning,example,literal example\n"
        "feed the goat,sense one,We feed the goat by paying the monthly invoice.|"
        "Finance fed the goat with a bank transfer.,The farmer fed the goat hay.\n"
        "feed the goat,sense two,Feed the goat by restarting the build server.|"
        "She fed the goat and the compiler ran again.,\n"
    )
    annotator = Annotator.open(dictionaries=[tmp_path / "team.csv"])
    (entry,) = annotator.phrasebook.dictionaries[0].entries()
    assert [len(sense.examples) for sense in entry.senses] == [2, 2]
    assert added.decoded(added.encoded(entry), entry.source) == entry
    assert annotator.judge("feed the goat", text).meaning == meaning
