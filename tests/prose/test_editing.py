"""Edits of a passage as edits of its file."""

import csv
import io
import json
import random
import re
from xml.etree import ElementTree

import pytest
import yaml
from fluent.syntax import FluentParser, ast
from prose_samples import docx

from compositionality.formats.prose import FORMATS, extract, source_edit
from tests.prose import planted

IDIOM = re.compile(r"a\s+piece\s+of\s+cake")
PARSERS = {
    **dict.fromkeys(("xliff", "android", "resx", "qt", "xml"), ElementTree.fromstring),
    **dict.fromkeys(("json", "notebook"), json.loads),
    "yaml": yaml.safe_load,
    "csv": lambda text: list(csv.reader(io.StringIO(text, newline=""), strict=True)),
}


def words_of(file):
    return [" ".join(passage.text.split()) for passage in file.passages]


def edit_of(file, words, pattern=IDIOM):
    ((passage, found),) = [(p, m) for p in file.passages for m in pattern.finditer(p.text)]
    return source_edit(file, passage, *found.span(), words)


def edited(content, name, words):
    file = extract(content, name=name)
    edit = edit_of(file, words)
    return edit and file.source[: edit.start] + edit.text + file.source[edit.end :]


def test_every_format_that_is_written_has_a_planted_file():
    assert set(FORMATS) - set(planted.FORMATS) == {"docx", "conllu"}


@pytest.mark.parametrize("format", planted.FORMATS)
def test_only_the_idiom_in_the_prose_is_read_and_an_edit_changes_nothing_else(format):
    chance = random.Random(format)
    for _ in range(40):
        name, text = planted.planted(
            format, chance, "Café setup is a piece of cake for all.", "We cut the red tape."
        )
        encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", "utf-32"])
        file = extract(text.encode(encoding), name=name)
        assert not any("tape" in passage.text for passage in file.passages), text
        words = chance.choice(["easy", "child's play", 'très "simple", really'])
        if format == "latex":  # Some of its languages make a command of this sign.
            words = words.replace('"', "")
        edit = edit_of(file, words)
        if format in ("markdown", "asciidoc") and re.search("(##|==) Café", text):
            assert edit is None, text
            continue
        assert edit, text
        assert text[edit.start : edit.end] == re.search(r"\ba\W+piece\W+of\W+cake", text)[0]

        new = text[: edit.start] + edit.text + text[edit.end :]
        assert file.encoded(new) == new.encode(encoding)
        PARSERS.get(format, str)(new)
        if format == "fluent":
            assert not any(isinstance(each, ast.Junk) for each in FluentParser().parse(new).body)
        expected = [IDIOM.sub(words, each) for each in words_of(file)]
        assert words_of(extract(file.encoded(new), name=name)) == expected, new


