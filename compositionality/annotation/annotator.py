"""Idiomatic phrases in running text."""

import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from cachetools import LRUCache

from compositionality.annotation.markup import mask
from compositionality.annotation.spotting import Mention, Spotter
from compositionality.annotation.syntax import Prose, stands_as_phrase
from compositionality.discovery.candidates.glossary import Glossary, user_glossary
from compositionality.errors import SettingError
from compositionality.results import Span
from compositionality.scorer import SCORE, Scorer
from compositionality.settings import MAX_WORDS
from compositionality.text import BREAK, tokenize

_LEAST_ESTRANGEMENT = 4.0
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
    threshold: float | None = None,
    allow: Iterable[str] = (),
    deny: Iterable[str] = (),
) -> list[Span]:
    """The phrases that score below the threshold, in order and without overlaps.

    Without a threshold, each phrase gets one of 0.35 to 0.65, by how clearly the corpus uses it as
    an idiom. A phrase of `allow` is marked whatever its score, and one of `deny` never. A score
    describes the phrase in general, not that one use.
    """
    if not isinstance(text, str):
        raise SettingError(f"The text is a {type(text).__name__}: give a string.")
    if threshold is not None and not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
        raise SettingError(f"threshold is {threshold!r}: give a number from 0 to 1.")
    allowing = user_glossary(allow, scorer.lexicon, "allow")
    denying = user_glossary(deny, scorer.lexicon, "deny")
    memory = _memory(scorer)
    tokens = tokenize(mask(text))
    words = tokens.words
    prose = Prose(words, tokens.flags.tolist(), scorer.lexicon)
    breaks = [*np.flatnonzero(tokens.flags & BREAK).tolist(), len(words)]
    clauses = list(map(range, breaks, breaks[1:]))

    denied = {(m.first, m.stop) for m in _listed(denying, words, clauses)}
    allowed = [m for m in _listed(allowing, words, clauses) if (m.first, m.stop) not in denied]
    found = [
        mention
        for mention in memory.spotter.mentions(words, clauses)
        if stands_as_phrase(mention, prose)
        and not _is_nested(mention, denied)
        and not denying.holds(mention.phrase.split())
    ]
    scores = _scores(scorer, memory, {mention.phrase for mention in allowed + found})
    found = [mention for mention in found if _is_below(mention, scores[mention.phrase], threshold)]
    found.sort(key=_precedence)
    allowed.sort(key=lambda m: m.first - m.stop)

    spans, taken = [], np.zeros(len(words), bool)
    for mention in allowed + found:
        if not taken[mention.first : mention.stop].any():
            taken[mention.first : mention.stop] = True
            start, end = int(tokens.starts[mention.first]), int(tokens.ends[mention.stop - 1])
            spans.append(Span(start, end, text[start:end], mention.phrase, scores[mention.phrase]))
    return sorted(spans, key=lambda span: span.start)


def _is_below(mention: Mention, score: float | None, threshold: float | None) -> bool:
    return score is not None and score < (_automatic(mention) if threshold is None else threshold)


def _automatic(mention: Mention) -> float:
    """The more there is besides the score to show an idiom, the higher the score may be."""
    if mention.attested:
        # The score leans on WordNet, so it is mild on an idiom that only the corpus shows.
        clear = not mention.listed and mention.attested.estrangement >= _LEAST_ESTRANGEMENT
        return 0.65 if clear else 0.5
    # Most of WordNet's pairs are mere terms, unlike its longer verb phrases.
    if mention.verbal and mention.phrase.count(" ") > 1:
        return 0.5
    return 0.4 if mention.verbal or mention.rare else 0.35


def _precedence(mention: Mention) -> tuple[bool, int, float]:
    """Where mentions overlap, WordNet's longest wins, and after WordNet's the one of most merit."""
    length = mention.stop - mention.first
    merit = mention.attested.merit if mention.attested else 0
    return not mention.listed, -length * mention.listed, -merit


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
                yield Mention(first, first + length, phrase)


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
