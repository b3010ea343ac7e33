"""From a search to a list, with the full score spent only on candidates that can enter it.

A filter only ever takes rows away: which candidates may be listed does not depend on it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from compositionality.dictionaries.base import spelling
from compositionality.discovery.cache import SavedSearch
from compositionality.discovery.candidate import Prospect
from compositionality.discovery.candidates.analysis import Role
from compositionality.matching.matcher import phrase_list
from compositionality.options import LITERAL_FROM, Filters
from compositionality.results import Idiom
from compositionality.text import tokens as text
from compositionality.text.language import Language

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
    candidates: Sequence[Prospect]


def fitting(filters: Filters, candidates: Iterable[Prospect], language: Language) -> list[Prospect]:
    """The candidates that pass all that can be told without their score, in their order."""
    wanted = [_forms(word, language) for word in text.words(filters.contains or "")]
    if filters.contains and not wanted:
        return []
    known = phrase_list(filters.exclude, language, "exclude")
    keeps: dict[Role, bool] = {
        "plain": filters.names != "only",
        "name": filters.names != "exclude",
        "filler": filters.fillers and filters.names != "only",
    }
    return [
        each
        for each in candidates
        if keeps.get(each.role)
        and filters.pattern in (None, each.pattern)
        and each.count >= filters.min_count
        and each.documents >= filters.min_documents
        and not (filters.unlisted and each.listed)
        and all(not forms.isdisjoint(spelling(each.phrase).split()) for forms in wanted)
        and not known.holds(each.phrase)
    ]


def _admits(filters: Filters, idiom: Idiom) -> bool:
    """Whether a fitting candidate passes the rest, now that it is scored."""
    is_wanted = idiom.score <= filters.max_score and (filters.literal or idiom.score < LITERAL_FROM)
    return is_wanted and not (filters.unlisted and idiom.sources)


def _forms(word: str, language: Language) -> set[str]:
    return {word} if word in language.words.closed else language.morphology.family(word)


def shortlist(
    search: SavedSearch, left: Sequence[Prospect], filters: Filters
) -> list[Idiom] | Missing:
    """The list, if the search holds all that it takes. `left` is in the search's order."""
    method, top = filters.method, filters.top or None
    screens = method != "terms" and len(search.candidates) > SCORED_OUTRIGHT
    if not screens and len(search.candidates) <= SCORED_OUTRIGHT:
        # Then one search answers every request.
        if missing := _missing(search, "rows", search.candidates):
            return missing
        if method != "terms" and (missing := _missing(search, "lin_ranks", search.candidates)):
            return missing
    if screens:
        left = left[: top and max(_SCREENED * top, _FEWEST_SCREENED)]
        screened = [each for each in left if each.doubtful or (top and method == "score")]
        if missing := _missing(search, "estimates", screened):
            return missing
        left = [c for c in left if not c.doubtful or search.estimates[c.phrase] < HOPELESS]
    if method == "score":
        if screens and top:
            by_estimate = sorted(left, key=lambda each: search.estimates[each.phrase])
            chosen = set(by_estimate[: max(round(_SCORED * top), SCORED_OUTRIGHT)])
            left = [each for each in left if each in chosen]
        rows = _first(search, left, filters, None)
        # The sort is stable, so the search's order breaks ties.
        return rows if isinstance(rows, Missing) else sorted(rows, key=lambda row: row.score)[:top]
    if method == "lin":
        if missing := _missing(search, "lin_ranks", left):
            return missing
        ranked = [each for each in left if search.lin_ranks[each.phrase]]
        left = sorted(ranked, key=lambda each: search.lin_ranks[each.phrase] or [])
    return _first(search, left, filters, top)


def _missing(
    search: SavedSearch,
    field: Literal["estimates", "lin_ranks", "rows"],
    among: Sequence[Prospect],
) -> Missing | None:
    known = getattr(search, field)
    lacking = [each for each in among if each.phrase not in known]
    return Missing(field, lacking) if lacking else None


def _first(
    search: SavedSearch, ordered: Sequence[Prospect], filters: Filters, top: int | None
) -> list[Idiom] | Missing:
    """The first rows that the filters admit. Nothing past them needs a score."""
    found: list[Idiom] = []
    for at, each in enumerate(ordered):
        if len(found) == top:
            break
        if each.phrase not in search.rows:
            unscored = [later for later in ordered[at:] if later.phrase not in search.rows]
            return Missing("rows", unscored[: top and max(top - len(found), _FEWEST_AT_ONCE)])
        if (row := search.rows[each.phrase]) and _admits(filters, row):
            found.append(row)
    return found
