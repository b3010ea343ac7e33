"""The choices that a caller makes for each request."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Literal, get_args

from compositionality.errors import SettingError
from compositionality.results import Kind

if TYPE_CHECKING:
    from compositionality.dictionaries.selection import Choice

Preset = Literal["phrase", "paper", "first_sense"]

MAX_WORDS = 10
MAX_CHARACTERS = 200
MAX_LIST_LENGTH = 100_000
MAX_TOP_DOCUMENTS = 10_000


@dataclass(frozen=True)
class Settings:
    """How phrases are scored. `Scorer.score` takes each field as a keyword."""

    metrics: tuple[str, ...] | None = None
    """The metrics wanted, `score` among them; None is all."""
    explain: bool = False
    """Whether a result has its `evidence`."""
    examples: bool = True
    """Whether `explain` may quote the corpus."""
    substitutes: Mapping[str, str] = field(default_factory=dict)
    """Word to the caller's own near-synonym, for the ranked lists."""
    preset: Preset = "phrase"
    """How the ranked lists are made: from the phrase's own contexts, or from its words' as in
    Lioma and Hansen's `paper`. It never changes the score."""
    list_length: int = 1000
    """The length of a ranked list."""
    top_documents: int = 100
    """How many documents vote for a near-synonym."""
    lin_level: float = 0.95
    """The confidence level of Lin's intervals."""
    dictionaries: "Choice" = None
    """The names of the dictionaries to consult, or `none`; None is the scorer's own."""

    def __post_init__(self) -> None:
        if self.preset not in get_args(Preset):
            raise SettingError(f"Unknown preset {self.preset!r}: use phrase, paper or first_sense.")
        for name, least, most in (
            ("list_length", 2, MAX_LIST_LENGTH),
            ("top_documents", 1, MAX_TOP_DOCUMENTS),
        ):
            value = getattr(self, name)
            if not isinstance(value, int) or not least <= value <= most:
                raise SettingError(f"{name} is {value!r}: give a whole number, {least} to {most}.")
        if not 0 < self.lin_level < 1:
            raise SettingError(f"lin_level is {self.lin_level!r}: give a share, such as 0.95.")


@dataclass(frozen=True)
class AnnotateOptions:
    """What is marked. `Annotator.annotate` takes each field as a keyword."""

    threshold: float | None = None
    """Mark only the phrases that score below this. With no index it holds for literalness."""
    allow: Iterable[str] = ()
    """Phrases that are always marked."""
    deny: Iterable[str] = ()
    """Phrases that are never marked."""
    kinds: Iterable[str] | None = None
    """Only the phrases of these kinds."""
    literal: bool = False
    """Whether to keep the literal uses of idioms too."""
    dictionaries: "Choice" = None
    """The names of the dictionaries to consult, or `none`; None is the annotator's own."""
    language: str | None = None
    """The text's language; None detects it."""

    def __post_init__(self) -> None:
        value = self.threshold
        if value is not None and not (isinstance(value, Real) and 0 <= value <= 1):
            raise SettingError(f"threshold is {value!r}: give a number from 0 to 1.")
        object.__setattr__(self, "kinds", checked_kinds(self.kinds))


def checked_kinds(kinds: Iterable[str] | str | None) -> frozenset[str] | None:
    """
    >>> sorted(checked_kinds("idiom, phrasal-verb"))
    ['idiom', 'phrasal_verb']
    """
    if kinds is None:
        return None
    given = kinds.split(",") if isinstance(kinds, str) else kinds
    chosen = frozenset(str(kind).strip().replace("-", "_") for kind in given)
    if unknown := sorted(chosen.difference(get_args(Kind))):
        raise SettingError(f"kinds has {unknown[0]!r}: choose from {', '.join(get_args(Kind))}.")
    return chosen
