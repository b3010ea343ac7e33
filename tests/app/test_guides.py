"""The walk-throughs in docs/guides, run as written and held to what they say.

A page's `sh` blocks make its files. Its `console` blocks run in this process, so that the models
load once.
"""

import csv
import importlib
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from compositionality import Scorer
from compositionality.checking import cache
from compositionality.discovery import discover

GUIDES = Path(__file__).parents[2] / "docs" / "guides"
NUMBER = re.compile(r"-?\d+\.\d+")


def run(line, shown):
    line, _, target = line.partition(" > ")
    program, name, *arguments = shlex.split(line)
    assert program == "compositionality"
    command = getattr(importlib.import_module(f"app.cli.{name}"), name)
    result = CliRunner().invoke(command, arguments, catch_exceptions=False, standalone_mode=False)
    if target:
        Path(target).write_bytes(result.stdout_bytes)
    if shown:
        assert_opens_with(result.stdout, shown)
    return result


def assert_opens_with(output, shown):
    found = "\n".join(output.splitlines()[: len(shown.splitlines())])
    assert NUMBER.sub("#", found).split() == NUMBER.sub("#", shown).split()
    numbers = [list(map(float, NUMBER.findall(text))) for text in (found, shown)]
    assert numbers[0] == pytest.approx(numbers[1], abs=0.1)


def rows(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def follow(tmp_path, monkeypatch, small_index):
    """Follows a page in an empty folder. The small index stands in for the starter's."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(cache, "cache_dir", lambda: tmp_path / "cache")
    monkeypatch.setenv("COMPOSITIONALITY_DICTIONARY_FOLDER", str(tmp_path / "dictionaries"))
    monkeypatch.setenv("COMPOSITIONALITY_REFERENCE", str(small_index))

    def follow(page, statuses):
        results, text = [], (GUIDES / page).read_text("utf-8")
        for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text):
            if language == "sh":
                subprocess.run(["sh", "-ec", block], check=True)
                continue
            assert language == "console"
            entries = (entry.partition("\n") for entry in re.split(r"(?m)^\$ ", block)[1:])
            results += [run(line, shown) for line, _, shown in entries]
        assert [result.return_value or result.exit_code for result in results] == statuses
        return [result.stdout for result in results]

    return follow


def test_a_writer_checks_a_repository(follow):
    first, _, _, last = follow("writer.md", [1, 1, 0, 1])
    assert re.findall(r'(?m)^\S+ error: "(.*?)"', first) == [
        "piece of cake",
        "rule of thumb",
        "red tape",
    ]
    assert [(row["phrase"], row["key"]) for row in rows("findings.csv")] == [
        ("piece of cake", ""),
        ("park the llama", ""),
        ("red tape", "billing.help"),
    ]
    assert rows("findings.csv")[1]["plain"] == "postpone it"
    assert re.findall(r'(?m)^\S+ error: "(.*?)"', last) == ["spill the beans"]


def test_a_linguist_evaluates_ratings_and_uses(follow, monkeypatch, small_index):
    monkeypatch.setenv("COMPOSITIONALITY_INDEX", str(small_index))
    ratings, compared, judged, labelled = follow("linguist.md", [0] * 4)
    assert float(re.search(r"(?m)^score +(\S+)", ratings)[1]) > 0.5
    assert [row["phrase"] for row in rows("scores.csv")] == [
        row["phrase"] for row in rows("ratings.csv")
    ]
    assert Path("ratings.png").read_bytes().startswith(b"\x89PNG")
    assert {"preset:phrase", "preset:paper"} <= set(re.findall(r"preset:\w+", compared))
    assert re.findall(r"\b(idiomatic|literal)\b", judged)[:4] == ["idiomatic", "literal"] * 2
    assert float(re.search(r"(?m)^accuracy +(\S+)", labelled)[1]) == 1


def test_a_terminologist_extracts_terms(follow):
    _, _, lines, _ = follow("terminologist.md", [0] * 4)
    counts = {row["phrase"]: int(row["frequency"]) for row in rows("terms.csv")}
    assert counts == {"bottom bracket": 4, "brake pad": 3, "chain whip": 3}
    assert "are thin, replace them" in lines
    scorer = Scorer.open("notes-index")
    assert "workshop" in [entry.source for entry in scorer.score("chain whip").entries]
    assert not discover(scorer, method="terms", reference="notes-index", min_count=3, unlisted=True)


def test_a_search_engineer_writes_and_updates_rules(follow):
    follow("search-engineer.md", [0] * 4)
    old, new = (Path(name).read_text("utf-8") for name in ("synonyms.txt", "synonyms-new.txt"))
    rules = {line for line in old.splitlines() if not line.startswith("#")}
    assert {f"red {word} => red_tape, red {word}" for word in ("tape", "tapes")} <= rules
    assert rules <= set(new.splitlines())
    assert set(re.findall(r"=> (\w+),", old)) == {"red_tape"}
    assert set(re.findall(r"=> (\w+),", new)) == {"red_tape", "rule_of_thumb"}
    assert re.search(r"(?m)^#.*added.*rule_of_thumb", new)
