"""Whether the synonym rules lose a hit in Lucene's real chain, on an index's own documents.

    python -m benchmarks.synonyms [--index INDEX] [--idioms FILE] [--queries 4000] [--no-keep-words]

The rules are those of `discover --top 0 --output synonyms`. The queries are drawn from the corpus:
the forms of the rules' phrases, single words of them, runs of words that overlap one, and runs from
anywhere. Each is asked as a phrase, with AND and with OR, with and without the rules.
"""

import json
import random
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from app.starter import index_or_starter
from benchmarks.lucene_search import KINDS, Engine
from compositionality import Scorer
from compositionality.discovery import discover, synonyms_file
from compositionality.results import Example, Idiom
from compositionality.store.java import on_java_thread

_WORD = re.compile(r"\w+(?:['’]\w+)*")
_LONGEST = 5


def draw_queries(idioms: Sequence[Idiom], texts: Sequence[str], count: int) -> list[str]:
    """As many of each sort as the corpus allows."""
    chance = random.Random(0)
    examples = [idiom.example for idiom in idioms if idiom.example]

    def form() -> str:
        return chance.choice(chance.choice(idioms).forms)

    def overlapping() -> str:
        example = chance.choice(examples)
        cut = chance.randrange(example.start, example.end)
        before = _WORD.findall(example.text[: example.text.rfind(" ", 0, cut) + 1])
        words = _WORD.findall(example.text)
        first = max(len(before) - chance.randrange(_LONGEST - 1), 0)
        return " ".join(words[first : len(before) + chance.randint(1, _LONGEST - 1)])

    def anywhere() -> str:
        words = _WORD.findall(chance.choice(texts)[:20_000])
        first = chance.randrange(max(len(words), 1))
        return " ".join(words[first : first + chance.randint(2, _LONGEST)])

    sorts = (form, lambda: chance.choice(form().split()), overlapping, anywhere)
    queries: dict[str, None] = {}
    for turn in range(10 * count):
        if len(queries) < count and (query := sorts[turn % len(sorts)]()):
            queries[query] = None
    return list(queries)


@on_java_thread
def losses(
    rules: str, texts: Sequence[str], queries: Sequence[str], rules_at_query_time: bool = False
) -> dict[str, tuple[int, int, int]]:
    """For each kind of query: the hits without rules, those lost, and the queries that lose any."""
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(Path(folder), rules, texts, rules_at_query_time=rules_at_query_time)
        counts = {kind: [engine.found_and_lost(kind, text) for text in queries] for kind in KINDS}
        engine.close()
    return {
        kind: (sum(n for n, _ in rows), sum(n for _, n in rows), sum(n > 0 for _, n in rows))
        for kind, rows in counts.items()
    }


@click.command(help=__doc__)
@click.option("--index", type=Path, help="By default, the starter index.")
@click.option("--idioms", "saved", type=Path, help="The JSON of `discover`, to spare the search.")
@click.option("--queries", "count", default=4000)
@click.option("--keep-words/--no-keep-words", default=True)
def main(index: Path | None, saved: Path | None, count: int, keep_words: bool) -> None:
    scorer = Scorer.open(index_or_starter(index))
    if saved:
        rows = json.loads(saved.read_bytes())["results"]
        idioms = [Idiom(**r | {"example": r["example"] and Example(**r["example"])}) for r in rows]
    else:
        idioms = discover(scorer, top=0, literal=False, progress=True)
    rules = synonyms_file(idioms, keep_words=keep_words)
    texts = [scorer.index.lucene.document(number)[1] for number in range(scorer.info.documents)]
    queries = draw_queries(idioms, texts, count)
    print(f"{len(texts):,} documents, {scorer.info.tokens:,} words, {len(queries):,} queries")
    print(f"{len(idioms):,} phrases, {len(rules.encode()):,} bytes of rules")
    for kind, (found, lost, losing) in losses(rules, texts, queries, not keep_words).items():
        print(f"{kind:6}  {found:12,} hits  {lost:10,} lost, by {losing:,} queries")


if __name__ == "__main__":
    main()
