"""How grave a finding is, what a team's own lists do, and what each output says of it."""

import csv
import io
import json
import sys

import pytest

from compositionality.annotation.readings import Judge
from compositionality.checking import Checker
from compositionality.checking.silencing import Silences
from compositionality.formats.prose import extract

POTATO = "My brother is a couch potato."
MIND = "Keep this in mind."
WEIGH = "Several experts weighed in on the debate."
LOG = "Please log in with your password."
GAVE = "She finally gave up smoking."
ALL = "\n\n".join([POTATO, MIND, WEIGH, LOG, GAVE])


def graded(ran):
    return {text.split()[0].lower(): level for text, level in ran.column("text", "severity")}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", {"couch": "error", "keep": "suggestion", "weighed": "suggestion"}),
        ('kinds = ["idiom", "proverb"]', {"couch": "error", "keep": "suggestion"}),
        ('kinds = ["phrasal_verb"]\naccept = "log in"', {"weighed": "error", "gave": "error"}),
        (
            'severity = {clear = "off", kinds = {idiom = "warning", phrasal-verb = "off"}}',
            {"couch": "warning"},
        ),
        (
            'severity.phrases = {"keep in mind" = "error", "couch potatoes" = "off", '
            '"give up" = "warning"}',
            {"keep": "error", "weighed": "suggestion", "gave": "warning"},
        ),
        (
            'severity.paths = {"*" = "error", "docs/" = "warning"}\n'
            'severity.phrases = {"weigh in" = "suggestion"}',
            {"couch": "warning", "keep": "warning", "weighed": "suggestion"},
        ),
        ('severity.paths = {"docs/" = "off"}', {}),
    ],
    ids=["default", "kinds", "named kind", "by kind", "by phrase", "by path", "path off"],
)
def test_only_an_error_fails_the_run(write, check, settings, expected):
    write({"docs/a.md": ALL, "compositionality.toml": settings})
    for _ in ("fresh", "cached"):
        ran = check("docs")
        assert graded(ran) == expected
        assert ran.status == ("error" in expected.values())


def test_a_clear_phrasal_verb_costs_no_run_of_the_model(write, check, monkeypatch):
    judged, verdicts = [], Judge.verdicts
    monkeypatch.setattr(Judge, "verdicts", lambda j, new: judged.extend(new) or verdicts(j, new))
    write({"a.md": f"{LOG} {GAVE}"})
    assert (check("a.md").column("text"), judged) == ([], [])
    check("a.md", "--kinds", "phrasal_verb")
    assert judged


def test_every_output_has_the_severity(write, command, monkeypatch, tmp_path):
    write({"a.md": ALL, "compositionality.toml": 'severity.clear = "warning"'})
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    out = {o: command("check", "-o", o).out for o in ("table", "csv", "sarif", "github", "json")}
    levels = ["error", "warning", "suggestion"]
    assert [line.split(": ")[1] for line in out["table"].splitlines()[:3]] == levels
    assert [row["severity"] for row in csv.DictReader(io.StringIO(out["csv"]))] == levels
    assert json.loads(out["json"])["summary"]["severities"] == dict.fromkeys(levels, 1)
    results = json.loads(out["sarif"])["runs"][0]["results"]
    assert [result["level"] for result in results] == ["error", "warning", "note"]
    *annotations, total = out["github"].splitlines()
    assert [line.split()[0] for line in annotations] == ["::error", "::warning", "::notice"]
    assert total == "3 findings in 1 of 1 file: 1 error, 1 warning, 1 suggestion."
    summary = (tmp_path / "summary.md").read_text()
    assert total in summary
    assert '| error | a.md:1 | "couch potato" is an idiom' in summary


def test_a_finding_has_its_parts_and_its_replacement(write, check, command):
    write({"a.md": f"😀 {MIND}\n\nThe upgrade is a piece of cake."})
    mind, cake = check("a.md").json["findings"]
    assert [(part["column"], part["end_column"]) for part in mind["parts"]] == [(3, 7), (13, 20)]
    place = {"line": 3, "column": 16, "end_line": 3, "end_column": 31}
    assert cake["replacement"] == place | {"text": "an easy task"}
    assert 'Try "an easy task".' in command("check", "a.md").out


def test_an_accepted_phrase_may_be_parted(write, check):
    write({"a.md": MIND, "b.md": f"{MIND} <!-- compositionality: ignore keep in mind -->"})
    assert check(".").column("path") == [("a.md",)]
    assert check(".", "--accept", "keep in mind").column("path") == []


@pytest.mark.parametrize("flags", [("--reject", "ping", "--reject", "upsert"), ("--glossary", "g")])
def test_a_single_word_is_found_in_every_inflection(write, check, flags):
    text = (
        "Ping me. She pings us, pinged him and is pinging them. We upserted a pin while shopping."
    )
    write({"a.md": text, "g": "phrase,meaning\nping,send a message\nupsert,save\n"})
    found = check("a.md", *flags).column("text", "severity")
    assert found == [(w, "error") for w in ("Ping", "pings", "pinged", "pinging", "upserted")]


