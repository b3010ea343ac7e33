"""What `check` finds, in which files, and under which settings."""

import io
import json
import os
import random
import re
import sys

import pytest
from prose_samples import TEXT_FORMATS, docx, sample

from compositionality.checking import reading
from compositionality.checking.marking import Marker

POTATO = "My brother is a couch potato."
THUMB = "Here is a rule of thumb."
BEANS = "Nobody spilled the beans about the party."
CUES = (
    "1\n00:00:01,000 --> 00:00:02,000\nMy brother is a couch\n\n"
    "2\n00:00:02,100 --> 00:00:03,000\npotato.\n"
)
XLIFF = (
    f'<xliff version="1.2"><file><body><trans-unit id="a">\n<source>{THUMB}</source>'
    f"<target>{POTATO}</target><note>{POTATO}</note></trans-unit></body></file></xliff>"
)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", f"One.\n\n~~~\n\n{POTATO}", [(5, 17, None, "couch potato")]),
        ("a.md", f"One.\n\n~~~\n\n{POTATO}", [(5, 17, None, "couch potato")]),
        ("a.rst", f"Title\n~~~~~\n\n{POTATO}", [(4, 17, None, "couch potato")]),
        ("a.md", f"````\n```\n{THUMB}\n````\n{POTATO}", [(5, 17, None, "couch potato")]),
        ("a.md", f"1. Item\n\n   ```\n   {POTATO}\n   ```\n", []),
        ("a.rst", f"Run::\n\n   {POTATO}\n\nHe is a ``couch potato``.", []),
        ("a.md", "> The new law cuts red\n> tape.", [(1, 20, None, "red tape")]),
        ("a.md", "He must face the **music**.", [(1, 9, None, "face the music")]),
        ("a.html", "The new law cuts <b>red</b> tape.", [(1, 21, None, "red tape")]),
        ("a.tex", "The new law cuts \\emph{red tape}.", [(1, 24, None, "red tape")]),
        ("a.tex", "The plan was a white~elephant.", [(1, 16, None, "white elephant")]),
        (
            "a.po",
            'msgctxt "k"\nmsgid "The exam was a piece of "\n"cake."\nmsgstr ""\n',
            [(2, 23, "k", "piece of cake")],
        ),
        (
            "strings.xml",
            '<resources>\n<string name="k">He was only pulling someone\\\'s leg as a joke.</string>'
            "</resources>",
            [(2, 30, "k", "pulling someone's leg")],
        ),
        ("a.srt", CUES, [(3, 17, "00:00:01,000", "couch potato")]),
        ("a.po", f'# {POTATO}\n#~ msgid "{POTATO}"\nmsgid "A b"\nmsgstr "{POTATO}"\n', []),
        ("a.xlf", XLIFF, [(2, 19, "a", "rule of thumb")]),
        ("a.json", f'{{"{POTATO}": "A b"}}', []),
        (
            "a.html",
            f'<img alt="{POTATO}"\ntitle="{THUMB}">',
            [(1, 27, None, "couch potato"), (2, 18, None, "rule of thumb")],
        ),
        (
            "a.docx",
            docx(f"<w:p><w:r><w:t>One.</w:t></w:r></w:p><w:p><w:r><w:t>{POTATO}</w:t></w:r></w:p>"),
            [(2, 17, None, "couch potato")],
        ),
        ("a.txt", f"😀 é\r\n{POTATO}".encode("utf-16"), [(2, 17, None, "couch potato")]),
        ("a.txt", "", []),
        ("a.txt", "Make sure that you set up the server, and log in.", []),
        ("a.txt", "She ate a piece of cake with a fork, and drank her tea.", []),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_prose_is_checked_and_nothing_else(write, check, name, content, expected):
    write({name: content})
    ran = check(name)
    assert ran.column("line", "column", "key", "text") == expected
    assert ran.status == bool(expected)


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_a_findings_first_word_stands_at_its_place(write, check, format):
    chance, files = random.Random(format), {}
    for number in range(6):
        sentences = chance.choices([POTATO, THUMB, BEANS, "The café 😀 opens at nine."], k=6)
        line_end = chance.choice(["\n", "\r\n"])
        name, text = sample(format, sentences, chance.randint(10, 50), line_end)
        files[f"{number}/{name}"] = text, sum("café" not in each for each in sentences)
    write({name: text for name, (text, _) in files.items()})
    found = check(".").column("path", "line", "column", "text")
    for name, (_, count) in files.items():
        assert sum(path == name for path, *_ in found) == count
    for path, line, column, text in found:
        assert re.split("\r?\n", files[path][0])[line - 1][column - 1 :].startswith(text.split()[0])


