"""The time from an edit in a Markdown file of 5,000 words to its diagnostics.

    python -m benchmarks.editor

The real server is driven over its pipes. Each edit changes a paragraph that holds an idiom, so that
it costs a run of the model. The median must be under 100 ms, and the goal is 30.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).parents[1]
WORDS, EDITS, WARM_UP = 5000, 100, 5
FLOOR_MS, GOAL_MS = 100, 30
IDIOM = "The upgrade of node {} is a piece of cake."
PLAIN = (
    "Open the settings of the *project* and choose a name for the new folder.",
    "Each request is written to `access.log`, with the time that it took.",
    "If the service does not start, read [the guide](guide.md) and try again.",
    "A worker reads one file at a time, and reports the lines that it could not parse.",
    "The default is right for most teams, but a large site may need a **longer** limit.",
)


def paragraphs(chance: random.Random) -> list[str]:
    """One in five has an idiom."""
    made: list[str] = []
    while sum(len(each.split()) for each in made) < WORDS:
        first = IDIOM if len(made) % 5 == 0 else "This is step {}."
        made.append("\n".join([first.format(len(made)), *chance.sample(PLAIN, 3)]))
    return made


def send(pipe: IO[bytes], method: str, params: object, **more: object) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    pipe.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    length = int(pipe.readline().split()[1])
    while pipe.readline().strip():
        pass
    return json.loads(pipe.read(length))


def milliseconds(requests: IO[bytes], answers: IO[bytes], uri: str) -> list[float]:
    """Those of opening the file, and then of each edit."""
    chance, taken = random.Random(0), []
    text = paragraphs(chance)
    send(requests, "initialize", {"capabilities": {}, "processId": None}, id=0)
    receive(answers)
    send(requests, "initialized", {})
    for version in range(1 + WARM_UP + EDITS):
        at = chance.randrange(0, len(text), 5)
        rest = text[at].partition("\n")[2]
        text[at] = f"{IDIOM.format(1000 + version)}\n{rest}"
        document, source = {"uri": uri, "version": version}, {"text": "\n\n".join(text)}
        start = time.perf_counter()
        if version:
            change = {"textDocument": document, "contentChanges": [source]}
            send(requests, "textDocument/didChange", change)
        else:
            opened = document | source | {"languageId": "markdown"}
            send(requests, "textDocument/didOpen", {"textDocument": opened})
        shown = receive(answers)["params"]
        taken.append(1000 * (time.perf_counter() - start))
        idioms = sum("piece of cake" in each["message"] for each in shown["diagnostics"])
        if (shown["version"], idioms) != (version, len(text[::5])):
            sys.exit(f"Edit {version} was answered with {idioms} of {len(text[::5])} idioms.")
    return taken


def main() -> None:
    command, pipe = [sys.executable, "-m", "app", "lsp"], subprocess.PIPE
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe) as server,
    ):
        assert server.stdin
        assert server.stdout
        Path(folder, ".git").mkdir()
        opening, *taken = milliseconds(server.stdin, server.stdout, Path(folder, "a.md").as_uri())
    edits = taken[WARM_UP:]
    median = statistics.median(edits)
    print(f"opening the file  {opening:6.0f} ms")
    print(f"median edit       {median:6.1f} ms (floor {FLOOR_MS}, goal {GOAL_MS})")
    print(f"95th percentile   {statistics.quantiles(edits, n=20)[-1]:6.1f} ms")
    sys.exit(median > FLOOR_MS)


if __name__ == "__main__":
    main()
