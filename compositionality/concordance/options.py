"""Which of a phrase's uses a concordance lists, and how."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from compositionality.errors import SettingError
from compositionality.results import UseLabel

if TYPE_CHECKING:
    from compositionality.dictionaries.selection import Choice

Sort = Literal["document", "left", "right", "literalness"]

PAGE = 50
MAX_CONTEXT = 50
JUDGED = 500
"""A sort or filter by literalness judges a sample of this size, unless it is given another."""


@dataclass(frozen=True)
class Options:
    """`Scorer.concordance` takes each field as a keyword."""

    sort: Sort = "document"
    """The corpus's order, the words to one side, or the most idiomatic use first."""
    reverse: bool = False
    label: UseLabel | None = None
    """Only the figurative uses, or only the literal ones."""
    form: str | None = None
    """Only the uses in this one of the phrase's forms."""
    sample: int | None = None
    """Only so many uses, drawn at random before `label` is applied."""
    seed: int = 0
    literalness: bool = False
    """Judge the lines of the page, though neither `sort` nor `label` needs it."""
    context: int = 10
    """The words on each side."""
    offset: int = 0
    limit: int | None = PAGE
    """The most lines; None is all."""
    dictionaries: "Choice" = None
    """Those that bear on literalness; None is the scorer's own."""

    def __post_init__(self) -> None:
        if self.sort not in (sorts := get_args(Sort)):
            raise SettingError(f"Unknown sort {self.sort!r}: choose from {', '.join(sorts)}.")
        if self.label not in (None, *get_args(UseLabel)):
            raise SettingError(f"Unknown label {self.label!r}: use idiomatic or literal.")
        if not isinstance(self.form, str | None):
            raise SettingError(f"A form is a string, not {self.form!r}.")
        for name, least in (("sample", 1), ("limit", 1), ("seed", 0), ("offset", 0)):
            value = getattr(self, name)
            if value is None and name in ("sample", "limit"):
                continue
            if not isinstance(value, int) or value < least:
                raise SettingError(f"{name} is {value!r}: give a whole number, {least} or more.")
        if not isinstance(self.context, int) or not 1 <= self.context <= MAX_CONTEXT:
            raise SettingError(f"context is {self.context!r}: give 1 to {MAX_CONTEXT} words.")

    @property
    def selects_by_literalness(self) -> bool:
        """Whether uses must be judged before anyone can tell which stand on the page."""
        return self.sort == "literalness" or self.label is not None

    @property
    def judges(self) -> bool:
        return self.literalness or self.selects_by_literalness
