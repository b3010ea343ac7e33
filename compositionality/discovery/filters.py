"""What a caller asks of the list, and which candidates that leaves."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from compositionality import text
from compositionality.discovery.candidates.reading import Kind
from compositionality.discovery.survey import Candidate
from compositionality.english.grammar import CLOSED_CLASSES, Tag
from compositionality.english.lexicon import Lexicon
from compositionality.errors import SettingError
from compositionality.phrases.tagging import PATTERNS, Pattern
from compositionality.phrases.text_matching import checked

Names = Literal["exclude", "include", "only"]

MOST_SCORED: dict[Kind, int] = {"plain": 5000, "name": 500, "filler": 300}
FEWEST_SCORED = 100
"""Where fewer candidates pass the filters and are worth a score, the next best fill up to this."""


@dataclass(frozen=True)
class Filters:
    """Which phrases are listed. `discover` takes each field as a keyword."""

    pattern: Pattern | None = None
    min_count: int = 5
    min_documents: int = 2
    max_score: float = 1.0
    """The list has no cut-off of its own, and ends in phrases that scored as literal."""
    contains: str | None = None
    """A word, in any of its forms, or several that must all be there."""
    names: Names = "exclude"
    fillers: bool = False
    """Whether to keep the likes of "of course" and "in terms of"."""
    exclude: Sequence[str] = ()
    """Known terms to leave out, in any of their forms."""
    wordnet_phrases: bool = True
    """False hides WordNet's phrases from the search and from the score."""

    def __post_init__(self) -> None:
        if self.pattern is not None and self.pattern not in PATTERNS:
            raise SettingError(f"Unknown pattern {self.pattern!r}: use {', '.join(PATTERNS)}.")
        if self.names not in get_args(Names):
            raise SettingError(f"names is {self.names!r}: use exclude, include or only.")
        for name in ("min_count", "min_documents"):
            value = getattr(self, name)
            if not isinstance(value, int) or value < 1:
                raise SettingError(f"{name} is {value!r}: give a whole number, 1 or more.")
        if not (isinstance(self.max_score, int | float) and 0 <= self.max_score <= 1):
            raise SettingError(f"max_score is {self.max_score!r}: give a number from 0 to 1.")
        if not isinstance(self.contains, str | None):
            raise SettingError(f'contains is {self.contains!r}: give a word, such as "hand".')
        object.__setattr__(self, "exclude", checked(self.exclude, "exclude"))

    @property
    def kinds(self) -> list[Kind]:
        wanted: dict[Kind, bool] = {
            "plain": self.names != "only",
            "name": self.names != "exclude",
            "filler": self.fillers and self.names != "only",
        }
        return [kind for kind in wanted if wanted[kind]]


def standing(candidates: Sequence[Candidate], least_merit: float) -> list[Candidate]:
    """The candidates that every search scores. They come, and stay, in order of merit."""
    chosen = []
    for kind, most in MOST_SCORED.items():
        own = [candidate for candidate in candidates if candidate.kind == kind][:most]
        chosen += [
            candidate
            for rank, candidate in enumerate(own)
            if kind != "plain" or candidate.merit >= least_merit or rank < FEWEST_SCORED
        ]
    return chosen


def shortlist(
    candidates: Sequence[Candidate], scored: Container[str], filters: Filters, lexicon: Lexicon
) -> list[Candidate]:
    """The candidates to list, if their scored counts pass too. `exclude` is not applied."""
    wanted = [_forms(word, lexicon) for word in text.words(filters.contains or "")]
    if filters.contains and not wanted:
        return []
    chosen = []
    for kind in filters.kinds:
        fitting = [
            candidate
            for candidate in candidates
            if candidate.kind == kind
            and filters.pattern in (None, candidate.pattern)
            and _has_all(candidate.phrase, wanted)
        ]
        # The score counts a few more forms than the search does, so its count has the last word.
        chosen += [candidate for candidate in fitting if candidate.phrase in scored]
        common = [
            candidate
            for candidate in fitting
            if candidate.count >= filters.min_count and candidate.documents >= filters.min_documents
        ]
        chosen += [c for c in common[:FEWEST_SCORED] if c.phrase not in scored]
    return chosen


def _forms(word: str, lexicon: Lexicon) -> set[str]:
    tags = [analysis.tag for analysis in lexicon.morphology.analyses(word)] or [Tag.UNKNOWN]
    return (
        {word}
        if word in CLOSED_CLASSES
        else {f for t in tags for f in lexicon.morphology.forms(word, t)}
    )


def _has_all(phrase: str, wanted: Iterable[set[str]]) -> bool:
    return all(not forms.isdisjoint(phrase.split()) for forms in wanted)
