"""Writes `stored/`: what a user may have stored with release 6b0e938. It needs that release:

git worktree add ../release 6b0e938
python tests/promises/record_stored.py ../release
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

STORED = Path(__file__).with_name("stored")
FIRST = {
    "a": "The council cut the red tape. Red tape had delayed the café.",
    "b": "A red car stood by the wooden table.",
    "c": "He kicked the bucket, and the red tapes stayed.",
}
APPENDED = {"d": "As a rule of thumb, a blue car is no red car."}
GLOSSARY = (
    "phrase,meaning,plain,kind,variants,labels\n"
    "park the llama,put off a decision,postpone,idiom,stable the llama,informal\n"
    "blue jam,a delay in the release queue,delay,compound,,\n"
)
PROJECT = {
    "compositionality.toml": (
        'exclude = ["drafts/*"]\nkinds = ["idiom", "proverb"]\naccept = ["piece of cake"]\n'
        'reject = ["sanity check"]\nglossary = ["jargon.csv"]\nformats = { "*.adoc" = "text" }\n'
        'dictionaries = ["idioms"]\nbaseline = "known.json"\nencoding = "utf-8"\n'
        "max_file_bytes = 100000\n"
    ),
    "jargon.csv": "phrase,meaning\npaint the kettle,waste time\n",
    "guide.md": (
        "The setup is a piece of cake.\n\nRun a sanity check.\n\nDo not paint the kettle.\n"
    ),
    "notes.adoc": "This is another sanity check.\n",
    "drafts/idea.md": "A sanity check is due.\n",
}


def records(texts):
    return "".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items())


if __name__ == "__main__":
    environment = os.environ | {
        "PYTHONPATH": os.path.abspath(sys.argv[1]),
        "COMPOSITIONALITY_DICTIONARY_FOLDER": str(STORED.resolve() / "dictionaries"),
    }

    def run(folder, *words, given=None):
        command = [sys.executable, "-m", "app", *map(str, words)]
        subprocess.run(command, cwd=folder, env=environment, input=given, text=True, check=True)

    shutil.rmtree(STORED, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        files = {"first.jsonl": records(FIRST), "appended.jsonl": records(APPENDED)}
        for name, text in (files | {f"project/{n}": t for n, t in PROJECT.items()}).items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_text(text, "utf-8")
        index = STORED.resolve() / "index"
        run(scratch, "index", "first.jsonl", "--index", index, "--window", 3)
        run(scratch, "index", "appended.jsonl", "--index", index, "--append")
        # From standard input, since a file's path would be stored.
        run(scratch, "dictionary", "add", "-", "--name", "team", given=GLOSSARY)
        (STORED / "dictionaries" / ".team.lock").unlink()
        run(Path(scratch, "project"), "check", "--write-baseline", "--no-cache")
        shutil.copytree(Path(scratch, "project"), STORED / "project")
