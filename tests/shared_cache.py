"""A cache of a test's own, which borrows the large downloads of the usual one."""

import os
import subprocess
import sys
from pathlib import Path

from compositionality import resources

ROOT = Path(__file__).parents[1]
_OWN = ("idioms", "keys", "check-results", "matplotlib", "starter-index", "dictionaries")


def borrowed(folder, without=()):
    """Links to what the usual cache has, but for the names that start with one of `without`."""
    folder.mkdir(parents=True)
    for entry in resources.cache_dir().iterdir():
        if not entry.name.lstrip(".").startswith((*_OWN, *without)) and entry.suffix != ".lock":
            (folder / entry.name).symlink_to(entry)
    return folder


def run(*words, env, cwd=ROOT):
    command = [sys.executable, "-m", "app", *map(str, words)]
    env = {"PATH": os.environ["PATH"], "PYTHONPATH": ROOT} | env
    return subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True)
