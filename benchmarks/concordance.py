"""The CPU time of a concordance's pages: `python -m benchmarks.concordance INDEX...`."""

import time
from typing import Any

import click

from compositionality import Scorer
from compositionality.store.index import open_index
from compositionality.text.language import open_language

WARM_UP = ("in a", "one of the", "was", "take place")
PHRASES = ("red tape", "the", "of the")
PAGES: dict[str, dict[str, Any]] = {
    "first": {},
    "later": {"offset": 5000},
    "first by left": {"sort": "left"},
    "later by left": {"sort": "left", "offset": 5000},
    "first by right": {"sort": "right"},
    "sample": {"sample": 50},
}


@click.command()
@click.argument("indexes", nargs=-1, required=True)
def main(indexes: tuple[str, ...]) -> None:
    """Milliseconds for each page, asked for in this order in one process."""
    print("words", "phrase", "uses", *PAGES, sep="\t")
    for path in indexes:
        scorer = Scorer(open_index(path), open_language(), None, use_model=None)
        for phrase in WARM_UP:
            scorer.concordance(phrase, sort="left")
        for phrase in PHRASES:
            times = []
            for options in PAGES.values():
                before = time.process_time()
                page = scorer.concordance(phrase, **options)
                times.append(round(1000 * (time.process_time() - before)))
            print(len(scorer.index.corpus), phrase, page.frequency, *times, sep="\t")


if __name__ == "__main__":
    main()
