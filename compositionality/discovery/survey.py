"""One pass over the corpus that finds the phrases that may be idioms, the likeliest first."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from compositionality.array_types import Ints
from compositionality.dictionaries.wordnet import NAME as WORDNET
from compositionality.discovery import runs
from compositionality.discovery.candidate import Prospect, candidate, query_for
from compositionality.discovery.candidates.analysis import Analysis, Role, analyse
from compositionality.discovery.candidates.merit import (
    LEAST_ASSOCIATION,
    association,
    merit,
    promise,
)
from compositionality.discovery.candidates.shapes import LONGEST, has_shape
from compositionality.discovery.candidates.stems import all_inflections
from compositionality.discovery.candidates.usage import MOSTLY, NEARLY_ALWAYS, USAGE, Observer
from compositionality.discovery.listed import listed_candidates
from compositionality.discovery.runs import Records
from compositionality.discovery.weights import least_merit
from compositionality.matching.phrasebook import Phrasebook
from compositionality.scoring.scorer import Scorer

MOST: dict[Role, int] = {"plain": 5000, "name": 500, "filler": 300}
"""The candidates that merit alone makes. A dictionary's phrases come on top."""
FEWEST = 600
"""Where fewer phrases that WordNet lacks have the least merit, the next best fill up to this."""

_ANALYSED = 30_000
"""The runs of most promise that are analysed, beside WordNet's."""
_NAMES = 3_000
_MOST_GAINED = 5.5
"""What contexts and analysis add to a run's merit at best, but for a very few runs."""
_COMMON = 50
"""A run with such a count may be a filler, which needs no merit."""
_SAME = 0.6
"""A run and a part of it are one phrase if the run has this share of the part's uses."""
_PROMISING = np.dtype(
    [("usage", USAGE), ("length", "i8"), ("in_wordnet", "?"), ("promise", "f8")], align=True
)


class _Found(NamedTuple):
    merit: float
    analysis: Analysis
    usage: np.void


def find_candidates(scorer: Scorer, least: int, progress: bool) -> list[Prospect]:
    """The dictionaries' idioms that occur so often, the runs by merit, and then plain terms.

    WordNet's phrases are among the runs, since it does not say which of them are figurative.
    """
    others = [each for each in scorer.phrasebook.dictionaries if each.name != WORDNET]
    book = Phrasebook(others, scorer.language)
    with ThreadPoolExecutor(1) as beside:
        listing = beside.submit(lambda: list(listed_candidates(scorer, others, least)))
        by_merit = sorted(_runs(scorer, least, progress), key=lambda row: -row.merit)
    entries = listing.result()
    candidates = [each for entry, each in entries if entry.figurative]
    taken = {each.phrase for _, each in entries}
    enough, ranks, new = least_merit(len(scorer.index.corpus)), Counter[Role](), 0
    for worth, analysis, _ in by_merit:
        phrase, role, listed = analysis.phrase, analysis.role, bool(analysis.senses)
        ranks[role] += 1
        new += role == "plain" and not listed
        fills_up = (ranks[role] if listed else new) <= FEWEST
        has_merit = (role != "plain" or worth >= enough) and ranks[role] <= MOST[role]
        doubtful = not (has_merit or (role == "plain" and fills_up))
        if doubtful and not (listed and role == "plain"):
            continue
        if phrase not in taken and taken.isdisjoint(e.phrase for e in book.look_up(phrase)):
            query = query_for(scorer, phrase)
            found = candidate(phrase, query, role, worth, listed=listed)
            candidates.append(replace(found, doubtful=doubtful))
    plain = (each for entry, each in entries if not entry.figurative)
    return candidates + [replace(each, doubtful=True) for each in plain]


