"""Both distributions, really installed outside the checkout. `make test-installs` runs this.

It needs a package index, and its git URLs give the last commit.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
SENTENCE = "Setup is a piece of cake.\n"
MOST_BYTES = 300e6
HOOK = """\
repos:
  - repo: local
    hooks:
      - id: compositionality
        name: compositionality
        entry: compositionality check --as-in-folder
        language: python
        additional_dependencies: ["git+ADDRESS@COMMIT#subdirectory=light"]
        require_serial: true
"""


def run(*words, status=0, **env):
    done = subprocess.run(words, env=os.environ | env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def pinned(text):
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    return text.replace("ADDRESS", ROOT.as_uri()).replace("COMMIT", commit)


def wheel_of(folder):
    run("git", "clone", "--quiet", ROOT, "clone")
    run(BIN / "uv", "build", "--wheel", "--out-dir", "dist", Path("clone", folder))
    shutil.rmtree("clone")
    return next(Path("dist").glob("*.whl"))


def install(*words):
    run(BIN / "uv", "venv", "--python", sys.executable, "env")
    run(BIN / "uv", "pip", "install", "--python", "env", *words)
    return Path("env/bin/compositionality").absolute()


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


def test_the_light_wheel_checks_a_text():
    command = install(wheel_of("light"))
    Path("a.md").write_text(SENTENCE)
    assert '"piece of cake" is an idiom' in run(command, "check", "a.md", "--no-cache", status=1)


def test_the_light_git_url_runs_under_pre_commit_and_is_small(tmp_path, monkeypatch):
    run("git", "init", "project")
    monkeypatch.chdir("project")
    Path(".pre-commit-config.yaml").write_text(pinned(HOOK))
    Path("a.md").write_text(SENTENCE)
    Path("logo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0")
    run("git", "add", ".")
    hook, home = (BIN / "pre-commit", "run", "--files"), {"PRE_COMMIT_HOME": tmp_path / "hooks"}
    assert 'a.md:1:12: error: "piece of cake"' in run(*hook, "a.md", "logo.png", status=1, **home)
    assert "Passed" in run(*hook, "logo.png", **home)

    # pip has compiled it all, and stands there itself.
    [site] = tmp_path.glob("hooks/*/py_env-*/lib/*/site-packages")
    size = sum(file.stat().st_size for file in site.rglob("*") if file.is_file())
    print(f"{size / 1e6:.0f} MB in {len(list(site.glob('*.dist-info')))} distributions")
    assert size <= MOST_BYTES


def test_the_manual_shows_that_hook():
    assert HOOK in (ROOT / "docs" / "check.md").read_text("utf-8")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_full_one_scores_a_phrase(source):
    command = install(
        "--no-deps", wheel_of(".") if source == "wheel" else pinned("git+ADDRESS@COMMIT")
    )
    # This environment's libraries come after its own, and without the link to the checkout.
    [site] = Path("env").glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run("env/bin/python", "-c", "import compositionality as c; print(c.__file__)")
    assert Path(where.strip()).is_relative_to(Path.cwd())
    index = shutil.copytree(ROOT / "tests" / "promises" / "stored" / "index", "index")
    output = run(command, "score", "red tape", "--index", index, "--output", "json")
    [result] = json.loads(output)["results"]
    assert (result["label"], result["frequency"] > 0) == ("idiomatic", True)
