"""`check` in a real repository: ignore rules, nested settings, links, baselines and the cache."""

import json
import os
import random
import shutil
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

from compositionality.checking import Checker, baseline, cache

CAKE = "The upgrade is a piece of cake."
POTATO = "My brother is a couch potato."
TREE = [
    f"{folder}{name}"
    for folder in ("", "docs/", "docs/deep/", "docs/docs/", "src/", "src/docs/", "a.md.d/")
    for name in ("a.md", "keep.md", "b.txt", "[1] x.md", "#c.md")
]
LINES = [
    *("*", "*/", "**", "*.md", "/*.md", "docs", "docs/", "/docs", "docs/*", "docs/**", "docs/**/"),
    *("docs/keep.md", "**/docs/a.md", "docs/**/a.md", "keep.md ", "[a-b].*", "[!a].*", "?.md"),
    *(r"\[1\]\ x.md", r"\#c.md", "#c.md", "[[:alpha:]].txt", "*/*/", "d**s", "src/*/keep.md"),
]


def git(*words):
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.run(["git", *words], env=env, check=True, capture_output=True).stdout


def test_the_files_that_git_keeps_are_checked(write):
    write(dict.fromkeys(TREE, "Words."))
    git("init")
    chance = random.Random(0)
    lists = [["*", "!*/", "!*.md"], ["docs/**", "!docs/keep.md"], ["docs/", "!docs/keep.md"]]
    lists += [[chance.choice(["", "!"]) + e for e in chance.sample(LINES, 4)] for _ in range(80)]
    for lines in lists:
        write({".gitignore": "\n".join(lines)})
        listed = git("ls-files", "-z", "--others", "--exclude-standard").decode().split("\0")
        kept = set(listed).intersection(TREE)
        assert set(Checker().prose(["."])[0]) == kept, lines
        write({".gitignore": "", "compositionality.toml": f"exclude = {json.dumps(lines)}"})
        assert set(Checker().prose(["."])[0]) == set(Checker().prose(TREE)[0]) == kept, lines
        write({"compositionality.toml": ""})


MONOREPO = {
    "packages/a/compositionality.toml": 'accept = ["piece of cake"]',
    "packages/a/a.md": f"{CAKE}\n{POTATO}",
    "packages/b/b.md": CAKE,
    "packages/b/pyproject.toml": "{% if template %}",
}


@pytest.mark.parametrize(
    ("folder", "paths"),
    [
        (".", ["."]),
        (".", ["packages/a/a.md", "packages/b/b.md"]),
        ("packages/a", ["a.md", "../b/b.md"]),
        ("packages/b", [".."]),
    ],
)
def test_each_file_takes_its_nearest_settings(write, command, monkeypatch, folder, paths):
    monkeypatch.chdir(write(MONOREPO) / folder)
    expected = [("packages/a/a.md", 2), ("packages/b/b.md", 1)]
    results = command("check", *paths, "-o", "sarif").json["runs"][0]["results"]
    places = (result["locations"][0]["physicalLocation"] for result in results)
    assert [(p["artifactLocation"]["uri"], p["region"]["startLine"]) for p in places] == expected
    shown = command("check", *paths, "-o", "github").out.splitlines()[:2]
    assert [line.split(",endLine")[0] for line in shown] == [
        f"::error file={path},line={line}" for path, line in expected
    ]


def test_an_excluded_folder_is_left_out_with_its_own_settings(write, check, monkeypatch):
    project = write(MONOREPO | {"compositionality.toml": 'exclude = ["packages/a"]'})
    for paths in (["."], ["packages/a/a.md", "packages/b/b.md"]):
        assert check(*paths).column("path") == [("packages/b/b.md",)]
    monkeypatch.chdir(project / "packages/a")
    assert check(".").column("path") == [("a.md",)]


def test_a_package_shares_the_baseline_above_it_unless_it_has_its_own(write, check):
    project = write(MONOREPO | {"compositionality.toml": ""})
    check("--config", "compositionality.toml", "--write-baseline")
    assert check(".").status == check("packages/a/a.md").status == 0
    (project / "compositionality-baseline.json").unlink()
    check(".", "--write-baseline")
    assert len(list(project.rglob("compositionality-baseline.json"))) == 2
    assert check(".").json["summary"]["in_baseline"] == 2


ORDINARY = {
    "helm.yaml": "{{- if .Values.on }}\nkind: ConfigMap\ndata:\n  a: Some words.\n{{- end }}\n",
    "search.json": '---\nlayout: null\n---\n[{% for p in site.pages %}{"t": 1}{% endfor %}]\n',
    "lines.json": '{"a": "Some words."}\n{"a": "More words."}\n',
    "part.xml": "<section><para>Setup of &product; is short&mdash;really.</para></section>",
    "tab.yaml": "a: Some words.\n\t\nb: Done.\n",
    "main.ts": "export const a: number = 1;\n",
}


