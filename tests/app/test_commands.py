"""The command line, run as a user runs it."""

import csv
import io
import json
import os
import signal
import sys
from dataclasses import fields, replace

import click
import pytest

from app.cli import COMMANDS, _root
from app.cli.info import show_info
from compositionality import METRICS
from indexer.readers import ReadOptions

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": 0, "PYTHONCOERCECLOCALE": 0}
# These describe one run's input or action, or their variable means another thing elsewhere.
FLAGS_ONLY = {
    "annotate": ("format",),
    "judge": ("start", "end"),
    "check": (
        "format",
        "exclude",
        "stdin_filename",
        "write_baseline",
        "no_baseline",
        "no_cache",
        "as_in_folder",
        "index",
        "dictionaries",
        "kinds",
        "language",
        "encoding",
        "fix",
        "diff",
        "fix_suggestions",
        "show_prose",
    ),
    "dictionary": ("name", "replace"),
}


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def options_of(name):
    command = _root.get_command(None, name)
    return {option.name: option for option in command.params if isinstance(option, click.Option)}


def test_help_lists_the_commands_and_loads_no_heavy_library(run):
    shown = run("--help", env={"PYTHONPROFILEIMPORTTIME": 1})
    assert all(f"  {name} " in shown.stdout for name in COMMANDS)
    imported = {line.split("|")[-1].strip() for line in shown.stderr.splitlines()}
    assert "click" in imported
    assert imported.isdisjoint({"numpy", "numba", "fastapi", "nltk", "jnius"})


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_every_setting_a_variable(name):
    assert f"  compositionality {name} " in _root.get_command(None, name).help
    assert ("index" in options_of(name)) == (name not in ("judge", "dictionary", "download", "lsp"))
    command = _root.get_command(None, name)
    for each in (command, *getattr(command, "commands", {}).values()):
        for option in each.params:
            if isinstance(option, click.Option) and not option.hidden:
                is_setting = option.name not in ("file", "text", *FLAGS_ONLY.get(name, ()))
                variable = f"COMPOSITIONALITY_{option.name.upper()}"
                assert option.help
                assert option.envvar == (variable if is_setting else None)


def test_the_flags_of_index_have_the_librarys_names():
    assert {field.name for field in fields(ReadOptions)} <= set(options_of("index"))


def test_index_accounts_for_what_it_read_and_info_repeats_it(run, tmp_path):
    corpus, index = tmp_path / "corpus", tmp_path / "índice"
    corpus.mkdir()
    texts = ["red tape here", "red tape here", "?!", "a blue car"]
    (corpus / "a.jsonl").write_text("\n".join(json.dumps({"prose": text}) for text in texts))
    (corpus / "README.txt").write_text("About this corpus.")
    env = {"COMPOSITIONALITY_TEXT_FIELD": "prose", "COMPOSITIONALITY_WINDOW": 9, **ASCII_LOCALE}
    built = run("index", corpus, "--index", index, "--window", 2, "--output", "json", env=env)
    info = json.loads(built.stdout)
    counts = [info[name] for name in ("documents", "tokens", "empty", "duplicates", "window")]
    assert counts == [2, 6, 1, 1, 2]
    table = run("info", env={"COMPOSITIONALITY_INDEX": index}).stdout
    assert info["fingerprint"] in table
    assert "README.txt" in table.partition("Passed over")[2]
    rows = rows_of(run("info", "--index", index, "--verify", "--output", "csv").stdout)
    assert {"field": "documents", "value": "2"} in rows


def test_info_sets_collections_beside_their_known_totals(scorer, capfd):
    info = replace(scorer.info, collections={"FT": 210_000, "x": 3}, known_totals={"FT": 210_158})
    show_info(info, "table")
    rows = [line.split() for line in capfd.readouterr().out.splitlines()]
    assert ["FT", "210,000", "210,158", "-158"] in rows
    assert ["x", "3", "-", "-"] in rows


