"""The corpus's own idioms, ranked.

One search, which is cached, finds the candidates and scores the best. Both methods and all
filters then read that search.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, get_args

from compositionality.discovery import cache
from compositionality.discovery.candidates.merit import least_merit
from compositionality.discovery.filters import Filters, shortlist, standing
from compositionality.discovery.rating import rate
from compositionality.discovery.single_words import SingleWords
from compositionality.discovery.survey import find_candidates
from compositionality.errors import SettingError
from compositionality.phrases.text_matching import PhraseList
from compositionality.results import Idiom
from compositionality.scorer import Scorer

Method = Literal["score", "lin"]

_USUAL_LEAST = ((100_000, 1), (2_000_000, 2), (20_000_000, 3))
"""Up to so many tokens, a search can afford to count runs that are this rare."""


def discover(
    scorer: Scorer,
    filters: Filters | None = None,
    *,
    top: int | None = 100,
    method: Method = "score",
    progress: bool = False,
    **fields: Any,
) -> list[Idiom]:
    """The most idiomatic phrases first; a `top` of 0 or None is all.

    `fields` are those of `Filters`. The first call searches the index, which may take minutes.
    """
    filters = _settle(method, filters, fields)
    if top is not None and (not isinstance(top, int) or top < 0):
        raise SettingError(f"top is {top!r}: give a whole number, or 0 for all.")
    known = PhraseList(filters.exclude, scorer.lexicon, "exclude")
    path, least = _path(scorer, filters), _least(scorer, filters)
    if not filters.wordnet_phrases:
        scorer = Scorer(
            scorer.index,
            replace(scorer.lexicon, wordnet=SingleWords(scorer.lexicon.wordnet)),
            scorer.encoder,
        )
    search = cache.load(path) or _search(scorer, path, least, progress)

    chosen = shortlist(search.candidates, search.ratings, filters, scorer.lexicon)
    chosen = [c for c in chosen if not known.holds(c.phrase)]
    unscored = [c for c in chosen if c.phrase not in search.ratings]
    ratings = search.ratings | rate(scorer, unscored, progress)
    listed = [
        rating
        for candidate in chosen
        if (rating := ratings.get(candidate.phrase))
        and rating.idiom.frequency >= filters.min_count
        and rating.idiom.documents >= filters.min_documents
        and rating.idiom.score <= filters.max_score
        and (method == "score" or rating.lin_rank)
    ]
    # The sorts are stable, so merit breaks ties.
    listed.sort(key=lambda rating: rating.idiom.score)
    if method == "lin":
        listed.sort(key=lambda rating: tuple(rating.lin_rank or ()))
    return [rating.idiom for rating in listed[: top or None]]


def is_cached(
    scorer: Scorer, filters: Filters | None = None, *, method: Method = "score", **fields: Any
) -> bool:
    """Whether `discover` can answer these choices without searching the corpus."""
    fields = {name: value for name, value in fields.items() if name not in ("top", "progress")}
    return cache.load(_path(scorer, _settle(method, filters, fields))) is not None


def signature(scorer: Scorer, wordnet_phrases: bool = True) -> str:
    """Everything that a list's scores depend on."""
    return scorer.signature() + ("" if wordnet_phrases else "|wordnet_phrases:off")


def _settle(method: str, filters: Filters | None, fields: dict[str, Any]) -> Filters:
    if method not in get_args(Method):
        raise SettingError(f"Unknown method {method!r}: use score or lin.")
    return replace(filters or Filters(), **fields)


def _least(scorer: Scorer, filters: Filters) -> int:
    """The count below which the search passes a run over. Most filters share one search."""
    size = len(scorer.index.corpus)
    usual = next((least for most, least in _USUAL_LEAST if size <= most), Filters.min_count)
    return min(usual, max(filters.min_count, 2))


def _path(scorer: Scorer, filters: Filters) -> Path:
    return cache.path_for(signature(scorer, filters.wordnet_phrases), _least(scorer, filters))


def _search(scorer: Scorer, path: Path, least: int, progress: bool) -> cache.Search:
    with cache.sole_search(path):
        search = cache.load(path)
        if search is None:
            candidates = find_candidates(scorer, least, progress)
            best = standing(candidates, least_merit(len(scorer.index.corpus)))
            search = cache.Search(candidates, rate(scorer, best, progress))
            cache.save(path, search)
    return search
