"""What a caller asks of the list, and which candidates that leaves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from compositionality.dictionaries.base import spelling
from compositionality.dictionaries.selection import Choice
from compositionality.discovery.candidate import Candidate
from compositionality.discovery.candidates.analysis import Role
from compositionality.errors import SettingError
from compositionality.languages.en.words import CLOSED_CLASSES
from compositionality.matching.matcher import checked, phrase_list
from compositionality.matching.wordings import PATTERNS, Pattern
from compositionality.results import Idiom
from compositionality.scoring.weights import LITERAL_FROM
from compositionality.text import tokens as text
from compositionality.text.language import Language

Names = Literal["exclude", "include", "only"]


@dataclass(frozen=True)
class Filters:
    """Which phrases are listed. `discover` takes each field as a keyword."""

    pattern: Pattern | None = None
    """Only phrases of this shape, such as `verb-object`."""
    min_count: int = 5
    """The fewest occurrences, in all forms."""
    min_documents: int = 2
    """The fewest documents."""
    max_score: float = 1.0
    """The highest score that is listed."""
    contains: str | None = None
    """A word, in any of its forms, or several that must all be there."""
    names: Names = "exclude"
    """Whether to `exclude` proper names, `include` them, or list `only` them."""
    fillers: bool = False
    """Whether to keep the likes of "of course" and "in terms of"."""
    exclude: Sequence[str] = ()
    """Known terms to leave out, in any of their forms."""
    wordnet_phrases: bool = True
    """False hides WordNet's phrases, and all other dictionaries, from the search and the score."""

    dictionaries: Choice = None
    """The dictionaries to consult, as for `Scorer.score`; None is the scorer's own."""
    unlisted: bool = False
    """Whether to keep only the phrases that none of the dictionaries in use has."""
    literal: bool = True
    """False leaves out the phrases that are labelled `literal`."""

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
    def kinds(self) -> list[Role]:
        wanted: dict[Role, bool] = {
            "plain": self.names != "only",
            "name": self.names != "exclude",
            "filler": self.fillers and self.names != "only",
        }
        return [kind for kind in wanted if wanted[kind]]

    @property
    def cut_off(self) -> float:
        """No listed phrase has a higher score."""
        return float(self.max_score if self.literal else min(self.max_score, LITERAL_FROM))

    def fitting(self, candidates: Iterable[Candidate], language: Language) -> list[Candidate]:
        """The candidates that pass all that can be told without their score, in their order."""
        wanted = [_forms(word, language) for word in text.words(self.contains or "")]
        if self.contains and not wanted:
            return []
        known, roles = phrase_list(self.exclude, language, "exclude"), self.kinds
        return [
            each
            for each in candidates
            if each.role in roles
            and self.pattern in (None, each.pattern)
            and each.count >= self.min_count
            and each.documents >= self.min_documents
            and not (self.unlisted and each.listed)
            and all(not forms.isdisjoint(spelling(each.phrase).split()) for forms in wanted)
            and not known.holds(each.phrase)
        ]

    def admits(self, idiom: Idiom) -> bool:
        """Whether a fitting candidate passes the rest, now that it is scored."""
        is_wanted = self.literal or idiom.score < LITERAL_FROM
        return is_wanted and idiom.score <= self.max_score and not (self.unlisted and idiom.sources)


def _forms(word: str, language: Language) -> set[str]:
    return {word} if word in CLOSED_CLASSES else language.morphology.family(word)
