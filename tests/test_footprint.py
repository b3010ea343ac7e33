"""No command leaves anything outside our own folders, and no library reports on its user."""

import os
import re
import socket
import subprocess
import sys

import httpx
from shared_cache import ROOT, borrowed, run
from small_corpus import TEXTS

from app.cli import COMMANDS

OURS = (".cache/compositionality", ".local/share/compositionality")
SENTENCE = "They will pull the plug on all the red tape."


def test_every_command_keeps_to_our_own_folders(scorer, tmp_path):
    home, work, temporary = (tmp_path / name for name in ("home", "work", "tmp"))
    borrowed(home / OURS[0])
    work.mkdir()
    temporary.mkdir()
    (work / "corpus.txt").write_text("\n\n".join(TEXTS))
    (work / "a.md").write_text(SENTENCE)
    (work / "gold.csv").write_text("phrase,compositionality\nred tape,0\nred car,1\nblue car,0.9\n")
    commands = {
        "index": ("corpus.txt", "--workers", 2),
        "info": (),
        "score": ("red tape",),
        "concordance": ("red tape",),
        "discover": ("--top", 1),
        "annotate": ("a.md",),
        "judge": ("red tape", "--text", SENTENCE),
        "check": ("a.md", "--write-baseline"),
        "lsp": (),
        "dictionary": ("add", "gold.csv"),
        "evaluate": ("gold.csv", "--metrics", "score", "--plot", "plot.png"),
        "methods": (),
        "download": ("wordnet", "models"),
        "doctor": (),
    }
    assert {*commands, "serve"} == COMMANDS.keys()
    # Should a library call out after all, it meets a port of ours that refuses it.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        env = {"HOME": home, "TMPDIR": temporary, "COMPOSITIONALITY_INDEX": work / "index"}
        env |= {"http_proxy": proxy, "https_proxy": proxy}
        for name, words in commands.items():
            done = run(name, *words, env=env, cwd=work)
            assert done.returncode == 0, (name, done.stdout, done.stderr)
        _serve_one_request(env)

    written = {path.relative_to(home).as_posix() for path in home.rglob("*")}
    above = {".cache", ".local", ".local/share"}
    assert {path for path in written - above if not path.startswith(OURS)} == set()
    assert list(temporary.iterdir()) == []


def _serve_one_request(env):
    command = [sys.executable, "-m", "app", "serve", "--port", "0", "--workers", "2"]
    with subprocess.Popen(command, env=env, cwd=ROOT, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stderr)
            url = next(filter(None, found))[0]
            transport = httpx.HTTPTransport(retries=9)
            with httpx.Client(transport=transport, timeout=180, trust_env=False) as http:
                assert http.post(f"{url}/annotate", json={"text": SENTENCE}).is_success
        finally:
            server.terminate()
            server.communicate()


def test_a_host_that_imported_onnxruntime_first_has_its_events_turned_off(scorer, monkeypatch):
    import onnxruntime

    from compositionality import resources
    from compositionality.neural.session import Session

    calls = []
    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: calls.append("off"))
    Session(resources.encoder_dir() / "model.onnx")
    assert (calls, os.environ["ORT_DISABLE_TELEMETRY"]) == (["off"], "1")
