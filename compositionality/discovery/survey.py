"""One pass over the corpus that finds the phrases worth considering, the best first."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from compositionality.discovery import runs
from compositionality.discovery.candidates.merit import merit, promise
from compositionality.discovery.candidates.reading import Kind, Reading, read
from compositionality.discovery.candidates.usage import USAGE, Observer
from compositionality.english.grammar import Tag
from compositionality.english.lexicon import Lexicon
from compositionality.kernels import Array
from compositionality.phrases.reading import read_phrase
from compositionality.phrases.tagging import Pattern
from compositionality.scorer import Scorer

_READ = 80_000
"""The runs of most promise that are read, beside WordNet's and the names."""
_NAMES = 5_000
_KEPT = 40_000
_SAME = 0.6
"""A run and a part of it are one phrase if the run has this share of the part's uses."""
_THREADS = min(os.cpu_count() or 1, 8)


@dataclass(frozen=True, slots=True)
class Candidate:
    phrase: str
    kind: Kind
    pattern: Pattern
    merit: float
    count: int
    documents: int


class _Found(NamedTuple):
    merit: float
    phrase: str
    reading: Reading
    usage: np.void


def find_candidates(scorer: Scorer, least: int, progress: bool) -> list[Candidate]:
    """The candidates among the runs that occur at least so often."""
    observer, lexicon = Observer(scorer.index), scorer.lexicon
    found = []
    best = _promising(observer, least, runs.codes(observer, lexicon.wordnet.phrases()), progress)
    for usage, length, promised in zip(best["usage"], best["length"], best["promise"], strict=True):
        if (reading := read(observer, lexicon, usage, length)) is None:
            continue
        if (worth := merit(observer, lexicon, usage, reading, float(promised))) is not None:
            found.append(_Found(round(worth, 3), reading.phrase, reading, usage))
    found.sort(key=lambda row: (not row.reading.listed, -row.merit, row.phrase))
    distinct = _distinct(observer, _in_present(lexicon, found))

    candidates, plain = [], 0
    for worth, phrase, reading, usage in sorted(distinct, key=lambda row: -row.merit):
        plain += reading.kind == "plain"
        if reading.kind != "plain" or plain <= _KEPT:
            pattern = read_phrase(phrase.split(), scorer.index, lexicon).pattern
            counts = int(usage["count"]), int(usage["documents"])
            candidates.append(Candidate(phrase, reading.kind, pattern, worth, *counts))
    return candidates


def _in_present(lexicon: Lexicon, found: list[_Found]) -> list[_Found]:
    """Without "bore fruit": it reads as a verb of its own, but never conjugates as one."""
    conjugated: set[str] = set()
    for row in found:
        if row.reading.shape in ("verbal", "phrasal"):
            verb, rest = row.phrase.split(" ", 1)
            conjugated.update(
                f"{f} {rest}" for f in lexicon.morphology.forms(verb, Tag.VERB) if f != verb
            )
    return [r for r in found if r.phrase not in conjugated or r.usage["form_shares"][0] < 0.9]


def _distinct(observer: Observer, found: list[_Found]) -> Iterator[_Found]:
    """Of runs that are one phrase, only the first.

    "Spill his beans" is "spill the beans" again. So is "crack down on" "crack down", since most
    uses of the one are uses of the other.
    """
    phrases: set[str] = set()
    seen: set[tuple[int, ...]] = set()
    whole: dict[tuple[int, ...], int] = {}
    trimmed: dict[tuple[int, ...], int] = {}
    for row in found:
        letters, count = row.reading.letters, int(row.usage["count"])
        run = tuple(observer.stems.of_term[row.usage["forms"][: len(letters)]].tolist())
        bare = tuple(stem for stem, letter in zip(run, letters, strict=True) if letter not in "ds")
        parts = [run[a:b] for a in range(len(run)) for b in range(a + 2, len(run) + 1)]
        if row.phrase in phrases or (bare in seen and row.reading.shape == "verbal"):
            continue
        if trimmed.get(run, 0) >= _SAME * count:
            continue
        if any(count >= _SAME * whole[part] for part in parts if part in whole):
            continue
        phrases.add(row.phrase)
        seen.add(bare)
        whole[run] = count
        trimmed |= {part: max(trimmed.get(part, 0), count) for part in parts}
        yield row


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