def test_a_folder_minds_gitignore_and_says_what_it_skips(write, check):
    names = "README docs/a.md docs/draft.md docs/keep.txt b.txt build/c.md old/d.md e.py"
    project = write(dict.fromkeys([*names.split(), "node_modules/f.md"], POTATO))
    write({".gitignore": "build/\n*.txt\n!\n", "docs/.gitignore": "/draft.md\r\n!keep.txt\r\n"})
    (project / "loop").symlink_to(project)
    os.mkfifo(project / "pipe.md")
    ran = check(".", "README", "--exclude", "./old")
    assert ran.column("path") == [("README",), ("docs/a.md",), ("docs/keep.txt",)]
    assert {each["path"]: each["code"] for each in ran.json["skipped"]} == {
        **dict.fromkeys([".gitignore", "docs/.gitignore", "e.py"], "unknown_format"),
        **dict.fromkeys(["b.txt", "build", "docs/draft.md"], "ignored"),
        **dict.fromkeys(["loop", "pipe.md"], "link"),
        "node_modules": "generated",
        "old": "excluded",
    }
    named = check("b.txt", "build", "e.py", "old/d.md", "--exclude", "old/")
    assert named.column("path") == [("b.txt",), ("build/c.md",), ("e.py",)]
    write({"docs/deep/g.txt": POTATO})
    assert check("docs/deep").json["skipped"][0]["code"] == "ignored"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", b"\x89PNG\r\n\x1a\n" + bytes(50), "a picture"),
        ("a.json", '{"a": "b c",\n"d', "JSON"),
        ("a.docx", b"PK\x03\x04 cut short", "Word"),
        ("a.txt", "word " * 300, "over 1,000 bytes"),
        ("a.txt", None, "No such file"),
    ],
    ids=["binary", "damaged", "cut", "large", "missing"],
)
def test_a_bad_file_is_named_and_the_others_are_checked(write, check, name, content, cause):
    write({"z.md": POTATO, **({name: content} if content else {})})
    ran = check(name, "z.md", "--max-file-bytes", 1000)
    assert (ran.status, ran.column("path")) == (2, [("z.md",)])
    (error,) = ran.json["errors"]
    assert error["path"] == name
    assert name in ran.err
    assert cause in ran.err


def test_standard_input_takes_its_format_from_a_name(check, monkeypatch):
    def piped(*arguments):
        text = f"    {THUMB}\n\n{POTATO}"
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return check("-", *arguments).column("path", "line")

    assert piped() == [("-", 1), ("-", 3)]
    assert piped("--stdin-filename", "a.md") == [("a.md", 3)]
    assert piped("--format", "markdown") == [("-", 3)]


@pytest.mark.parametrize(
    ("name", "opening"),
    [("pyproject.toml", "[tool.compositionality]\n"), ("compositionality.toml", "\ufeff")],
)
def test_settings_hold_from_any_folder(write, check, monkeypatch, name, opening):
    settings = """exclude = ["docs/old"]\naccept = ["couch potatoes"]\nreject = ["log file"]
        formats = {"*.adoc" = "text"}"""
    text = f"{POTATO} Open the log files. {THUMB}"
    project = write({name: opening + settings, "docs/a.adoc": text, "docs/old/b.md": THUMB})
    for folder, path in ((project, "."), (project / "docs", "."), (project.parent, project)):
        monkeypatch.chdir(folder)
        assert check(path).column("text", "source") == [
            ("log files", "reject"),
            ("rule of thumb", "idioms"),
        ]
    flagged = check(project, "--accept", "log file", "--accept", "rule of thumb")
    assert (flagged.status, flagged.column("text")) == (0, [])


