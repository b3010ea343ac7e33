"""From a search to a list, with the full score spent only on candidates that can enter it.

A filter only ever takes rows away: which candidates may be listed does not depend on it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from compositionality.discovery.cache import SavedSearch
from compositionality.discovery.candidate import Candidate
from compositionality.discovery.filters import Filters
from compositionality.results import Idiom

Method = Literal["score", "lin", "terms"]

SCORED_OUTRIGHT = 600
"""A search with no more candidates scores them all. A larger one screens them by an estimate."""
HOPELESS = 0.5
"""A doubtful candidate with such an estimate is taken for no idiom, and is not scored."""
_SCREENED = 10
_SCORED = 1.75
"""For each row that is asked for, so many candidates are screened, and so many scored."""
_FEWEST_SCREENED = 4000
_FEWEST_AT_ONCE = 16


@dataclass(frozen=True)
class Missing:
    """What has to be worked out next."""

    field: Literal["estimates", "lin_ranks", "rows"]
    """Of `SavedSearch`."""
    candidates: Sequence[Candidate]


def shortlist(
    search: SavedSearch,
    fitting: Sequence[Candidate],
    filters: Filters,
    method: Method,
    top: int | None,
) -> list[Idiom] | Missing:
    """The list, if the search holds all that it takes. `fitting` is in the search's order."""
    screens = method != "terms" and len(search.candidates) > SCORED_OUTRIGHT
    if not screens and len(search.candidates) <= SCORED_OUTRIGHT:
        # Then one search answers every request.
        if missing := _missing(search, "rows", search.candidates):
            return missing
        if method != "terms" and (missing := _missing(search, "lin_ranks", search.candidates)):
            return missing
    if screens:
        fitting = fitting[: top and max(_SCREENED * top, _FEWEST_SCREENED)]
        screened = [each for each in fitting if each.doubtful or (top and method == "score")]
        if missing := _missing(search, "estimates", screened):
            return missing
        fitting = [c for c in fitting if not c.doubtful or search.estimates[c.phrase] < HOPELESS]
    if method == "score":
        if screens and top:
            by_estimate = sorted(fitting, key=lambda each: search.estimates[each.phrase])
            chosen = set(by_estimate[: max(round(_SCORED * top), SCORED_OUTRIGHT)])
            fitting = [each for each in fitting if each in chosen]
        rows = _first(search, fitting, filters, None)
        # The sort is stable, so the search's order breaks ties.
        return rows if isinstance(rows, Missing) else sorted(rows, key=lambda row: row.score)[:top]
    if method == "lin":
        if missing := _missing(search, "lin_ranks", fitting):
            return missing
        ranked = [each for each in fitting if search.lin_ranks[each.phrase]]
        fitting = sorted(ranked, key=lambda each: search.lin_ranks[each.phrase] or [])
    return _first(search, fitting, filters, top)


def _missing(
    search: SavedSearch,
    field: Literal["estimates", "lin_ranks", "rows"],
    among: Sequence[Candidate],
) -> Missing | None:
    known = getattr(search, field)
    lacking = [each for each in among if each.phrase not in known]
    return Missing(field, lacking) if lacking else None


def _first(
    search: SavedSearch, ordered: Sequence[Candidate], filters: Filters, top: int | None
) -> list[Idiom] | Missing:
    """The first rows that the filters admit. Nothing past them needs a score."""
    found: list[Idiom] = []
    for at, each in enumerate(ordered):
        if len(found) == top:
            break
        if each.phrase not in search.rows:
            unscored = [later for later in ordered[at:] if later.phrase not in search.rows]
            return Missing("rows", unscored[: top and max(top - len(found), _FEWEST_AT_ONCE)])
        if (row := search.rows[each.phrase]) and filters.admits(row):
            found.append(row)
    return found
