"""`evaluate` on labelled uses, and with `--against`."""

import csv
import gzip
import json

import pytest
from click.testing import CliRunner

from app.cli.evaluate import evaluate
from compositionality.errors import SettingError

USES = """phrase,text,label,split
piece of cake,Setting up the printer was a piece of cake.,idiomatic,dev
red tape,The ministry promised to cut the red tape.,literal,dev
red tape,Nothing of the kind stands here.,idiomatic,dev
hot dog,He ate a hot dog.,idiomatic,train
"""
RATINGS = "phrase,score\nred tape,0\nkick the bucket,1\nred truck,3\nblue car,4\nred car,5\n"


def invoke(*arguments):
    return CliRunner().invoke(evaluate, list(map(str, arguments)), catch_exceptions=False)


def test_uses_need_no_index(tmp_path):
    gold, rows = tmp_path / "uses.csv.gz", tmp_path / "rows.csv"
    gold.write_bytes(gzip.compress(USES.encode()))
    common = (gold, "--split", "dev", "--against", "dictionaries=none")
    report = json.loads(invoke(*common, "-o", "json", "--per-phrase", rows).stdout)
    assert report["metrics"]["accuracy"]["value"] == pytest.approx(1 / 3)
    assert "dictionaries:none" in report["comparison"]["against_signature"]
    written = list(csv.DictReader(rows.read_text("utf-8-sig").splitlines()))
    assert [row["label"] for row in written] == ["idiomatic", "idiomatic", ""]
    assert written[2]["against_error"] == written[2]["error"] != ""
    shown = invoke(gold).stdout
    assert "cut the [red tape]." in shown
    assert "4: 3 idiomatic and 1 literal" in shown
    assert "1, which count as wrong" in shown
    assert "accuracy,0.333" in invoke(*common, "-o", "csv").stdout
    for idle in (("--plot", tmp_path / "a.png"), ("--against", "preset=paper")):
        with pytest.raises(SettingError, match="is for a file of ratings"):
            invoke(gold, *idle)


def test_a_comparison_holds_the_figures_of_two_single_runs(small_index, tmp_path):
    gold = tmp_path / "gold.csv"
    gold.write_text(RATINGS)
    common = (gold, "--index", small_index, "--metrics", "cosrank", "--preset")
    both = (*common, "phrase", "--against", "preset=paper", "--against", "list-length=12")
    first = json.loads(invoke(*both, "-o", "json").stdout)
    second = json.loads(invoke(*common, "paper", "--list-length", 12, "-o", "json").stdout)
    ours, theirs = (report["metrics"]["cosrank"]["spearman"] for report in (first, second))
    found = first["comparison"]["metrics"]
    assert found["cosrank"]["difference"] == pytest.approx(ours - theirs)
    assert found["frequency"]["interval"] == [0, 0]
    assert first["comparison"]["against_signature"] == second["signature"] != first["signature"]
    assert "paired bootstrap" in invoke(*both).stdout


@pytest.mark.parametrize("pair", ["paper", "preset=", "colour=red", "preset=x", "list-length=1"])
def test_a_bad_change_is_refused_before_any_work(pair):
    result = invoke("absent.csv", "--against", pair)
    assert result.exit_code == 2
    assert "--against" in result.stderr
    assert pair in result.stderr
