"""Records a release's index and answers. Run it with that release's checkout first on the path:

git worktree add ../release 6073131
PYTHONPATH=../release:tests python tests/promises/record.py
"""

import json
import shutil
import tempfile
from pathlib import Path

from promises import answers

from compositionality import Scorer
from indexer import build_index

HERE = Path(__file__).parent
INDEX = HERE / "index"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus.jsonl")
        records = ({"id": f"d{n}", "contents": text} for n, text in enumerate(answers.TEXTS))
        corpus.write_text("\n".join(map(json.dumps, records)))
        shutil.rmtree(INDEX, ignore_errors=True)
        build_index(corpus, INDEX)
    found = answers.answers(Scorer.open(INDEX))
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in found.items())
    (HERE / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