@pytest.mark.parametrize("flags", [["."], ["--as-in-folder", "a.md", "gone.md", *ORDINARY]])
def test_no_ordinary_file_fails_the_run(write, check, flags):
    (write(ORDINARY | {"a.md": "Some words."}) / "gone.md").symlink_to("nowhere.md")
    ran = check(*flags)
    assert (ran.status, ran.err) == (0, "")
    assert ran.json["summary"]["files"] + len(ran.json["skipped"]) == len(ORDINARY) + 2
    named = check(*ORDINARY)
    assert named.status == 2
    assert "Mend the file" not in named.err


def test_a_link_out_of_the_project_is_followed_only_if_named(write, check, tmp_path):
    project = write({"real/a.md": POTATO})
    (tmp_path / "private.md").write_text(POTATO)
    (project / "docs").mkdir()
    (project / "docs/in.md").symlink_to("../real/a.md")
    (project / "docs/out.md").symlink_to(tmp_path / "private.md")
    for flags in (["docs"], ["--as-in-folder", "docs/in.md", "docs/out.md"]):
        assert check(*flags).column("path") == [("docs/in.md",)]
    assert check("docs/out.md").status == 1


def test_the_hook_skips_what_a_folder_would(write, check):
    names = ["package-lock.json", "node_modules/a/b.md", "c.py", "README"]
    write(dict.fromkeys(names, json.dumps({"a": POTATO})) | {"README": POTATO})
    assert check("--as-in-folder", *names).column("path") == [("README",)]
    assert check("--as-in-folder", "c.py").status == 0


def test_no_finding_returns_when_a_file_is_renamed(write, check):
    project = write({"a.md": f"{CAKE}\n{POTATO}"})
    check("--write-baseline")
    write({"copy.md": CAKE})
    assert check(".").column("path") == [("copy.md",)]
    (project / "copy.md").unlink()
    (project / "a.md").unlink()
    write({"docs/b.md": f"{CAKE}\nSadly, my brother is a couch potato."})
    assert check(".").status == check("docs/b.md").status == 0


def test_a_new_use_is_not_hidden_by_one_that_was_mended(write, check):
    write({"a.md": CAKE})
    check("--write-baseline")
    write({"a.md": "Relax. The upgrade is a piece\nof cake, even on old laptops."})
    assert check(".").status == 0
    write({"a.md": "The upgrade is easy.\n\nThe exam was a piece of cake."})
    assert check(".").column("line") == [(3,)]


def test_a_recorded_line_stands_though_the_dictionary_lists_its_phrase_anew(write, check):
    file = write({"a.md": CAKE}) / "compositionality-baseline.json"
    check("--write-baseline")
    file.write_text(file.read_text().replace("piece of cake", "a piece of cake"))
    assert check(".").status == 0


def test_a_large_file_of_data_is_skipped_in_a_folder(write, check):
    write({"a.md": "Words.", "b.csv": "1,2\n" * 100})
    assert [check(path, "--max-file-bytes", 99).status for path in (".", "b.csv")] == [0, 2]


def test_six_writers_at_once_are_all_recorded(write, check, monkeypatch):
    names = [f"{number}.md" for number in range(6)]
    project = write(dict.fromkeys(names, POTATO))
    findings = Checker().check(names).findings
    file, together, document = (
        project / "compositionality-baseline.json",
        threading.Barrier(6),
        baseline._document,
    )
    # Without a lock, each would read the baseline before any had written it.
    monkeypatch.setattr(baseline, "_document", lambda *given: time.sleep(0.05) or document(*given))

    def record(finding):
        together.wait()
        baseline.write_baseline(file, [finding.path], [finding])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(record, findings))
    assert sorted(json.loads(file.read_text())["files"]) == names
    assert sorted(os.listdir(project)) == [".git", *names, file.name]
    assert check(".").status == 0


def test_results_are_keyed_by_the_codes_content_and_not_its_times(tmp_path):
    copies = [tmp_path / name for name in "abc"]
    for number, copy in enumerate(copies):
        shutil.copytree(Path(cache.__file__).parent, copy)
        os.utime(copy / "cache.py", (number, number))
    with (copies[2] / "cache.py").open("a") as file:
        file.write("\n")
    first, second, edited = map(cache._code_digest, copies)
    assert first == second != edited


def test_the_recipe_for_github_saves_its_cache_after_findings_and_on_the_main_branch():
    page = (Path(__file__).parents[2] / "docs/check.md").read_text("utf-8")
    recipe = yaml.safe_load(page.partition("## In CI")[2].split("```")[1].removeprefix("yaml"))
    steps = {s.get("uses", "").partition("@")[0]: s for s in recipe["jobs"]["idioms"]["steps"]}
    restore, save = steps["actions/cache/restore"], steps["actions/cache/save"]
    assert save["if"] == "always()"
    assert save["with"] == {name: restore["with"][name] for name in ("path", "key")}
    assert restore["with"]["key"].startswith(restore["with"]["restore-keys"])
    # To YAML 1.1, "on" is true.
    assert {"push", "pull_request"} <= recipe[True].keys()