def _runs(scorer: Scorer, least: int, progress: bool) -> Iterator[_Found]:
    index, language = scorer.index, scorer.language
    observer = Observer(index, all_inflections(index))
    wordnet = scorer.phrasebook.chosen(WORDNET) if scorer.phrasebook.has(WORDNET) else None
    listed = runs.codes(observer, language.wordnet.phrases() if wordnet else ())
    best = runs.best_of(
        observer,
        lambda firsts: _promising(observer, firsts, least, listed),
        _best,
        _PROMISING,
        progress,
    )
    found = []
    for row in best:
        usage, book = row["usage"], wordnet if row["in_wordnet"] else None
        if (analysis := analyse(observer, language, usage, int(row["length"]), book)) is None:
            continue
        if (worth := merit(observer, language, usage, analysis, float(row["promise"]))) is not None:
            found.append(_Found(round(worth, 3), analysis, usage))
    found.sort(key=lambda row: (not row.analysis.senses, -row.merit, row.analysis.phrase))
    return _distinct(observer, _in_present(found))


def _promising(observer: Observer, firsts: range, least: int, listed: Ints) -> Iterator[Records]:
    """The runs that have an idiom's shape or stand in WordNet, and the promise of each."""
    enough = least_merit(len(observer.index.corpus))
    for recurring in runs.recurring(observer, firsts, least, LONGEST):
        known = runs.are_among(recurring, listed)
        bound = association(observer, recurring.stems, recurring.counts) >= LEAST_ASSOCIATION
        wanted = known | (bound & runs.are_shaped(observer, recurring, has_shape))
        kept, length = recurring.only(wanted), recurring.length
        usages = observer.observe(kept.starts, kept.slices, length)
        # A name's contexts decide nothing, and they are most of the work.
        named = usages["capitalised"] > MOSTLY
        hopeful = known[wanted] | (kept.counts >= _COMMON)
        hopeful |= promise(observer, usages, length) >= enough - _MOST_GAINED
        observer.add_contexts(usages, kept.starts, kept.slices, length, hopeful & ~named)
        rows = np.zeros(len(usages), _PROMISING)
        rows["usage"], rows["length"], rows["in_wordnet"] = usages, length, known[wanted]
        rows["promise"] = promise(observer, usages, length)
        yield rows[hopeful | named]


def _best(rows: Records) -> Records:
    order = np.argsort(-rows["promise"], kind="stable")
    named = rows["usage"]["capitalised"][order] > MOSTLY
    others = rows["in_wordnet"][order] | (np.cumsum(~named) <= _ANALYSED)
    return rows[order[np.where(named, np.cumsum(named) <= _NAMES, others)]]


def _in_present(found: list[_Found]) -> list[_Found]:
    """Without "bore fruit": it reads as a verb of its own, but never conjugates as one."""
    conjugated: set[str] = set()
    for analysis in (row.analysis for row in found if row.analysis.is_verbal):
        verb, rest = analysis.phrase.split(" ", 1)
        conjugated.update(f"{form} {rest}" for form in analysis.variants.forms[0] if form != verb)
    return [
        row
        for row in found
        if row.analysis.phrase not in conjugated or row.usage["form_shares"][0] < NEARLY_ALWAYS
    ]


def _distinct(observer: Observer, found: list[_Found]) -> Iterator[_Found]:
    """Of runs that mostly share their uses, only the first.

    "Spill his beans" is "spill the beans" again. So is "crack down on" "crack down", since most
    uses of the one are uses of the other.
    """
    phrases: set[str] = set()
    seen: set[tuple[int, ...]] = set()
    whole: dict[tuple[int, ...], int] = {}
    trimmed: dict[tuple[int, ...], int] = {}
    for row in found:
        analysis, count = row.analysis, int(row.usage["count"])
        letters = analysis.letters
        run = tuple(observer.stems.of_term[row.usage["forms"][: len(letters)]].tolist())
        bare = tuple(stem for stem, letter in zip(run, letters, strict=True) if letter not in "ds")
        parts = [run[a:b] for a in range(len(run)) for b in range(a + 2, len(run) + 1)]
        if analysis.phrase in phrases or (bare in seen and analysis.shape == "verbal"):
            continue
        if trimmed.get(run, 0) >= _SAME * count:
            continue
        if any(count >= _SAME * whole[part] for part in parts if part in whole):
            continue
        phrases.add(analysis.phrase)
        seen.add(bare)
        whole[run] = count
        trimmed |= {part: max(trimmed.get(part, 0), count) for part in parts}
        yield row