def test_kinds_turn_on_phrasal_verbs(write, check):
    write({"a.md": f"She finally gave up smoking. {POTATO}"})
    assert check("a.md").column("kind") == [("idiom",)]
    assert check("a.md", "--kinds", "phrasal_verb").column("text") == [("gave up",)]


def test_a_glossary_is_sought_whatever_its_kinds(write, check):
    rows = (
        "phrase,meaning,kind\nshave the yak,do a side task,idiom\nblue banana,a failed build,term"
    )
    text = f"We spent the week shaving the yak. The release was a blue banana. {POTATO}"
    write({"compositionality.toml": 'glossary = "ours.csv"', "ours.csv": rows, "a.md": text})
    found = check(".").column("text", "source", "meaning")
    assert found[:2] == [
        ("shaving the yak", "ours.csv", "do a side task"),
        ("blue banana", "ours.csv", "a failed build"),
    ]
    assert [each[0] for each in found[2:]] == ["couch potato"]
    write({"ours.csv": rows.replace("a side", "another")})
    assert check(".").column("meaning")[0] == ("do another task",)


def test_an_index_is_used_when_named(write, check, small_index):
    write({"a.md": POTATO})
    ran = check("a.md", "--index", small_index)
    assert ran.json["signature"].startswith("index:")
    assert ran.column("text") == [("couch potato",)]


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ("acept = []", "did you mean accept?"),
        ("accept = 3", "list of strings"),
        ("accept = [", "not valid TOML"),
        ('kinds = ["slang"]', "choose from idiom"),
        ('reject = ["?"]', "phrases of 1 to"),
        ('severity = "error"', "severity takes"),
        ('severity.kinds = {idiom = "fatal"}', "choose from error"),
        ('severity.kinds = {slang = "error"}', "choose from idiom"),
        ('exclude = ["[a"]', "as in .gitignore"),
        ('accept = ["red tape"]\nreject = ["Red tape"]', "both have"),
        ('formats = {"*.a" = "b"}', "choose from text"),
        ('glossary = "none.csv"', "none.csv is not a file"),
        ('baseline = "none.json"', "--write-baseline makes it"),
        ('index = "nowhere"', "nowhere"),
    ],
)
def test_a_wrong_setting_is_named_with_status_2(write, check, settings, remedy):
    write({"compositionality.toml": settings, "a.md": POTATO})
    ran = check("a.md")
    assert (ran.status, ran.out) == (2, "")
    assert remedy in ran.err


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.md", f"{POTATO} <!-- compositionality: ignore -->\n{THUMB}", [2]),
        ("a.md", f"<!-- compositionality: ignore (a quote) -->\n{POTATO}\n{THUMB}\n\n{BEANS}", [5]),
        ("a.md", f"<!-- compositionality: ignore Couch potato -->\n{POTATO}\n{THUMB}", [3]),
        ("a.txt", f"{THUMB}\n\n<!-- compositionality: ignore -->\n{POTATO}\n\n{BEANS}", [1, 6]),
        ("a.md", f"{THUMB}\n\n<!-- compositionality off -->\n\n{POTATO}\n\n{BEANS}", [1]),
        ("a.md", f"`<!-- compositionality: off -->`\n\n{POTATO}", [3]),
        (
            "a.rst",
            f".. compositionality: off\n\n{POTATO}\n\n.. compositionality: on\n\n{THUMB}",
            [7],
        ),
        ("a.tex", f"{THUMB}\n{POTATO} % compositionality: ignore\n{BEANS}", [1, 3]),
        ("a.yml", f"a: {POTATO} # compositionality: ignore\nb: {THUMB}", [2]),
        (
            "a.po",
            f'#. compositionality: ignore\nmsgid "{POTATO}"\nmsgid_plural "{BEANS}"\n'
            f'msgstr[0] ""\n\nmsgid "{THUMB}"\nmsgstr ""',
            [6],
        ),
    ],
    ids=range(10),
)
def test_a_comment_silences_its_line_or_block(write, check, name, content, lines):
    write({name: content})
    ran = check(name)
    assert [line for (line,) in ran.column("line")] == lines
    present = sum(sentence in content for sentence in (POTATO, THUMB, BEANS))
    assert ran.json["summary"]["silenced"] == present - len(lines)


