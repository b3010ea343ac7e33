"""Each job's options are declared once."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from compositionality import options
from compositionality.errors import SettingError

JOBS = {
    "Settings": ("score", "/compositionality"),
    "AnnotateOptions": ("annotate", "/annotate"),
    "Filters": ("discover", "/idioms"),
    "ConcordanceOptions": ("concordance", "/concordance"),
}
ADDED = '    zest: int = option(2, "The zest of {job}.", least=1, most=7)\n'
# In a process of its own, as the front ends are made when they are imported.
PROBE = """
import json, os, sys
import compositionality
from compositionality import options

source, index = sys.stdin.read(), sys.argv[1]
exec(source, vars(options))
compositionality.Settings = options.Settings

import spacy
from click.testing import CliRunner
from fastapi.testclient import TestClient
from app.cli import _root
from app.config import Config
from app.service.application import create_app
from compositionality import Annotator, Scorer, discovery

check, seen, found = options.Job.__post_init__, [], {}

def noting(self):
    check(self)
    if getattr(self, "zest", 2) != 2:
        seen.append([type(self).__name__, self.zest])
        raise options.SettingError("That is far enough.")

options.Job.__post_init__ = noting

def reached(action):
    seen.clear()
    try:
        action()
    except options.SettingError:
        pass
    return seen[0] if seen else None

scorer, run = Scorer.open(index), CliRunner().invoke
app = create_app(Config(index=options.Path(index)))
with TestClient(app, base_url="http://localhost") as http:
    paths = http.get("/openapi.json").json()["paths"]
    for command, words, route, request, call in (
        ("score", ["red tape"], "/compositionality",
         lambda n: http.post(route, json={"phrase": "red tape", "zest": n}),
         lambda: scorer.score("red tape", zest=6)),
        ("annotate", ["--text", "red tape"], "/annotate",
         lambda n: http.post(route, json={"text": "red tape", "zest": n}),
         lambda: Annotator.open().annotate("red tape", zest=6)),
        ("discover", [], "/idioms",
         lambda n: http.get(route, params={"zest": n}),
         lambda: discovery.discover(scorer, zest=6)),
        ("concordance", ["tape"], "/concordance",
         lambda n: http.get(route, params={"phrase": "tape", "zest": n}),
         lambda: scorer.concordance("tape", zest=6)),
    ):
        line = [command, *words, "--index", index]
        found[command] = {
            "flag": reached(lambda: run(_root, [*line, "--zest", "3"])),
            "variable": reached(lambda: run(_root, line, env={"COMPOSITIONALITY_ZEST": "4"})),
            "field": reached(lambda: request(5)),
            "keyword": reached(call),
            "help": " ".join(run(_root, [command, "--help"]).output.split()),
            "schema": json.dumps(paths[route]),
            "wrong flag": run(_root, [*line, "--zest", "8"]).exit_code,
            "wrong field": request(8).json()["error"]["message"],
        }
    found["file"] = reached(lambda: http.post("/annotate/file?zest=3", content=b"red tape"))
found["spacy"] = reached(lambda: spacy.blank("en").add_pipe("compositionality", config={"zest": 3}))
print(json.dumps(found))
"""


def test_one_added_line_gives_a_flag_a_variable_a_field_a_keyword_and_help(small_index):
    source = Path(options.__file__).read_text("utf-8")
    for job in JOBS:
        before, rest = source.split(f"class {job}(Job):\n")
        docstring, rest = rest.split("\n\n", 1)
        source = f"{before}class {job}(Job):\n{docstring}\n\n{ADDED.format(job=job)}{rest}"
    done = subprocess.run(
        [sys.executable, "-c", PROBE, small_index],
        input=source,
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[1],
        check=False,
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    for job, (command, _) in JOBS.items():
        each = found[command]
        ways = [each[way] for way in ("flag", "variable", "field", "keyword")]
        assert ways == [[job, 3], [job, 4], [job, 5], [job, 6]]
        assert f"--zest N The zest of {job}. [default: 2; 1<=x<=7]" in each["help"]
        assert f"The zest of {job}." in each["schema"]
        assert (each["wrong flag"], each["wrong field"]) == (2, "zest must be at most 7.")
    assert found["file"] == found["spacy"] == ["AnnotateOptions", 3]


@pytest.mark.parametrize(
    ("job", "name", "value", "remedy"),
    [
        ("Settings", "preset", "odd", "use phrase, paper or first_sense"),
        ("Settings", "list_length", 1, "a whole number from 2 to 100000"),
        ("Settings", "list_length", None, "a whole number"),
        ("Settings", "lin_level", 1, "a number between 0 and 1"),
        ("Settings", "lin_level", "0.9", "a number between 0 and 1"),
        ("AnnotateOptions", "threshold", float("nan"), "a number from 0 to 1"),
        ("AnnotateOptions", "literal", "no", "True or False"),
        ("Filters", "min_count", 2.5, "a whole number, 1 or more"),
        ("Filters", "reference", 5, "a path"),
        ("ConcordanceOptions", "form", 5, "a string"),
    ],
)
def test_a_wrong_keyword_is_refused_with_its_remedy(job, name, value, remedy):
    with pytest.raises(SettingError, match=f"^{name} is .*{remedy}"):
        getattr(options, job)(**{name: value})