@pytest.mark.parametrize(
    ("name", "frame", "words", "written"),
    [
        ("a.json", '{"a": "Is @."}', 'a "b"', r"a \"b\""),
        ("a.json", '{"a": "It\'\'s @."}', "b's", "b''s"),
        ("a.yml", "a: 'Is @.'", "b's", "b''s"),
        ("a.yml", 'a: "Is @."', '"b"', r"\"b\""),
        ("a.yml", "a: Is @.", "b: c", None),
        ("a.yml", "a: [Is @.]", "b, c", None),
        ("a.yml", "a: @", "no", None),
        ("a.xml", "<resources><string>Is @</string></resources>", "b's & c", r"b\'s &amp; c"),
        ("a.xml", "<a><![CDATA[Is @]]></a>", "b & c", None),
        ("a.properties", "a = Is @ for {0}", "é's", r"\u00e9''s"),
        ("a.properties", "a = Is @", "b's", "b's"),
        ("a.resx", "<root><data><value>Is @</value></data></root>", "b & c", None),
        ("a.tex", "Is @.", "50% & more", r"50\% \& more"),
        ("a.md", "Is @.", "*b* [c]", r"\*b\* \[c\]"),
        ("a.md", "@.", "1. b", None),
        ("a.md", '+++\ntitle = "Is @"\n+++', '"b"', r"\"b\""),
        ("a.ipynb", '{"cells": [{"cell_type": "markdown", "source": "Is @"}]}', "b*", r"b\\*"),
        ("a.html", "<img alt='Is @'>", "b's", "b&#x27;s"),
        ("a.csv", 'key,en\na,"Is @"', '"b", c', '""b"", c'),
        ("a.csv", "key,en\na,Is @", "b, c", None),
        ("a.json", '{"a": "Is @."}', "100% {b}", None),
        ("a.rst", "Is @\n==================", "easy", None),
    ],
)
def test_new_words_are_written_as_their_place_needs(name, frame, words, written):
    content = frame.replace("@", "a piece of cake")
    assert edited(content, name, words) == (written and frame.replace("@", written))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "Is a piece of **cake**."),
        ("a.md", "Is a piece <!-- b -->of cake."),
        ("a.md", "Is a piece  \nof cake."),
        ("a.md", "Is a piece {% if b %}of cake.{% endif %}"),
        ("a.md", "See [a piece of cake].\n\n[a piece of cake]: b"),
        ("a.md", "# Is a piece of cake\n\nSee [it](#is-a-piece-of-cake)."),
        ("a.html", "<p>Is a piece<br>of cake"),
        ("a.html", '{% trans "Is a piece of cake" %}'),
        ("a.html", "{% blocktrans %}Is a piece of cake{% endblocktrans %}"),
        ("a.tex", "Is a piece % b\nof cake."),
        ("a.tex", "Is a piece\\\\of cake."),
        ("a.rst", "See `a piece of cake`_."),
        ("a.rst", "+-----------------+\n| a piece of cake |\n+-----------------+"),
        ("a.rst", "=============== =\na piece of cake b\n=============== ="),
        ("a.po", 'msgid "Is a piece of cake"\nmsgstr ""'),
        ("a.json", '{"a": "Is a piece of <1>cake</1>"}'),
        ("a.json", '{"a": "Is a piece of c&ake"}'),
        ("a.strings", '"Is a piece of cake";'),
        ("a.xcstrings", '{"sourceLanguage": "en", "strings": {"Is a piece of cake": {}}}'),
        ("a.ts", "<TS><a><message><source>Is a piece of cake</source></message></a></TS>"),
        ("a.xlf", "<xliff><unit><source>Is a piece of cake</source><target/></unit></xliff>"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "Is a piece">]><a>&b; of cake</a>'),
        ("a.csv", "en,de\nIs a piece of cake,Leicht"),
        ("a.srt", "1\n0:01 --> 0:02\nIs a piece\n\n2\n0:02 --> 0:03\nof cake."),
        ("a.docx", docx("<w:p><w:r><w:t>Is a piece of cake</w:t></w:r></w:p>")),
        ("a.txt", b"Is a piece of cake, caf\xe9 \x81."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_edit_is_given_that_would_lose_or_break_something(name, content):
    assert edited(content, name, "easy") is None


def test_a_placeholder_is_never_edited_away():
    file = extract('{"a": "Stop pulling {name}\'s leg."}', name="a.json")
    assert edit_of(file, "teasing", re.compile("pulling.*leg")) is None
    assert edit_of(file, "Quit", re.compile("Stop")).text == "Quit"


def test_a_file_keeps_its_encoding_and_gets_no_letter_that_this_lacks():
    content = b'<?xml version="1.0" encoding="koi8-r"?><a>Is a piece of cake, \xc4\xc1</a>'
    file = extract(content, name="a.xml")
    assert file.passages[0].text.endswith("да")
    assert file.encoded(file.source) == content
    assert (edit_of(file, "легко").text, edit_of(file, "très")) == ("легко", None)
    big = "\ufeffIs\r\n".encode("utf-16-be")
    assert extract(big).encoded("Is\r\n") == big
