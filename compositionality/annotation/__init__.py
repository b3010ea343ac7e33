"""Idiomatic phrases in running text."""

import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from cachetools import LRUCache

from compositionality.annotation.markup import mask
from compositionality.annotation.spotting import Mention, Spotter
from compositionality.annotation.syntax import stands_as_phrase
from compositionality.candidates.glossary import Glossary, user_glossary
from compositionality.errors import SettingError
from compositionality.results import Span
from compositionality.scorer import SCORE, Scorer
from compositionality.settings import MAX_WORDS
from compositionality.text import BREAK, tokenize

__all__ = ["THRESHOLD", "annotate"]

THRESHOLD = 0.45
_CACHED_SCORES = 1 << 16


@dataclass(frozen=True)
class _Memory:
    """What one scorer's earlier texts leave for the next."""

    spotter: Spotter
    scores: LRUCache[str, float | None] = field(default_factory=lambda: LRUCache(_CACHED_SCORES))


_memories: weakref.WeakKeyDictionary[Scorer, _Memory] = weakref.WeakKeyDictionary()
_lock = threading.Lock()


def annotate(
    scorer: Scorer,
    text: str,
    *,
    threshold: float = THRESHOLD,
    allow: Iterable[str] = (),
    deny: Iterable[str] = (),
) -> list[Span]:
    """The phrases that score below the threshold, in order and without overlaps.

    A phrase of `allow` is marked whatever its score, and one of `deny` never. A score describes
    the phrase in general, not that one use.
    """
    if not isinstance(text, str):
        raise SettingError(f"The text is a {type(text).__name__}: give a string.")
    if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise SettingError(f"threshold is {threshold!r}: give a number from 0 to 1.")
    allowing = user_glossary(allow, scorer.lexicon, "allow")
    denying = user_glossary(deny, scorer.lexicon, "deny")
    memory = _memory(scorer)
    tokens = tokenize(mask(text))
    words = tokens.words
    breaks = [*np.flatnonzero(tokens.flags & BREAK).tolist(), len(words)]
    clauses = list(map(range, breaks, breaks[1:]))

    denied = {(m.first, m.stop) for m in _listed(denying, words, clauses)}
    allowed = [m for m in _listed(allowing, words, clauses) if (m.first, m.stop) not in denied]
    found = [
        mention
        for mention in memory.spotter.mentions(words, clauses)
        if stands_as_phrase(mention, words, tokens.flags, scorer.lexicon)
        and not _is_nested(mention, denied)
        and not denying.holds(mention.phrase.split())
    ]
    scores = _scores(scorer, memory, {mention.phrase for mention in allowed + found})
    below = {phrase for phrase, score in scores.items() if score is not None and score < threshold}
    found = [mention for mention in found if mention.phrase in below]
    found.sort(key=lambda m: (not m.listed, m.first - m.stop, scores[m.phrase]))
    allowed.sort(key=lambda m: m.first - m.stop)

    spans, taken = [], np.zeros(len(words), bool)
    for mention in allowed + found:
        if not taken[mention.first : mention.stop].any():
            taken[mention.first : mention.stop] = True
            start, end = int(tokens.starts[mention.first]), int(tokens.ends[mention.stop - 1])
            spans.append(Span(start, end, text[start:end], mention.phrase, scores[mention.phrase]))
    return sorted(spans, key=lambda span: span.start)


def _memory(scorer: Scorer) -> _Memory:
    with _lock:
        if scorer not in _memories:
            _memories[scorer] = _Memory(Spotter(scorer.index, scorer.lexicon))
        return _memories[scorer]


def _listed(glossary: Glossary, words: Sequence[str], clauses: list[range]) -> Iterator[Mention]:
    for clause in clauses if glossary else ():
        for first in clause:
            ahead = words[first : min(first + MAX_WORDS, clause.stop)]
            for length, phrase in glossary.matches(ahead):
                yield Mention(first, first + length, phrase, True)


def _is_nested(mention: Mention, others: set[tuple[int, int]]) -> bool:
    """Whether it lies inside one of the others, or holds one."""
    near = range(mention.first - MAX_WORDS, mention.stop + MAX_WORDS) if others else ()
    return any(
        (first - mention.first) * (stop - mention.stop) <= 0
        for first in near
        for stop in range(first + 2, first + MAX_WORDS + 1)
        if (first, stop) in others
    )


def _scores(scorer: Scorer, memory: _Memory, phrases: set[str]) -> dict[str, float | None]:
    with _lock:
        scores = {phrase: memory.scores[phrase] for phrase in phrases if phrase in memory.scores}
    results = scorer.score_many(sorted(phrases - scores.keys()), metrics=(SCORE,))
    scores |= {result.phrase: result.score for result in results}
    with _lock:
        memory.scores.update(scores)
    return scores
