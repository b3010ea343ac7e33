"""A phrase that a search has found and not yet scored."""

from dataclasses import dataclass

from compositionality.discovery.candidates.analysis import Role
from compositionality.matching.wordings import Pattern
from compositionality.methods.base import Query
from compositionality.scoring.scorer import Scorer
from compositionality.store.matching import marks_of
from compositionality.text import tokens as text


@dataclass(frozen=True, slots=True)
class Prospect:
    phrase: str
    role: Role
    pattern: Pattern
    count: int
    """As `score` counts it."""
    documents: int
    worth: float | None
    """Its merit or its termhood. None for a dictionary's phrase, which needs neither."""
    listed: bool
    """Whether a dictionary is known to have it. Its score's entries have the last word."""
    doubtful: bool = False
    """Whether it is only listed: no dictionary calls it figurative, and it lacks the merit."""


def query_for(scorer: Scorer, phrase: str) -> Query:
    """The phrase as `score` reads and finds it."""
    return scorer.query(text.words(phrase), None, marks_of(phrase))


def candidate(
    phrase: str, query: Query, role: Role, worth: float | None, *, listed: bool
) -> Prospect:
    counts = len(query.matches), query.documents
    rounded = None if worth is None else round(worth, 3)
    return Prospect(phrase, role, query.phrase.pattern, *counts, rounded, listed)
