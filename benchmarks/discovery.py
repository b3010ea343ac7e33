"""How much of `discover`'s list stands in an idiom list, beside NLTK's PMI and gensim's Phrases.

    python -m benchmarks.discovery --index INDEX --idioms LIST [--baselines FILE]

One rule holds for every row: a phrase counts if its tokens equal those of a line of the list.
Nothing is lemmatised, and no word is added or dropped. WordNet is the only dictionary in use, since
one of idioms would hand the search its answers.
"""

import json
import os
import tempfile
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np

from compositionality import Scorer
from compositionality.discovery import Filters, discover
from compositionality.store.corpus import Corpus
from compositionality.text import tokens as text

TOP = 500


def spelling(phrase: str) -> str:
    return " ".join(text.words(phrase))


def shares(phrases: Sequence[str], idioms: set[str]) -> tuple[float, float]:
    """The share of the top places that the list has, and that share as its held-out half gives it.

    The search was designed with totals from the lines of even CRC-32 in view. The second figure
    is twice the share of the other lines. A list that stops short of the top misses the rest.
    """
    hits = [phrase for phrase in {spelling(p) for p in phrases[:TOP]} if phrase in idioms]
    return len(hits) / TOP, 2 * sum(zlib.crc32(hit.encode()) % 2 for hit in hits) / TOP


def clauses(corpus: Corpus) -> Iterator[list[str]]:
    """The baselines get the index's own tokens, cut at the same punctuation."""
    terms = np.array([corpus.vocabulary[term] for term in range(len(corpus.vocabulary))], object)
    for chunk in corpus.chunks():
        tokens, flags = chunk.read()
        words, cuts = terms[tokens].tolist(), np.flatnonzero(flags & text.BREAK).tolist()
        yield from (words[a:b] for a, b in zip(cuts, [*cuts[1:], len(words)], strict=True))


def nltk_pmi(corpus: Corpus) -> list[str]:
    """NLTK ranks the pairs. numpy counts them, which NLTK would take gigabytes to do."""
    from nltk import FreqDist
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

    joined = corpus.flags[1:] & text.BREAK == 0
    keys = (corpus.tokens[:-1].astype(np.int64) << 32 | corpus.tokens[1:])[joined]
    keys, counts = np.unique(keys, return_counts=True)
    common = counts >= Filters.min_count
    pairs = (divmod(key, 2**32) for key in keys[common].tolist())
    finder = BigramCollocationFinder(
        FreqDist(dict(enumerate(np.diff(corpus.offsets).tolist()))),
        FreqDist(dict(zip(pairs, counts[common].tolist(), strict=True))),
    )
    best = finder.nbest(BigramAssocMeasures.pmi, TOP)
    return [" ".join(corpus.vocabulary[term] for term in pair) for pair in best]


def gensim_phrases(corpus: Corpus, least: int = Filters.min_count) -> list[str]:
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

    model = Phrases(clauses(corpus), least, connector_words=ENGLISH_CONNECTOR_WORDS)
    return [spelling(phrase) for phrase, _ in Counter(model.export_phrases()).most_common(TOP)]


def baselines(scorer: Scorer, file: Path | None) -> dict[str, list[str]]:
    kept = json.loads(file.read_bytes()) if file and file.exists() else {}
    if scorer.info.fingerprint not in kept:
        corpus = scorer.index.corpus
        lists = {"NLTK, PMI": nltk_pmi(corpus)}
        lists["gensim, Phrases"] = gensim_phrases(corpus)
        kept[scorer.info.fingerprint] = lists
        if file:
            file.write_text(json.dumps(kept))
    return dict(kept[scorer.info.fingerprint])


@click.command(help=__doc__)
@click.option("--index", type=Path, required=True)
@click.option("--idioms", type=Path, required=True, help="The list to judge by, one to a line.")
@click.option("--baselines", "file", type=Path, help="Keeps the baselines' lists between runs.")
@click.option("--lists", type=Path, help="Write every ranked list to this JSON file.")
@click.option("--quick", is_flag=True, help="Only the first row, with no baselines.")
def main(index: Path, idioms: Path, file: Path | None, lists: Path | None, quick: bool) -> None:
    known = {spelling(line) for line in idioms.read_text("utf-8").splitlines()}
    scorer, ranked = Scorer.open(index, dictionaries="wordnet"), {}
    print(f"{scorer.signature()}\n{len(scorer.index.corpus):,} tokens\n")
    print(f"| Top {TOP} | On the list | Held-out half | Seconds | CPU seconds | First three |")
    print("|---|---|---|---|---|---|")

    def report(name: str, phrases: list[str], times: str = " | ") -> None:
        ranked[name] = phrases
        whole, half = shares(phrases, known)
        print(f"| {name} | {whole:.1%} | {half:.1%} | {times} | {', '.join(phrases[:3])} |")

    with tempfile.TemporaryDirectory() as empty:
        # The scorer has its resources by now, so this hides only the earlier searches.
        os.environ["COMPOSITIONALITY_CACHE"] = empty
        for name, choices in (
            ("`score`", {}),
            ("`lin`, same search", {"method": "lin"}),
            ("`score`, with no dictionary", {"dictionaries": "none"}),
        )[: 1 if quick else None]:
            wall, cpu = time.perf_counter(), time.process_time()
            found = discover(scorer, top=TOP, **choices)
            times = f"{time.perf_counter() - wall:.0f} | {time.process_time() - cpu:.0f}"
            report(name, [idiom.phrase for idiom in found], times)
    for name, phrases in () if quick else baselines(scorer, file).items():
        report(name, phrases)
    if lists:
        lists.write_text(json.dumps(ranked, indent=1))


if __name__ == "__main__":
    main()
