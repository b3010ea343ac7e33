"""The corpus's own idioms or terms, ranked.

One search finds the candidates, and is cached with all that is later worked out for them.
"""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from compositionality import resources
from compositionality.discovery import cache, scoring
from compositionality.discovery.filters import Filters
from compositionality.discovery.shortlist import Method, Missing, shortlist
from compositionality.discovery.single_words import without_phrases
from compositionality.discovery.survey import find_candidates
from compositionality.discovery.terms import find_terms
from compositionality.errors import BadIndexError, SettingError
from compositionality.results import Idiom
from compositionality.scoring.scorer import Scorer
from compositionality.store import read_info
from compositionality.store.index import open_index

Reference = str | os.PathLike[str] | None

_USUAL_LEAST = ((100_000, 1), (2_000_000, 2), (20_000_000, 3))
"""Up to so many tokens, a search can afford to count runs that are this rare."""


def discover(
    scorer: Scorer,
    filters: Filters | None = None,
    *,
    top: int | None = 100,
    method: Method = "score",
    reference: Reference = None,
    progress: bool = False,
    **fields: Any,
) -> list[Idiom]:
    """The most idiomatic phrases first, or the best terms; a `top` of 0 or None is all.

    `fields` are those of `Filters`. `reference` is the index of general English that the method
    `terms` compares with, by default the starter. The first call may take minutes.
    """
    request = _request(scorer, filters, top, method, reference, fields)
    search = cache.load(request.path)
    if search and isinstance(listed := request.answer(search), list):
        return listed
    with cache.sole_search(request.path):
        return _completed(request, progress)


def is_cached(
    scorer: Scorer,
    filters: Filters | None = None,
    *,
    top: int | None = 100,
    method: Method = "score",
    reference: Reference = None,
    **fields: Any,
) -> bool:
    """Whether `discover` can answer these choices without searching the corpus or scoring."""
    fields.pop("progress", None)
    try:
        request = _request(scorer, filters, top, method, reference, fields)
    except BadIndexError:
        return False
    search = cache.load(request.path)
    return search is not None and isinstance(request.answer(search), list)


def signature(
    scorer: Scorer,
    wordnet_phrases: bool = True,
    *,
    method: Method = "score",
    reference: Reference = None,
    **fields: Any,
) -> str:
    """Everything that a list's scores and order depend on. `fields` are those of `Filters`."""
    chosen = Filters(**fields).dictionaries if wordnet_phrases else ()
    parts = [scorer.signature(dictionaries=chosen)]
    if not wordnet_phrases:
        parts.append("wordnet_phrases:off")
    if method == "terms":
        parts.append(f"reference:{read_info(_reference(reference)).fingerprint[:12]}")
    return "|".join(parts)


@dataclass(frozen=True)
class _Request:
    scorer: Scorer
    """With the dictionaries that were asked for."""
    filters: Filters
    method: Method
    top: int | None
    reference: Reference
    least: int
    """The count below which the search passes a phrase over."""
    path: Path

    def answer(self, search: cache.SavedSearch) -> list[Idiom] | Missing:
        fitting = self.filters.fitting(search.candidates, self.scorer.language)
        return shortlist(search, fitting, self.filters, self.method, self.top)


def _request(
    scorer: Scorer,
    filters: Filters | None,
    top: int | None,
    method: Method,
    reference: Reference,
    fields: dict[str, Any],
) -> _Request:
    if method not in get_args(Method):
        raise SettingError(f"Unknown method {method!r}: use {', '.join(get_args(Method))}.")
    if top is not None and (not isinstance(top, int) or top < 0):
        raise SettingError(f"top is {top!r}: give a whole number, or 0 for all.")
    filters = replace(filters or Filters(), **fields)
    language, dictionaries = (
        scorer.language,
        scorer.phrasebook.chosen(filters.dictionaries).dictionaries,
    )
    if not filters.wordnet_phrases:
        language, dictionaries = without_phrases(language), ()
    own = Scorer(
        scorer.index,
        language,
        scorer.encoder,
        dictionaries=dictionaries,
        use_model=scorer.use_model,
    )
    size = len(scorer.index.corpus)
    usual = next((least for most, least in _USUAL_LEAST if size <= most), Filters.min_count)
    least = min(usual, max(filters.min_count, 2))
    signed = signature(own, filters.wordnet_phrases, method=method, reference=reference)
    return _Request(
        own,
        filters,
        method,
        top or None,
        reference,
        least,
        cache.path_for(scorer.info.fingerprint, signed, least),
    )


def _reference(named: Reference) -> Path:
    if named is not None:
        return Path(named).expanduser()
    starter = resources.starter_index_dir()
    if not starter.exists():
        raise BadIndexError(
            "Terms are found by comparison with an index of general English. Name one as "
            "`reference`, or build the starter index: compositionality index starter"
        )
    return starter


def _completed(request: _Request, progress: bool) -> list[Idiom]:
    """Work out what the request lacks. An interruption loses none of it."""
    scorer, terms = request.scorer, request.method == "terms"
    if known := cache.load(request.path):
        # Other threads may be reading the one that is cached.
        parts = dict(known.estimates), dict(known.lin_ranks), dict(known.rows)
        search = cache.SavedSearch(known.candidates, *parts)
    elif terms:
        general = open_index(_reference(request.reference))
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
