"""The choices that a caller makes, as one class for each job.

A field here is all that an option needs. Its flag and variable, its field in a request, its
keyword, its range and its help are made from it.
"""

# `option` gives a dataclass's field, and not a default that its instances would share.
# ruff: noqa: RUF009

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, Union, get_args, get_origin

from compositionality.errors import SettingError
from compositionality.results import Kind, UseLabel

if TYPE_CHECKING:
    from compositionality.dictionaries.selection import Choice

LanguageCode = Literal["en"]
Preset = Literal["phrase", "paper", "first_sense"]
Method = Literal["score", "lin", "terms"]
Sort = Literal["document", "left", "right", "literalness"]
Pattern = Literal[
    "noun-noun",
    "adjective-noun",
    "verb-object",
    "verb-particle",
    "verb-phrase",
    "noun-phrase",
    "prepositional",
    "other",
]

MAX_WORDS = 10
MAX_CHARACTERS = 200
LITERAL_FROM = 0.6
"""The score from which a phrase is labelled `literal`."""
PAGE = 50
JUDGED = 500
"""A sort or filter by literalness judges a sample of this size, unless it is given another."""
_KEY = "option"


@dataclass(frozen=True)
class Option:
    """One field of a job's class, as the front ends read it."""

    default: Any
    help: str
    least: float | None = None
    most: float | None = None
    exclusive: bool = False
    """Whether `least` and `most` themselves are out of range."""
    items: Literal["names", "files", "phrases"] = "names"
    """What a list holds. Commas and spaces part names, commas part files, and nothing phrases."""
    metavar: str | None = None
    request_limit: int | None = None
    """The highest number, or the longest list, that a request may give."""
    in_requests: bool = True
    """False where that is the server's to decide."""
    by_output: bool = False
    """Whether the default follows the form of the output, so that a front end leaves it unset."""
    written: Any = None
    """The type of a flag or a request's field. Give it where Python may pass other things too."""
    name: str = ""

    @functools.cached_property
    def optional(self) -> bool:
        return NoneType in get_args(self.written)

    @functools.cached_property
    def _bare(self) -> Any:
        is_union = get_origin(self.written) in (Union, UnionType)
        return get_args(self.written)[0] if is_union else self.written

    @functools.cached_property
    def shape(self) -> Literal["one", "list", "pairs"]:
        origin = get_origin(self._bare)
        return "one" if origin in (None, Literal) else "pairs" if origin is Mapping else "list"

    @functools.cached_property
    def value(self) -> Any:
        """Of the one value, or of each: `bool`, `int`, `float`, `str`, `Path` or a `Literal`."""
        return self._bare if self.shape == "one" else get_args(self._bare)[0]

    def check(self, given: Any) -> None:
        if self.shape == "one" and not (self.optional if given is None else self._takes(given)):
            raise SettingError(f"{self.name} is {given!r}: {self._remedy()}.")

    def _takes(self, given: Any) -> bool:
        if self.value in (int, float):
            if not isinstance(given, Integral if self.value is int else Real):
                return False
            if self.exclusive and given in (self.least, self.most):
                return False
            number: Any = given
            is_enough = self.least is None or number >= self.least
            return bool(is_enough and (self.most is None or number <= self.most))
        if self.value is bool:
            return given in (True, False)
        if choices := get_args(self.value):
            return given in choices
        return isinstance(given, str | PathLike if self.value is Path else str)

    def _remedy(self) -> str:
        if choices := get_args(self.value):
            *others, last = choices
            return f"use {', '.join(others)} or {last}" if others else f"use {last}"
        kinds = {int: "a whole number", float: "a number", bool: "True or False", Path: "a path"}
        wanted = f"give {kinds.get(self.value, 'a string')}"
        if self.least is None:
            return wanted if self.most is None else f"{wanted}, {self.most} or less"
        if self.most is None:
            return f"{wanted}, {self.least} or more"
        if self.exclusive:
            return f"{wanted} between {self.least} and {self.most}, such as {self.default}"
        return f"{wanted} from {self.least} to {self.most}"


def option(default: Any, help: str, **details: Any) -> Any:
    """A field of a job's class. `details` are the other fields of `Option`."""
    metadata = {_KEY: Option(default, help, **details)}
    if isinstance(default, dict):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


@functools.cache
def declared(job: type) -> dict[str, Option]:
    """The options of a job's class, by name.

    >>> declared(Filters)["min_count"].default
    5
    """
    found = ((each, each.metadata[_KEY]) for each in fields(job) if each.metadata)
    return {f.name: replace(it, name=f.name, written=it.written or f.type) for f, it in found}


@dataclass(frozen=True)
class Job:
    """Checks each single value. Lists, and what only Python may pass, are checked where read."""

    def __post_init__(self) -> None:
        job: type = type(self)
        for each in fields(self):
            if each.metadata and not each.metadata[_KEY].written:
                declared(job)[each.name].check(getattr(self, each.name))


def _dictionaries() -> Any:
    return option(
        None,
        "The dictionaries to consult: `wordnet`, `idioms`, an added one, a glossary's file (not in "
        "a request), or `none`. By default, WordNet, our idioms and all that were added, or those "
        "that the service or the object was opened with.",
        written=Sequence[str] | None,
        items="files",
        request_limit=20,
    )


def _phrases(help: str) -> Any:
    return option((), help, items="phrases", request_limit=5000)


