"""One pass over the corpus that finds the phrases worth considering, the best first."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from compositionality.candidates.merit import merit, promise
from compositionality.candidates.reading import Kind, read
from compositionality.candidates.usage import USAGE, Observer
from compositionality.discovery import runs
from compositionality.kernels import Array
from compositionality.phrase import Pattern, read_phrase
from compositionality.scorer import Scorer

_READ = 80_000
"""The runs of most promise that are read, beside WordNet's and the names."""
_NAMES = 5_000
_KEPT = 40_000
_THREADS = min(os.cpu_count() or 1, 8)


@dataclass(frozen=True, slots=True)
class Candidate:
    phrase: str
    kind: Kind
    pattern: Pattern
    merit: float
    count: int
    documents: int


def survey(scorer: Scorer, least: int, progress: bool) -> list[Candidate]:
    """The candidates among the runs that occur at least so often."""
    observer, lexicon = Observer(scorer.index), scorer.lexicon
    found = []
    best = _promising(observer, least, runs.codes(observer, lexicon.phrases()), progress)
    for usage, length, promised in zip(best["usage"], best["length"], best["promise"], strict=True):
        if reading := read(observer, lexicon, usage, length):
            worth = round(merit(observer, lexicon, usage, reading, float(promised)), 3)
            found.append((-worth, reading.phrase, reading, usage))
    found.sort(key=lambda row: row[:2])

    kept: dict[tuple[int, ...], Candidate] = {}
    phrases: set[str] = set()
    plain = 0
    for worth, phrase, reading, usage in found:
        # "spill beans" and "spill his beans" are "spill the beans" again.
        stems = observer.stems.of_term[usage["forms"]].tolist()
        key = tuple(s for s, c in zip(stems, reading.letters, strict=False) if c not in "ds")
        if key in kept or phrase in phrases or (reading.kind == "plain" and plain >= _KEPT):
            continue
        plain += reading.kind == "plain"
        phrases.add(phrase)
        pattern = read_phrase(phrase.split(), scorer.index, lexicon).pattern
        counts = int(usage["count"]), int(usage["documents"])
        kept[key] = Candidate(phrase, reading.kind, pattern, -worth, *counts)
    return list(kept.values())


def _promising(observer: Observer, least: int, listed: Array, progress: bool) -> dict[str, Array]:
    def search(firsts: range) -> list[dict[str, Array]]:
        return [
            {
                "usage": usages,
                "length": np.full(len(usages), length),
                "listed": known,
                "promise": promise(observer, usages, length),
            }
            for length, usages, known in runs.runs(observer, firsts, least, listed)
        ]

    best = {"usage": np.zeros(0, USAGE), "length": np.zeros(0, int)}
    best |= {"listed": np.zeros(0, bool), "promise": np.zeros(0)}
    batches = runs.batches(observer)
    pool = ThreadPoolExecutor(_THREADS)
    try:
        searched = pool.map(search, batches)
        for parts in tqdm(searched, "Searching", len(batches), unit="part", disable=not progress):
            best = {name: np.concatenate([best[name], *(p[name] for p in parts)]) for name in best}
            order = np.argsort(-best["promise"], kind="stable")
            named = best["usage"]["capitalised"][order] > 0.5
            others = best["listed"][order] | (np.cumsum(~named) <= _READ)
            chosen = order[np.where(named, np.cumsum(named) <= _NAMES, others)]
            best = {name: column[chosen] for name, column in best.items()}
    finally:
        pool.shutdown(cancel_futures=True)
    return best
