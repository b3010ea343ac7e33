"""`dictionary`, `judge`, and what `doctor` says of them."""

import csv
import gzip
import io
import json
from dataclasses import replace
from itertools import islice

import pytest
from click.testing import CliRunner

from app.cli.dictionary import dictionary
from app.cli.judge import judge
from app.cli.terminal import table
from app.exports import idioms_file, to_json
from compositionality.dictionaries import Entry, added, open_dictionaries
from compositionality.dictionaries.glossary_reading import read_glossary
from compositionality.errors import SettingError
from compositionality.results import Idiom
from compositionality.text.language import open_language

GLOSSARY = "phrase,meaning,plain\npark the llama,put off a decision,postpone\n"
USES = [
    {"phrase": "piece of cake", "text": "Setup is a piece of cake."},
    {"phrase": "piece of cake", "text": "I ate a piece of cake with my tea."},
    {"phrase": "red tape", "text": "Nothing here."},
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(added.VARIABLE, str(tmp_path / "added"))
    return tmp_path / "added"


def call(command, *arguments, status=0, stdin=None):
    """Within this process, which has the models loaded."""
    words = list(map(str, arguments))
    result = CliRunner().invoke(command, words, stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout if status == 0 else result.stderr


def listed():
    found = json.loads(call(dictionary, "list", "-o", "json"))["dictionaries"]
    return {each["name"]: each["entries"] for each in found}


def test_an_added_glossary_is_used_until_it_is_removed(tmp_path):
    (file := tmp_path / "Our Terms.csv").write_text(GLOSSARY)
    assert json.loads(call(dictionary, "add", file, "-o", "json"))["name"] == "our-terms"
    assert list(listed()) == ["our-terms", "idioms", "wordnet"]
    use = ("park the llama", "--text", "The board parked the llama until June.", "-o", "json")
    body = json.loads(call(judge, *use))
    assert "our-terms@" in body["signature"]
    assert [body["results"][0][key] for key in ("label", "plain")] == ["idiomatic", "postpone"]
    call(dictionary, "remove", "our-terms")
    assert json.loads(call(judge, *use))["results"][0]["meaning"] is None
    assert json.loads(call(judge, *use, "--dictionaries", file))["results"] == body["results"]


def test_only_the_same_file_replaces_a_dictionary_unasked(tmp_path):
    (file := tmp_path / "team.csv").write_text(GLOSSARY)
    call(dictionary, "add", file)
    file.write_text(f"{GLOSSARY}blue jam,a delay,\n")
    call(dictionary, "add", file)
    for name, remedy in (("team", "--replace"), ("idioms", "taken"), ("A B", "lower-case")):
        with pytest.raises(SettingError, match=remedy):
            call(dictionary, "add", "-", "--name", name, stdin="red jam\n")
    assert listed()["team"] == 2
    call(dictionary, "add", "-", "--name", "team", "--replace", stdin="red jam\n")
    assert listed()["team"] == 1
    assert "--dictionaries" in call(dictionary, "remove", "wordnet", status=2)


@pytest.mark.parametrize("words", [["wiktionary", "--file"], []])
def test_a_copy_of_wiktionary_is_added_under_its_name(tmp_path, words):
    record = {"word": "jam jar", "lang_code": "en", "senses": [{"glosses": ["A jar."]}]}
    (file := tmp_path / "dump.jsonl.gz").write_bytes(gzip.compress(json.dumps(record).encode()))
    call(dictionary, "add", *words, file)
    body = json.loads(call(dictionary, "export", "wiktionary", "-o", "json"))
    assert [(it["phrase"], it["meanings"]) for it in body["entries"]] == [("jam jar", ["A jar."])]
    assert "CC BY-SA" in body["credit"]


@pytest.mark.parametrize("output", ["json", "csv", "table"])
def test_an_export_loads_again(output):
    ours, wordnet = open_dictionaries("idioms,wordnet", open_language())
    odd = {"phrase": "blue jam", "meanings": ["=a|b", "c; -d"], "plain": ["e; f"], "plain_for": [2]}
    entries = [
        *islice(ours.entries(), 0, None, 40),
        *(entry for key in wordnet.spellings()[::999] for entry in wordnet.look_up(key)),
        *read_glossary(json.dumps([odd]).encode(), "odd", source="").entries,
    ]
    entries = list({e.phrase.lower(): replace(e, source="copy") for e in entries}.values())
    added.store("copy", entries, "test")
    written = call(dictionary, "export", "copy", "-o", output)
    again = read_glossary(written.encode(), "copy", source="copy").entries
    main = [[(e.phrase, e.kind, e.meanings, e.plain) for e in side] for side in (again, entries)]
    assert main[0] == main[1]
    assert output == "table" or again == entries


def test_what_discover_writes_loads():
    term = Idiom("build queue", 0.8, 9, 3, "noun-noun", False, ["build queues"], kind="term")
    term = replace(term, figurative=False, termhood=4.5, sources=["corpus"])
    terms = [term, replace(term, phrase="blue jam", kind="compound", figurative=True)]
    for data in (to_json({"signature": "a:b|c:d", "results": terms}), idioms_file("csv", terms)):
        assert read_glossary(data, "terms", source="terms").entries == [
            Entry("build queue", "terms", "term", figurative=False),
            Entry("blue jam", "terms", "compound"),
        ]
    rows = [(1, "build queue", 0.8, "the build queue, at last"), (2, "blue jam", 0.2, "")]
    shown = table(("rank", "phrase", "score", "example"), rows) + "\n\nsignature  a:b|c:d\n"
    found = read_glossary(shown.encode(), "terms", source="terms").entries
    assert found == [Entry(each.phrase, "terms", "idiom") for each in terms]


def test_judge_gives_the_body_of_the_route_without_java(run, server, tmp_path):
    lines = "\n".join(map(json.dumps, USES)).encode()
    env = {"JAVA_HOME": tmp_path, "COMPOSITIONALITY_INDEX": tmp_path / "none"}
    body = json.loads(run("judge", "--file", "-", "-o", "json", stdin=lines, env=env).stdout)
    assert [result["label"] for result in body["results"]] == ["idiomatic", "literal", None]
    answer = server.http.post("/judge", json={"uses": USES}).json()
    assert (body.keys(), body["results"]) == (answer.keys(), answer["results"])


def test_judge_takes_offsets_and_writes_csv():
    text = "I ate a piece of cake. The exam was a piece of cake."
    shown = call(judge, "piece of cake", "--text", text, "--start", 38, "--end", 43, "-o", "csv")
    (row,) = csv.DictReader(io.StringIO(shown))
    assert (row["end"], row["label"], row["error"]) == ("51", "idiomatic", "")
    assert "does not hold the phrase" in call(judge, "red tape", "--text", text)
    assert "both" in call(judge, "red tape", "--text", text, "--start", 1, status=2)
    assert "--text" in call(judge, "red tape", status=2)


def test_doctor_names_a_damaged_dictionary_and_a_model_that_is_off(run, folder, tmp_path):
    folder.mkdir()
    (folder / "team.sqlite").write_text("not a database")
    env = {"COMPOSITIONALITY_USE_ENCODER": "off", "COMPOSITIONALITY_CACHE": tmp_path / "cache"}
    report = json.loads(run("doctor", "-o", "json", env=env, status=1).stdout)
    checks = {check["name"]: (check["status"], check["detail"]) for check in report["checks"]}
    names = ("dictionary team", "dictionary idioms", "model of uses")
    assert [checks[name][0] for name in names] == ["failed", "ok", "warning"]
    assert "dictionary remove team" in checks["dictionary team"][1]
    assert "turned off" in checks["model of uses"][1]
