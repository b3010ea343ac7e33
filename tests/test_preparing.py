"""`compositionality download` leaves nothing for a later command to make."""

import json
import os
import subprocess
import sys
from pathlib import Path

from compositionality import resources

TEXT = "Nobody expected him to kick the bucket."


def test_a_filled_cache_is_never_written_to(small_index, tmp_path):
    # Only the downloads are shared with the usual cache. All that is derived is made anew.
    cache = tmp_path / "cache"
    cache.mkdir()
    for fetch in (resources.wordnet_dir, resources.starter_dir, resources.parser_dir):
        fetch()
    resources.encoder_dir()
    for entry in resources.cache_dir().iterdir():
        if entry.name in ("wordnet", "corpora") or entry.name.startswith(("all-", "en_core")):
            (cache / entry.name).symlink_to(entry)
    environment = os.environ | {
        "COMPOSITIONALITY_CACHE": str(cache),
        "COMPOSITIONALITY_USE_ENCODER": str(resources.use_encoder_dir()),
        "HF_HUB_OFFLINE": "1",
    }

    def run(*words):
        command = [sys.executable, "-m", *words]
        ran = subprocess.run(
            command, env=environment, cwd=Path(__file__).parents[1], capture_output=True, text=True
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    def state():
        return {path: path.stat().st_mtime_ns for path in (cache, *cache.rglob("*"))}

    run("app", "download")
    filled = state()
    scored = run("app", "score", "red tape", "--index", small_index, "--output", "json")
    judged = run("app", "judge", "kick the bucket", "--text", TEXT, "--output", "json")
    assert "uses:none" not in json.loads(scored)["signature"]
    assert json.loads(judged)["results"][0]["label"] == "idiomatic"
    assert state() == filled
