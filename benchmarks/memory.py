"""Does a worker's memory level off, under requests that never repeat?

    python -m benchmarks.memory --index DIR

It starts `compositionality serve` on loopback, and asks for scores, marks, judgements and
concordances of words from random places in the corpus. So it fills every cache.
"""

import http.client
import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import click
import numpy as np

from app.config import Config
from benchmarks.load import HOST, MAX_GROWTH, PATIENCE, private_megabytes, serving
from compositionality.store.corpus import Corpus
from compositionality.store.index import open_index

MEGABYTES = 800
"""What the manual allows for a worker."""
CACHES_MEGABYTES = 250
"""The share of that which the library's caches may take."""
PARTS = 8


@click.command(help=__doc__)
@click.option("--index", type=click.Path(path_type=Path), required=True)
@click.option("--clients", default=16, show_default=True)
@click.option("--seconds", default=960, show_default=True)
def main(index: Path, clients: int, seconds: int) -> None:
    corpus = open_index(index).corpus
    flags: list[object] = ["--index", index.resolve()]
    flags += ["--answer-cache-bytes", Config.answer_cache_bytes]
    with serving(flags) as (process, port), ThreadPoolExecutor(clients) as pool:
        end = time.monotonic() + seconds
        memory = [private_megabytes(process)]
        running = [pool.submit(client, n, port, end, corpus) for n in range(clients)]
        while time.monotonic() < end or len(memory) < PARTS:
            time.sleep(1)
            memory.append(private_megabytes(process))
        answers = sum(future.result() for future in running)
    parts = [float(np.median(part)) for part in np.array_split(memory, PARTS)]
    growth = parts[-1] / parts[-3] - 1
    print(f"{answers:,} answers to {clients} clients in {seconds} s, from {memory[0]:,.0f} MB")
    print("By eighth of the run: " + ", ".join(f"{part:,.0f}" for part in parts) + " MB")
    print(f"Peak {max(memory):,.0f} MB of {MEGABYTES}; over the last quarter {growth:+.1%}")
    sys.exit(0 if max(memory) <= MEGABYTES and growth <= MAX_GROWTH else 1)


def client(seed: int, port: int, end: float, corpus: Corpus) -> int:
    """Asks without a pause until `end`, and counts the good answers."""
    chance, answers = random.Random(seed), 0

    def words(count: int) -> str:
        start = chance.randrange(len(corpus) - count)
        return corpus.spell(start, start + count)

    with closing(http.client.HTTPConnection(HOST, port, timeout=PATIENCE)) as connection:
        while time.monotonic() < end:
            sentence = words(20)
            use = {"phrase": " ".join(sentence.split()[5:7]), "text": sentence}
            path, body = chance.choice(
                [
                    ("/compositionality", {"phrase": words(2)}),
                    ("/compositionality", {"phrase": words(3), "explain": True}),
                    ("/annotate", {"text": sentence}),
                    ("/annotate", {"text": words(150), "deny": [words(2) for _ in range(5)]}),
                    ("/judge", {"uses": [use]}),
                    (f"/concordance?{urlencode({'phrase': words(2)})}", None),
                ]
            )
            connection.request(*(("POST", path, json.dumps(body)) if body else ("GET", path)))
            response = connection.getresponse()
            said = response.read()
            if response.status not in (200, 422):
                raise click.ClickException(f"{path} answered {response.status}: {said[:300]!r}")
            answers += response.status == 200
    return answers


if __name__ == "__main__":
    main()