def test_score_gives_the_services_json_under_another_hash_seed_and_locale(run, server, small_index):
    phrases = ["red car", "Danube delta", "blockchain wallet", "café society", "tape", "a\x9bb c"]
    env = {"PYTHONHASHSEED": 3, "COMPOSITIONALITY_OUTPUT": "json", **ASCII_LOCALE}
    arguments = [phrase.encode() for phrase in phrases]
    shown = run("score", *arguments, "--explain", "--index", small_index, env=env).stdout
    assert json.loads(shown) == server.score(phrases=phrases, explain=True).json()
    assert "\x9b" not in shown


def test_score_reads_a_list_and_gives_the_services_csv(run, server, small_index):
    phrases = ["red tape", "=1+1 tape", *(f"tape{number}" for number in range(120))]
    listed = "\r\n".join(["id;phrase", *(f"{n};{phrase}" for n, phrase in enumerate(phrases))])
    flags = ["--metrics", "pearson,hamming", "--substitutes", "red=blue", "--list-length", 9]
    shown = run(
        "score",
        "--file",
        "-",
        "--index",
        small_index,
        "-o",
        "csv",
        *flags,
        stdin=listed.encode("utf-16"),
    ).stdout
    body = {"metrics": ["pearson", "hamming"], "substitutes": {"red": "blue"}, "list_length": 9}
    assert (
        shown
        == server.http.post("/compositionality?output=csv", json={"phrases": phrases, **body}).text
    )
    assert rows_of(shown)[1]["phrase"] == "'=1+1 tape"


def test_explain_is_readable_and_cannot_steer_the_terminal(run, scorer, small_index):
    hostile = "red\x1b[2J\u202e\ncar"
    shown = run("score", "red tape", hostile, "tape", "--explain", "--index", small_index).stdout
    result = scorer.score("red tape", explain=True)
    rows = [line.split() for line in shown.splitlines()]
    pearson = result.metrics["pearson"]
    figures = ["pearson", f"{pearson.scaled:.2f}", f"({pearson.value:.3f})"]
    assert any(row[:3] == figures and row[-1] == "high" for row in rows)
    assert "[red tape]" in shown.lower()
    assert {entry.source for entry in result.entries} == {"idioms", "wordnet"}
    assert all(meaning in shown for entry in result.entries for meaning in entry.meanings)
    for example in result.evidence.examples:
        assert [example.document, f"{example.literalness:.3f}"] in [row[:2] for row in rows]
    assert all(part.description in shown for part in result.evidence.contributions)
    assert all(perturbation.phrase in shown for perturbation in result.perturbations)
    assert scorer.score("tape").error.message in shown
    assert r"red\x1b[2J\u202e car" in shown
    assert not {"\x1b", "\u202e"} & set(shown)


def test_score_takes_dictionaries_and_says_on_stderr_that_the_encoder_lacks(run, small_index):
    choices = ("--index", small_index, "--dictionaries", "wordnet", "--output", "json")
    done = run("score", "red tape", "red car", *choices, env={"COMPOSITIONALITY_ENCODER": "off"})
    assert done.stderr.count("Warning: The sentence encoder is not available") == 1
    entries = json.loads(done.stdout)["results"][0]["entries"]
    assert [entry["source"] for entry in entries] == ["wordnet"]


def test_methods_is_the_services_list(run, server):
    assert json.loads(run("methods", "-o", "json").stdout) == server.http.get("/methods").json()
    assert all(
        metric.formula in run_table
        for run_table in [run("methods").stdout]
        for metric in METRICS.values()
    )


def test_evaluate_reports_and_writes_its_files(run, scorer, small_index, tmp_path):
    phrases = ["red tape", "red car", "blue car", "wooden table", "zorb quenk", "=1+1 tape"]
    counts = [scorer.score(phrase).frequency for phrase in phrases]
    gold, rows, plot = (tmp_path / name for name in ("gold.tsv", "rows.csv", "bins.svg"))
    gold.write_text("phrase\trating\n" + "".join(map("{}\t{}\n".format, phrases, counts)))
    common = ("evaluate", gold, "--index", small_index, "--metrics", "score,pearson")
    report = json.loads(run(*common, "-o", "json", "--per-phrase", rows, "--plot", plot).stdout)
    assert report["rows"] == 6
    assert list(report["metrics"]) == ["score", "pearson", "frequency", "pmi"]
    assert report["metrics"]["frequency"]["spearman"] == pytest.approx(1)
    assert [row["phrase"] for row in rows_of(rows.read_text())] == [*phrases[:5], "'=1+1 tape"]
    assert "<svg" in plot.read_text()
    table = run(*common, "--higher", "idiomatic").stdout
    assert ["frequency", "-1.000"] in [line.split()[:2] for line in table.splitlines()]
    assert scorer.signature() in table
    assert "gold file" in run(*common, "--per-phrase", gold, status=2).stderr