def test_a_misspelt_comment_and_a_guessed_encoding_are_warned_of(write, check):
    write({"a.md": f"A café.\n\n<!-- compositionality: of -->\n{POTATO}".encode("cp1252")})
    for ran in (check("a.md"), check("a.md")):
        assert (ran.status, len(ran.json["warnings"])) == (1, 2)
        assert "a.md:3: After" in ran.err
        assert "Windows-1252" in ran.err


def test_a_baseline_outlasts_edits_and_shows_only_what_is_new(write, check, monkeypatch):
    project = write({"docs/a.md": f"{POTATO}\n\n{THUMB}", "b.md": BEANS})
    assert check(".", "--write-baseline").status == 0
    write({"docs/a.md": f"His uncle is a couch potato.\n\n{POTATO}\n\nThis is a rule of thumb."})
    assert check(".").column("path", "line") == [("docs/a.md", 1)]
    assert len(check(".", "--no-baseline").column("path")) == 4
    monkeypatch.chdir(project / "docs")
    assert check("a.md", "--write-baseline").status == 0
    ran = check("..")
    assert (ran.status, ran.json["summary"]["in_baseline"]) == (0, 4)


def test_a_baseline_of_version_1_is_read_and_no_other_file_is_replaced(write, check):
    stored = {
        "format": "compositionality-baseline",
        "version": 1,
        "files": {"a.md": {"couch potato": ["000000000000"]}},
    }
    write({"a.md": POTATO, "b.json": json.dumps(stored)})
    assert check("a.md", "--baseline", "b.json").status == 0
    for content, cause in [
        (json.dumps(stored | {"version": 2}), "Upgrade"),
        (json.dumps(stored | {"files": {"a.md": 3}}), "damaged"),
        ('{"greeting": "Good day"}', "not a baseline"),
        ("<<<<<<< HEAD", "not valid JSON"),
    ]:
        project = write({"b.json": content})
        for more in ([], ["--write-baseline"]):
            ran = check("a.md", "--baseline", "b.json", *more)
            assert (ran.status, cause in ran.err) == (2, True)
        assert (project / "b.json").read_text() == content


def test_only_what_changed_is_read_and_marked_again(write, check, monkeypatch):
    read, marked = [], []
    extract, mark = reading.extract, Marker.mark
    monkeypatch.setattr(
        reading, "extract", lambda c, **k: read.append(k["name"]) or extract(c, **k)
    )
    monkeypatch.setattr(Marker, "mark", lambda self, new: marked.extend(new) or mark(self, new))
    project = write({"a.md": POTATO, "b.md": THUMB})
    assert check(".").out == check(".").out
    assert (read, marked) == (["a.md", "b.md"], [POTATO, THUMB])
    write({"b.md": f"{BEANS}\n\n{THUMB}"})
    changed = check(".")
    assert (read[2:], marked[2:]) == (["b.md"], [BEANS])
    assert changed.out == check(".", "--no-cache").out
    assert len(check(".", "--accept", "couch potato").column("text")) == 2
    (stored,) = (project.parent / "cache").iterdir()
    stored.write_bytes(b"damaged" * 1000)
    assert check(".").out == check(".").out == changed.out
    assert stored.read_bytes().startswith(b"SQLite")
