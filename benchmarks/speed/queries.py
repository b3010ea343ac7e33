"""The time of cold phrases: against a smaller corpus, and against plain code on pyserini."""

import gc
import random
import time
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from pathlib import Path

import numpy as np

from benchmarks.speed.figures import Report, Target
from benchmarks.speed.processes import in_new_process
from benchmarks.speed.setting import Setting

BANDS = (0, 100, 1_000, 10_000, 50_000, 2**32)
"""Bounds of the bands, by rank of frequency."""
PER_BAND = 60
PRACTICE = 30
"""Phrases that load the code first. They share no word with those that are timed."""
PLAIN_SAMPLE = 10


@dataclass(frozen=True)
class Race:
    ours: float
    plain: float
    finished: bool
    agrees: bool


def cold(setting: Setting, report: Report) -> None:
    small, large = setting.small, setting.large
    chosen = in_new_process(cold_phrases, small.index)
    practice, timed = chosen[:PRACTICE], ["of the", *chosen[PRACTICE:]]
    before, after = (
        1000 * np.array(in_new_process(_time_each, built.index, practice, timed))
        for built in (small, large)
    )
    for name, percent, goal in (("median", 50, 25), ("p99", 99, 150)):
        low, high = (float(np.percentile(times, percent)) for times in (before, after))
        report.add(
            f"Cold {name}, all metrics, at {large.label} / at {small.label}",
            high / low,
            "x",
            Target(2, 1.2),
            f"{high:.1f} ms / {low:.1f} ms",
        )
        detail = f'{len(timed)} phrases, "of the" among them'
        report.add(f"Cold {name} at {large.label}", high, "ms", Target(None, goal), detail)
    slowest = ", ".join(f'"{timed[at]}" {after[at]:.0f}' for at in np.argsort(-after)[:4])
    detail = f"{before[0]:.0f} ms at {small.label}; the slowest: {slowest}"
    report.add(f'"of the" at {large.label}', float(after[0]), "ms", Target(None, 150), detail)


def against_plain(setting: Setting, report: Report) -> None:
    index = setting.large.index
    races = in_new_process(_race, index, setting.stock.index, setting.seconds)
    ours, plain = sum(race.ours for race in races), sum(race.plain for race in races)
    finished = [race for race in races if race.finished]
    report.add(
        f"Seven metrics, cold: plain pyserini / ours, {setting.large.label}",
        plain / ours,
        "x",
        Target(50, 300, higher_is_better=True),
        f"{plain:.1f} s / {1000 * ours:.0f} ms for {len(races)} phrases; the plain code finished "
        f"{len(finished)} within {setting.seconds} s each, and agrees on "
        f"{sum(race.agrees for race in finished)}",
        lower_bound=len(finished) < len(races),
    )


def cold_phrases(index: Path) -> list[str]:
    """Pairs that the corpus has: a word from each band in turn, and a content word after it.

    No word stands in two phrases, so none finds another's work in a cache.
    """
    from compositionality.languages.en.words import CLOSED_CLASSES
    from compositionality.store.corpus import Corpus
    from compositionality.store.generations import open_current
    from compositionality.text.tokens import BREAK

    corpus, chance = open_current(index, Corpus), random.Random(1)
    used = {"of", "the"}

    def phrase_of(term: int) -> str | None:
        places = corpus.occurrences(term)
        for at in chance.sample(range(len(places)), min(len(places), 20)):
            start = int(places[at])
            if start + 1 < len(corpus) and not corpus.flags[start + 1] & BREAK:
                words = corpus.spell(start, start + 2).split()
                fresh = used.isdisjoint(words) and all(map(str.isalpha, words))
                if fresh and words[1] not in CLOSED_CLASSES:
                    used.update(words)
                    return " ".join(words)
        return None

    bands = []
    for low, high in pairwise(BANDS):
        terms = range(low, min(high, len(corpus.vocabulary)))
        found = filter(None, map(phrase_of, chance.sample(terms, min(len(terms), 20 * PER_BAND))))
        bands.append([phrase for _, phrase in zip(range(PER_BAND), found, strict=False)])
    return [phrase for turn in zip_longest(*bands) for phrase in turn if phrase]


def _time_each(index: Path, practice: list[str], phrases: list[str]) -> list[float]:
    from compositionality import Scorer

    scorer = Scorer.open(index)
    scorer.warm()
    gc.freeze()  # As the service does.
    times = []
    for phrase in (*practice, *phrases):
        start = time.perf_counter()
        scorer.score(phrase)
        times.append(time.perf_counter() - start)
    return times[len(practice) :]


def _race(index: Path, stock: Path, seconds: float) -> list[Race]:
    from benchmarks.speed.plain import Plain
    from compositionality import Scorer
    from compositionality.methods.ranked_lists import MEASURES

    scorer, seven = Scorer.open(index), tuple(MEASURES)
    scorer.warm()
    chosen, plain = cold_phrases(index), Plain(stock, scorer)
    sample = chosen[PRACTICE : PRACTICE + PLAIN_SAMPLE]
    for phrase in chosen[:PRACTICE]:
        scorer.score(phrase, metrics=seven, preset="first_sense")
    plain.metrics(chosen[1], seconds / 3)
    # Ours goes first, so it is the plain code that finds WordNet's entries in the cache.
    ours = []
    for phrase in sample:
        start = time.perf_counter()
        result = scorer.score(phrase, metrics=seven, preset="first_sense")
        taken, found = time.perf_counter() - start, result.metrics["pearson"]
        are_equal = found.reason is not None and found.reason.code == "equal_lists"
        ours.append((taken, 1.0 if are_equal else found.value))
    races = []
    for phrase, (taken, pearson) in zip(sample, ours, strict=True):
        start = time.perf_counter()
        values = plain.metrics(phrase, seconds)
        elapsed = time.perf_counter() - start
        # Lucene's tokenizer differs a little from ours, so the values are close but not equal.
        agrees = abs((values or {}).get("pearson", 9) - (9 if pearson is None else pearson)) < 0.01
        races.append(Race(taken, elapsed, values is not None, agrees))
    return races