def test_doctor_passes_a_sound_index_and_names_a_missing_one(run, small_index, tmp_path):
    report = json.loads(run("doctor", "--index", small_index, "-o", "json").stdout)
    statuses = {check["name"]: check["status"] for check in report["checks"]}
    assert report["ok"]
    assert [statuses[name] for name in ("Java", "WordNet", "index")] == ["ok"] * 3
    env = {"COMPOSITIONALITY_CACHE": tmp_path / "cache", "JAVA_HOME": tmp_path}
    shown = run("doctor", "--index", tmp_path / "none", "-o", "csv", env=env, status=1).stdout
    checks = {row["name"]: row for row in rows_of(shown)}
    assert [checks[name]["status"] for name in ("Java", "WordNet", "index")] == [
        "ok",
        "pending",
        "failed",
    ]
    assert "compositionality index" in checks["index"]["detail"]
    # Trying the model of uses prepares it from an encoder that is already on the machine.
    assert [path for path in tmp_path.glob("cache/*") if "use-model-" not in path.name] == []


def test_doctor_calls_a_starter_index_pending_until_its_first_build_ends(run, tmp_path):
    (tmp_path / "starter-index/.unfinished-build").mkdir(parents=True)
    shown = run("doctor", "-o", "csv", env={"COMPOSITIONALITY_CACHE": tmp_path}).stdout
    assert {row["name"]: row["status"] for row in rows_of(shown)}["index"] == "pending"


@pytest.mark.parametrize(
    ("arguments", "status", "remedy"),
    [
        (["scor"], 2, "No such command"),
        (["score"], 2, "--file"),
        (["score", "red tape", "--metrics", "pearsn"], 2, "pearson"),
        (["score", "red tape", "--substitutes", "red"], 2, "WORD=SUBSTITUTE"),
        (["score", "red tape", "--lin-level", "nan"], 2, "0.95"),
        (["score", "--file", "no\x1bsuch.txt"], 1, r"no\x1bsuch.txt"),
        (["score", "red tape", "--index", "tests"], 1, "not an index"),
        (["index", "tests"], 2, "--index"),
        (["info"], 1, "compositionality index starter"),
        (["annotate"], 2, "--text"),
        (["serve", "--api-key", "two words"], 2, "without spaces"),
    ],
    ids=str,
)
def test_a_failure_has_its_status_and_names_the_remedy(run, tmp_path, arguments, status, remedy):
    failed = run(*arguments, status=status, env={"COMPOSITIONALITY_CACHE": tmp_path})
    assert remedy in failed.stderr
    assert failed.stdout == ""


def test_a_closed_pipe_is_silent(spawn):
    reader, writer = os.pipe()
    os.close(reader)
    with spawn("methods", stdout=writer) as process:
        os.close(writer)
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_a_failure_in_one_line(spawn):
    with open("/dev/full", "wb") as full, spawn("methods", stdout=full) as process:
        assert process.stderr.read() == b"Error: No space left on device.\n"
    assert process.returncode == 1


def test_ctrl_c_ends_a_long_list_without_a_traceback(spawn, small_index, tmp_path):
    listed = tmp_path / "phrases.txt"
    listed.write_text("".join(f"red tape{number}\n" for number in range(50_000)))
    with spawn(
        *("score", "--file", listed, "--index", small_index, "-o", "csv"),
        # A shell that runs the tests in the background has SIGINT ignored, which children inherit.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline().startswith(b"phrase,")
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].strip() == b"Interrupted."
    assert process.returncode == 130