def test_a_single_word_stands_only_for_itself(write, check):
    write({"a.md": f"{POTATO} Even the evening was long."})
    found = check("a.md", "--accept", "potato", "--reject", "evening").column("text")
    assert found == [("couch potato",), ("evening",)]


def test_one_machines_dictionaries_and_variables_change_nothing(
    write, check, command, monkeypatch, tmp_path
):
    monkeypatch.setenv("COMPOSITIONALITY_DICTIONARY_FOLDER", str(tmp_path / "added"))
    write({"a.md": f"{POTATO} We parked the llama until Monday.", "team": "park the llama\n"})
    before = check("a.md").out
    assert command("dictionary", "add", "team", "--name", "ours").status == 0
    values = {"INDEX": "x", "DICTIONARIES": "none", "KINDS": "term", "ENCODING": "utf-16"}
    for name, value in (values | {"LANGUAGE": "xx"}).items():
        monkeypatch.setenv(f"COMPOSITIONALITY_{name}", value)
    assert check("a.md").out == before
    named = check("a.md", "--dictionaries", "ours", "--index", "none")
    assert named.column("text") == [("parked the llama",)]


def po(language, translation):
    header = f'msgid ""\nmsgstr "Language: {language}\\n"\n\n'
    return f'{header}msgid "{POTATO}"\nmsgstr "{translation}"\n'


def test_one_msgid_is_one_finding_with_its_translations(write, check, command):
    words = {"de": "Ein Stubenhocker.", "es": "Un vago.", "fr": "Une patate de canapé."}
    write({f"po/{language}.po": po(language, text) for language, text in words.items()})
    write({"other/de.po": po("de", "Faul.")})
    assert check(".").column("path", "translations") == [
        ("other/de.po", {"de": "Faul."}),
        ("po/de.po", words),
    ]
    assert check("po/fr.po").column("translations", "replacement") == [(words, None)]
    assert "   fr | Une patate de canapé." in command("check", "po").out
    check("po", "--write-baseline")
    write({"po/ca.po": po("ca", "")})
    assert check("po").status == check("po/fr.po").status == 0


def test_translations_come_from_siblings_as_they_are_now(write, check, tmp_path):
    project = write({"en.json": json.dumps({"a": {"b": POTATO}}), "it.json": "{broken"})
    (tmp_path / "private.json").write_text('{"a": {"b": "A secret"}}')
    (project / "fr.json").symlink_to(tmp_path / "private.json")
    for text in ("Ein Stubenhocker.", "Eine Kartoffel."):
        write({"de.json": json.dumps({"a": {"b": text, "c": "Nein"}})})
        assert check("en.json").column("translations") == [({"de": text},)]


def test_show_prose_prints_what_is_read(write, command):
    write({"a.md": "# Title\n\n```\ncode\n```\n\nSome **bold**\nwords.", "b.yml": "k: Two words"})
    ran = command("check", "--show-prose")
    assert ran.status == 0
    shown = ["a.md:1:3: Title", "a.md:7:1: Some bold words.", "b.yml:1:4: Two words [k]"]
    assert ran.out.splitlines() == shown
    assert command("check", "--show-prose", "none.md").status == 2


def test_a_file_of_which_little_was_read_is_reported(write, check):
    line = "This sentence has more than enough words in it to look like real prose.\n"
    write({"a.md": f"Read this.\n\n```\n{line * 12}", "b.md": line * 12})
    for _ in ("fresh", "cached"):
        (warning,) = check(".").json["warnings"]
        assert (warning["code"], warning["message"][:7]) == ("little_read", "a.md:4:")


@pytest.mark.parametrize(
    "line",
    [
        "Words here. <!-- compositionality: ignore -->\n\n",
        "Words here. <!-- compositionality: ignore --> ",
        "<!-- compositionality: off w{0} -->\n\nWords.\n\n<!-- compositionality: on x{0} -->\n\n",
    ],
    ids=["lines", "one line", "blocks"],
)
def test_the_work_grows_in_step_with_the_comments(line):
    def calls(count):
        file = extract("".join(map(line.format, range(count))), format="text")
        made = 0

        def note(*_):
            nonlocal made
            made += 1

        sys.setprofile(note)
        try:
            silences = Silences(file)
            for comment in file.comments:
                silences.cover(comment.start, comment.end, ["words"])
        finally:
            sys.setprofile(None)
        return made

    assert calls(1000) < 15 * calls(100)


def test_thirty_thousand_comments_each_silence_their_line(write):
    text = f"{POTATO} <!-- compositionality: ignore -->\n\n" * 30_000 + POTATO
    report = Checker().check_text(text, "a.txt")
    assert (report.silenced, [finding.line for finding in report.findings]) == (30_000, [60_001])
