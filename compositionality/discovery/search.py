"""The corpus's own idioms or terms, ranked.

One search finds the candidates, and is cached with all that is later worked out for them.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from compositionality import resources
from compositionality.discovery import cache, scoring
from compositionality.discovery.shortlist import Missing, fitting, shortlist
from compositionality.discovery.survey import find_candidates
from compositionality.discovery.terms.ranking import find_terms
from compositionality.errors import BadIndexError
from compositionality.options import Filters
from compositionality.results import Idiom
from compositionality.scoring.scorer import Scorer
from compositionality.store import read_info
from compositionality.store.index import open_index

_USUAL_LEAST = ((100_000, 1), (2_000_000, 2), (20_000_000, 3))
"""Up to so many tokens, a search can afford to count runs that are this rare."""


def discover(
    scorer: Scorer, filters: Filters | None = None, *, progress: bool = False, **fields: Any
) -> list[Idiom]:
    """The most idiomatic phrases first, or the best terms. The first call may take minutes.

    The keywords are the fields of `Filters`.
    """
    request = _request(scorer, replace(filters or Filters(), **fields))
    search = cache.load(request.path)
    if search and isinstance(listed := request.answer(search), list):
        return listed
    with cache.sole_search(request.path):
        return _completed(request, progress)


def is_cached(scorer: Scorer, filters: Filters | None = None, **fields: Any) -> bool:
    """Whether `discover` can answer these choices without searching the corpus or scoring."""
    fields.pop("progress", None)
    try:
        request = _request(scorer, replace(filters or Filters(), **fields))
    except BadIndexError:
        return False
    search = cache.load(request.path)
    return search is not None and isinstance(request.answer(search), list)


def signature(scorer: Scorer, **fields: Any) -> str:
    """Everything that a list's scores and order depend on. `fields` are those of `Filters`."""
    filters = Filters(**fields)
    signed = scorer.signature(dictionaries=filters.dictionaries)
    if filters.method != "terms":
        return signed
    return f"{signed}|reference:{read_info(_reference(filters)).fingerprint[:12]}"


@dataclass(frozen=True)
class _Request:
    scorer: Scorer
    """With the dictionaries that were asked for."""
    filters: Filters
    least: int
    """The count below which the search passes a phrase over."""
    path: Path

    def answer(self, search: cache.SavedSearch) -> list[Idiom] | Missing:
        left = fitting(self.filters, search.candidates, self.scorer.language)
        return shortlist(search, left, self.filters)


def _request(scorer: Scorer, filters: Filters) -> _Request:
    index, chosen = scorer.index, scorer.phrasebook.chosen(filters.dictionaries).dictionaries
    own = Scorer(
        index, scorer.language, scorer.encoder, dictionaries=chosen, use_model=scorer.use_model
    )
    size = len(index.corpus)
    usual = next((least for most, least in _USUAL_LEAST if size <= most), Filters.min_count)
    least = min(usual, max(filters.min_count, 2))
    signed = signature(own, method=filters.method, reference=filters.reference)
    return _Request(own, filters, least, cache.path_for(index.info.fingerprint, signed, least))


def _reference(filters: Filters) -> Path:
    if filters.reference is not None:
        return Path(filters.reference).expanduser()
    starter = resources.starter_index_dir()
    if not starter.exists():
        raise BadIndexError(
            "Terms are found by comparison with an index of general English. Name one as "
            "`reference`, or build the starter index: compositionality index starter"
        )
    return starter


def _completed(request: _Request, progress: bool) -> list[Idiom]:
    """Work out what the request lacks. An interruption loses none of it."""
    scorer, terms = request.scorer, request.filters.method == "terms"
    if known := cache.load(request.path):
        # Other threads may be reading the one that is cached.
        parts = dict(known.estimates), dict(known.lin_ranks), dict(known.rows)
        search = cache.SavedSearch(known.candidates, *parts)
    elif terms:
        general = open_index(_reference(request.filters))
        search = cache.SavedSearch(find_terms(scorer, general, request.least, progress))
    else:
        search = cache.SavedSearch(find_candidates(scorer, request.least, progress))
    try:
        while isinstance(answer := request.answer(search), Missing):
            if answer.field == "estimates":
                search.estimates.update(scoring.estimates(scorer, answer.candidates, progress))
            elif answer.field == "lin_ranks":
                search.lin_ranks.update(scoring.lin_ranks(scorer, answer.candidates))
            else:
                search.rows.update(scoring.rows(scorer, answer.candidates, progress, terms=terms))
    finally:
        cache.save(request.path, search)
    return answer
