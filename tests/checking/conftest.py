"""A project's folder, and the command run in this process, so that the model loads once."""

import json
import os
import sys
from dataclasses import dataclass

import pytest

from app import cli
from compositionality.checking import cache


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def column(self, *names):
        return [tuple(finding[name] for name in names) for finding in self.json["findings"]]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files into an empty repository, which is the working folder."""
    project = tmp_path / "project"
    (project / ".git").mkdir(parents=True)
    monkeypatch.chdir(project)
    monkeypatch.setattr(cache, "cache_dir", lambda: tmp_path / "cache")
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    for name in ("COMPOSITIONALITY_INDEX", "COMPOSITIONALITY_OUTPUT", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)

    def write(files):
        for name, content in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return project

    return write


@pytest.fixture
def command(write, monkeypatch, capsysbinary):
    def command(*arguments):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:  # noqa: PT012
            patch.setattr(sys, "argv", ["compositionality", *map(str, arguments)])
            # After a failure the command closes its stdout, which here is the test run's.
            patch.setattr(os, "dup2", lambda null, stdout: os.close(null))
            cli.main()
        out, err = (each.decode() for each in capsysbinary.readouterr())
        assert "fault of the program" not in err
        return Ran(ended.value.code or 0, out, err)

    return command


@pytest.fixture
def check(command):
    return lambda *arguments: command("check", "--output", "json", *arguments)
