"""What a newcomer mistypes or could misread, in the commands and in the library."""

import re

import pytest

from compositionality import Annotator, Use
from compositionality.checking import check

CAKE = "The exam was a piece of cake."
EATEN = "She ate a piece of cake with a fork, and then she went home."


def cells(text):
    return [re.split("  +", line.strip()) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["judge", "piece of cake", CAKE], "with --text, the sentence"),
        (["judge", "piece", "of", "cake", "--text", CAKE], "Put each in quotes"),
        (["judge", "docs/a.md"], "--file docs/a.md"),
        (["annotate", CAKE], "after --text"),
        (["annotate", *CAKE.split()], "after --text"),
        (["annotate", "docs"], "compositionality check"),
        (["annotate", "docs/a.md", "docs/a.md"], "compositionality check"),
        (["annotate", "docs/a.md", "--accept", "red tape"], "--deny never"),
        (["check", "--allow", "red tape"], "--accept is never"),
        (["check", "--text", CAKE], "standard input"),
        (["chek"], "Did you mean 'check'?"),
    ],
    ids=str,
)
def test_a_slip_is_answered_with_what_to_type(write, command, arguments, remedy):
    write({"docs/a.md": CAKE})
    ran = command(*arguments)
    assert ran.status
    assert remedy in ran.err
    assert not ran.out


def test_judge_takes_several_texts_and_quotes_each_use(command):
    rows = cells(command("judge", "piece of cake", "--text", CAKE, "--text", EATEN).out)[2:4]
    assert [(row[1], row[3]) for row in rows] == [
        ("…exam was a [piece of cake].", "idiomatic"),
        ("She ate a [piece of cake] with a fork,…", "literal"),
    ]


def test_a_list_in_one_accepted_phrase_is_pointed_out(write, command):
    write({"a.md": CAKE})
    assert "read as one phrase" in command("check", "--accept", "red tape,piece of cake").err
    assert not command("check", "--accept", "first come, first served").err


def test_score_counts_no_single_word_and_explains_a_literal_phrases_meaning(
    write, command, small_index
):
    write({"list.txt": "red car"})
    phrases = ("dog", "list.txt")
    ran = command("score", *phrases, "--metrics", "score", "--index", small_index)
    assert cells(ran.out)[2] == ["dog", "-", "unknown", "-", "-", "-"]
    assert "--file list.txt" in ran.err
    ran = command("score", "olive oil", "red tape", "--metrics", "score", "--index", small_index)
    olive, tape, footnote = cells(ran.out.partition("Meanings\n")[2])[:3]
    assert (olive[0], tape[0]) == ("olive oil *", "red tape")
    assert footnote[0].startswith("* It is mostly used literally")


def test_the_split_of_a_corpus_does_not_reach_evaluate(write, command, small_index, monkeypatch):
    write({"ratings.csv": "phrase,rating\nred tape,1\nred car,5\nblue shirt,4\n"})
    monkeypatch.setenv("COMPOSITIONALITY_SPLIT", "line")
    ran = command(
        "evaluate", "ratings.csv", "--metrics", "echo", "--index", small_index, "-o", "json"
    )
    assert ran.json["rows"] == 3


def test_an_addition_is_reported_apart_from_the_totals(write, command):
    write({"old/a.txt": "Red tape.", "old/b.png": b"\x89PNG\0", "new.md": "A blue car."})
    assert "b.png" in command("index", "old", "--index", "index", "--workers", 1).out
    lone = command("discover", "--index", "index", "--min-count", 1)
    assert "the index has 1. Give --min-documents 1" in lone.err
    shown = command("index", "new.md", "--index", "index", "--append", "--workers", 1).out
    rows = {row[0]: row[1:] for row in cells(shown)}
    assert (rows["documents"], rows["tokens"]) == (["1", "2"], ["3", "5"])
    assert (rows["added from"], rows[".md"][1:]) == (["new.md"], ["1", "1"])
    assert ".txt" not in rows
    assert "b.png" not in shown


def test_the_methods_for_many_answer_as_those_for_one():
    annotator, texts = Annotator.open(), [CAKE, f"`{CAKE}`", "It is a piece of <b>cake</b>."]
    marked = annotator.annotate_many(texts, kinds=["idiom"])
    assert [[span.text for span in spans] for spans in marked[:2]] == [["piece of cake"], []]
    assert marked == [annotator.annotate(text, kinds=["idiom"]) for text in texts]
    uses = [Use("piece of cake", CAKE)]
    assert annotator.judge_many(uses) == annotator.judge_many(uses)
    assert annotator.judge("piece of cake", CAKE).meaning
    assert not annotator.judge("piece of cake", CAKE, dictionaries="none").meaning


def test_the_library_can_leave_the_baseline_out(write, command):
    write({"a.md": CAKE})
    command("check", "--write-baseline")
    assert not check(["a.md"]).findings
    assert len(check(["a.md"], baseline=False).findings) == 1
