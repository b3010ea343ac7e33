"""A phrase as it is sought: its words' forms, their orders, and what may stand between them."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import get_args

from compositionality.options import Pattern as Pattern
from compositionality.text.tags import Tag

PATTERNS: tuple[Pattern, ...] = get_args(Pattern)


@dataclass(frozen=True)
class Variants:
    """A phrase under one reading of its words."""

    words: tuple[str, ...]
    tags: tuple[Tag, ...]
    lemmas: tuple[str, ...]
    pattern: Pattern
    forms: tuple[tuple[str, ...], ...]
    """For each word, the forms that may stand in its place."""
    gap_words: tuple[str, ...]
    """The words of which one may follow the first word, as in "spill (the) beans"."""
    inflecting: tuple[bool, ...]
    """For each word, whether its form may vary."""

    @cached_property
    def content(self) -> tuple[int, ...]:
        """Where the words that carry meaning stand. A phrasal verb's particle is none of them."""
        return tuple(at for at, tag in enumerate(self.tags) if not tag.is_function)

    @property
    def is_verbal(self) -> bool:
        return self.pattern.startswith("verb")

    def inflects(self, at: int) -> bool:
        return self.inflecting[at]

    def base(self, at: int) -> str:
        """A word without its inflection, where that may vary."""
        return self.lemmas[at] if self.inflects(at) else self.words[at]

    @cached_property
    def head(self) -> int:
        """The verb of a verbal phrase, else the last word of the first run of content words."""
        if self.is_verbal or not self.content:
            return 0
        return next(at for at in self.content if at + 1 not in self.content)


class Role(Enum):
    WORD = auto()
    ARTICLE = auto()
    OWN_POSSESSIVE = auto()
    """The slot "one's", which only a pronoun fills."""
    POSSESSIVE = auto()
    OBJECT = auto()


class Opening(Enum):
    """What a text may put before a word."""

    NOTHING = auto()
    MODIFIERS = auto()
    """As in "kept very close tabs on"."""
    ADVERB = auto()
    """As in "came finally to terms"."""
    AUXILIARIES = auto()
    """As in "the beans have been spilled"."""


@dataclass(frozen=True)
class Step:
    """One word of the phrase."""

    role: Role
    forms: frozenset[str]
    relatives: frozenset[str]
    """Its other forms, and words that may replace it. Only a longer phrase is known by them."""
    opening: Opening = Opening.NOTHING
    gap_words: tuple[str, ...] = ()
    punctuation: int = 0
    """The tokenizer's flags for the punctuation that may stand before it."""


@dataclass(frozen=True)
class Wording:
    """A phrase's words in one order."""

    variants: Variants
    steps: tuple[Step, ...]
    reordered: bool = False
    """Whether the steps are other than one for each word, in the phrase's own order."""


def only(step: Step, *forms: str) -> Step:
    return replace(step, forms=frozenset(forms), relatives=frozenset())


def uninflected(wording: Wording) -> Wording:
    """The wording with each content word only as it is written."""
    variants = wording.variants
    steps = (
        only(step, variants.words[at]) if at in variants.content else step
        for at, step in enumerate(wording.steps)
    )
    return wording if wording.reordered else replace(wording, steps=tuple(steps))