@dataclass(frozen=True)
class Settings(Job):
    """How phrases are scored. `Scorer.score` takes each field as a keyword."""

    metrics: tuple[str, ...] | None = option(
        None,
        "Only these, of `score` and the metrics that `methods` lists. Without `score` among them, "
        "the score is null.",
    )
    explain: bool = option(
        False, "Give the evidence: contributions, examples, ranked lists and Lin's table."
    )
    examples: bool = option(True, "Whether the corpus may be quoted.", in_requests=False)
    substitutes: Mapping[str, str] = option(
        {},
        "Your own near-synonym for a word, for the ranked lists.",
        metavar="WORD=SUBSTITUTE,...",
        request_limit=1000,
    )
    preset: Preset = option(
        "phrase",
        "How the ranked lists are made: from the `phrase`'s own contexts; from its words', to the "
        "letter of Lioma and Hansen's `paper` of 2017; or as that with better near-synonyms "
        "(`first_sense`). It never changes the score.",
    )
    list_length: int = option(1000, "The length of a ranked list.", least=2, most=100_000)
    top_documents: int = option(
        100, "The documents that vote for a near-synonym.", least=1, most=10_000
    )
    lin_level: float = option(
        0.95, "The confidence level of Lin's intervals.", least=0, most=1, exclusive=True
    )
    dictionaries: "Choice" = _dictionaries()


@dataclass(frozen=True)
class AnnotateOptions(Job):
    """What is marked. `Annotator.annotate` takes each field as a keyword."""

    threshold: float | None = option(
        None,
        "Mark only the phrases that score below this. With no corpus it holds for literalness. By "
        "default a dictionary's idioms are marked whatever their score.",
        least=0,
        most=1,
    )
    allow: Iterable[str] = _phrases("Phrases that are always marked.")
    deny: Iterable[str] = _phrases("Phrases that are never marked.")
    kinds: Iterable[str] | None = option(
        None,
        f"Only phrases of these kinds: {', '.join(get_args(Kind))}.",
        written=Sequence[Kind] | None,
        metavar="KIND,...",
    )
    literal: bool = option(False, "Keep the literal uses of idioms too, with the label `literal`.")
    dictionaries: "Choice" = _dictionaries()
    language: str | None = option(
        None,
        "The text's language. By default it is detected, and another language gets no verdict.",
        written=LanguageCode | None,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "kinds", checked_kinds(self.kinds))


@dataclass(frozen=True)
class Filters(Job):
    """Which phrases are listed, and in what order. `discover` takes each field as a keyword."""

    pattern: Pattern | None = option(None, "Only phrases of this shape.")
    min_count: int = option(5, "The fewest occurrences, in all forms.", least=1)
    min_documents: int = option(2, "The fewest documents.", least=1)
    max_score: float = option(1.0, "The highest score.", least=0, most=1)
    contains: str | None = option(
        None, "Only phrases with this word, or these words, in any form.", metavar="WORD"
    )
    names: Literal["exclude", "include", "only"] = option(
        "exclude", "Whether to `exclude` proper names, `include` them, or list `only` them."
    )
    fillers: bool = option(False, 'Keep fillers such as "of course" and "in terms of".')
    exclude: Sequence[str] = _phrases("Known terms to leave out, in any of their forms.")
    dictionaries: "Choice" = _dictionaries()
    unlisted: bool = option(False, "Only phrases that no dictionary in use has.")
    literal: bool = option(
        True,
        "Keep the phrases that are labelled `literal`. By default, every output but `synonyms` "
        "does.",
        by_output=True,
    )
    method: Method = option(
        "score", "What the ranking goes by. `terms` ranks the corpus's terminology."
    )
    top: int | None = option(100, "How many to list; 0 is all.", least=0)
    reference: Path | str | None = option(
        None,
        "The index of general English that terms are compared with. Default: the starter index.",
        in_requests=False,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "exclude", checked_phrases(self.exclude, "exclude"))

    @property
    def cut_off(self) -> float:
        """No listed phrase has a higher score."""
        return float(self.max_score if self.literal else min(self.max_score, LITERAL_FROM))


@dataclass(frozen=True)
class ConcordanceOptions(Job):
    """Which uses are listed, and how. `Scorer.concordance` takes each field as a keyword."""

    sort: Sort = option(
        "document", "The corpus's order, the words to one side, or the most idiomatic use first."
    )
    reverse: bool = option(False, "The opposite order.")
    label: UseLabel | None = option(None, "Only the figurative uses, or only the literal ones.")
    form: str | None = option(None, "Only the uses in this one of the phrase's forms.")
    sample: int | None = option(
        None,
        "Only so many uses, drawn at random before `label` is applied. Without it, a sort or "
        f"filter by literalness judges a sample of {JUDGED}.",
        least=1,
        request_limit=100_000,
    )
    seed: int = option(0, "The same seed draws the same sample.", least=0)
    literalness: bool = option(False, "Judge each line of the page.")
    context: int = option(10, "The words on each side.", least=1, most=50)
    offset: int = option(0, "The lines to skip.", least=0)
    limit: int | None = option(
        PAGE,
        f"The most lines. By default {PAGE}, and all for CSV.",
        least=1,
        request_limit=100_000,
        by_output=True,
    )
    dictionaries: "Choice" = _dictionaries()

    @property
    def selects_by_literalness(self) -> bool:
        """Whether uses must be judged before anyone can tell which stand on the page."""
        return self.sort == "literalness" or self.label is not None

    @property
    def judges(self) -> bool:
        """Whether the lines get their literalness."""
        return self.literalness or self.selects_by_literalness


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


def checked_phrases(phrases: Iterable[str], name: str) -> tuple[str, ...]:
    listed = None if isinstance(phrases, str) or not isinstance(phrases, Iterable) else (*phrases,)
    if listed is None or not all(isinstance(phrase, str) for phrase in listed):
        raise SettingError(f'{name} takes a list of phrases, such as ["red tape"].')
    return listed
