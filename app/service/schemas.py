"""The bodies of requests and answers. Results are the library's own records."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from app.service.refusals import Fault, RefusalError
from compositionality import METRICS
from compositionality.matching.wordings import PATTERNS
from compositionality.options import (
    MAX_CHARACTERS,
    MAX_LIST_LENGTH,
    MAX_TOP_DOCUMENTS,
    Preset,
    Settings,
)
from compositionality.results import Idiom, Judgement, Kind, Notice, Record, Result, Span

MAX_SUBSTITUTES = 1000
MAX_TERMS = 5000
MAX_DICTIONARIES = 20
MAX_PAGE = 100_000

if TYPE_CHECKING:
    MetricName = str
    Pattern = str
else:
    MetricName = Literal[("score", *METRICS)]
    Pattern = Literal[tuple(PATTERNS)]

Term = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Terms = Annotated[list[Term], Field(max_length=MAX_TERMS, fail_fast=True)]
Names = Annotated[list[Term], Field(max_length=MAX_DICTIONARIES, fail_fast=True)]
Language = Literal["en"]
Offset = Annotated[int, Field(ge=0, le=10**12)]


class Body(BaseModel):
    """Strict, so that a misspelt field or a number in quotes is refused and not ignored."""

    model_config = ConfigDict(strict=True, extra="forbid", use_attribute_docstrings=True)


class WithDictionaries(Body):
    dictionaries: Names | None = None
    """The names of those to consult, such as `wordnet` and `idioms`, or `none`. By default, the
    service's own."""


class OfTexts(WithDictionaries):
    language: Language | None = None
    """By default it is detected, and a text in another language gets no verdict."""


class ScoreRequest(WithDictionaries):
    """Either `phrase` or `phrases`, and how to score them."""

    phrase: str | None = None
    """One phrase of two to ten words."""
    phrases: Annotated[list[str | None], Field(fail_fast=True)] | None = None
    """Several. One that cannot be scored gets its own `error`, and the rest are answered."""
    metrics: Annotated[list[MetricName], Field(max_length=100, fail_fast=True)] | None = None
    """The metrics wanted; all by default. Without `score` among them, the score is null."""
    explain: bool = False
    """Adds `evidence`: contributions, examples, ranked lists and Lin's table."""
    substitutes: dict[Term, Term] = Field(default_factory=dict, max_length=MAX_SUBSTITUTES)
    """Word to your own near-synonym, for the ranked lists."""
    preset: Preset = Settings.preset
    """How the ranked lists are made. `phrase` compares the contexts of the phrase itself with
    those of its words. `paper` is Lioma and Hansen 2017 to the letter, whose lists come from the
    words alone, and `first_sense` is that with better near-synonyms. `GET /methods?preset=`
    explains each metric under each."""
    list_length: int = Field(Settings.list_length, ge=2, le=MAX_LIST_LENGTH)
    """The length of a ranked list."""
    top_documents: int = Field(Settings.top_documents, ge=1, le=MAX_TOP_DOCUMENTS)
    """The documents that vote for a near-synonym."""
    lin_level: float = Field(Settings.lin_level, gt=0, lt=1)
    """The confidence level of Lin's intervals."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.phrase is None) == (self.phrases is None):
            raise ValueError('Give either "phrase" or "phrases"')
        return self

    def all_phrases(self) -> list[str]:
        return [self.phrase] if self.phrase is not None else [p or "" for p in self.phrases or []]

    def choices(self) -> dict[str, Any]:
        """The fields of `Settings` that the request sets."""
        chosen = self.model_dump(exclude={"phrase", "phrases", "dictionaries"}, exclude_unset=True)
        if self.metrics is not None:
            chosen["metrics"] = tuple(self.metrics)
        return chosen


class AnnotateRequest(OfTexts):
    """Either `text`, which may be a search query, or `texts`."""

    text: str | None = None
    """Raw text. Markup and placeholders such as `{name}` are left alone."""
    texts: Annotated[list[str | None], Field(fail_fast=True)] | None = None
    """Several texts. The limit on characters holds for them all together. One that cannot be
    read gets its own `error`, and the rest are answered."""
    threshold: Annotated[float, Field(ge=0, le=1)] | None = None
    """Only phrases that score below this are marked. By default it follows the evidence."""
    allow: Terms = Field(default_factory=list)
    """Phrases to mark whatever their score."""
    deny: Terms = Field(default_factory=list)
    """Phrases never to mark."""
    kinds: Annotated[list[Kind], Field(max_length=100, fail_fast=True)] | None = None
    """Only phrases of these kinds; all by default."""
    literal: bool = False
    """Keeps an idiom's literal uses too, with the label `literal`."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError('Give either "text" or "texts"')
        return self

    def all_texts(self) -> list[str]:
        return [self.text] if self.text is not None else [text or "" for text in self.texts or []]

    def choices(self) -> dict[str, Any]:
        """The keywords of `Annotator.mark`, but for the dictionaries."""
        return self.model_dump(exclude={"text", "texts", "dictionaries"})


class AskedUse(Body):
    """A phrase in a text."""

    phrase: str | None
    """Best in its dictionary form, such as "spill the beans"."""
    text: str | None
    """The sentence, or more."""
    start: Offset | None = None
    """With `end`, the offsets in code points of the occurrence that is meant, or of a part of it.
    Without them it is the first."""
    end: Offset | None = None
    """Where that occurrence ends."""


class JudgeRequest(OfTexts):
    """Uses of phrases."""

    uses: Annotated[list[AskedUse | None], Field(fail_fast=True)]
    """One that cannot be judged gets its own `error`, and the rest are answered."""


class IdiomsQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    method: Literal["score", "lin", "terms"] = Field(
        "score", description="What the ranking goes by. `terms` ranks the corpus's terminology."
    )
    pattern: Pattern | None = Field(None, description="Only phrases of this kind.")
    min_count: int = Field(5, ge=1, le=10**12, description="The fewest occurrences.")
    min_documents: int = Field(2, ge=1, le=10**12, description="The fewest documents.")
    max_score: float = Field(1, ge=0, le=1, description="The highest score.")
    contains: Term | None = Field(None, description="Only phrases with this word.")
    names: Literal["exclude", "include", "only"] = Field("exclude", description="Proper names.")
    fillers: bool = Field(False, description='Keep fillers such as "of course".')
    exclude: Terms = Field(
        default_factory=list, description="Known terms to leave out. An address holds 64 KiB."
    )
    wordnet_phrases: bool = Field(True, description="False hides all dictionaries' phrases.")
    dictionaries: Names = Field(
        default_factory=list, description="Those to consult, or `none`. By default, the service's."
    )
    unlisted: bool = Field(False, description="Only phrases that no dictionary in use has.")
    literal: bool | None = Field(
        None, description="Keep phrases labelled `literal`. By default, all but `synonyms` does."
    )
    keep_words: bool = Field(
        True,
        description="For `synonyms`: keep the words beside the token, so that no hit is lost.",
    )
    top: int = Field(0, ge=0, le=10**12, description="Cut the whole list to this many; 0 is all.")
    offset: int = Field(0, ge=0, le=10**12, description="The idioms to skip.")
    limit: int | None = Field(
        None, ge=1, le=MAX_PAGE, description="A page's size: 100 for JSON, else the whole list."
    )
    output: Literal["json", "csv", "synonyms"] | None = Field(
        None, description="`synonyms` is a file for Solr or Elasticsearch. By default, by `Accept`."
    )

    def filters(self) -> dict[str, Any]:
        """The fields of `discovery.Filters`."""
        chosen = self.model_dump(
            exclude={"method", "top", "offset", "limit", "output", "keep_words"}
        )
        names = ",".join(self.dictionaries).split(",")
        return chosen | {
            "contains": self.contains or None,
            "exclude": tuple(self.exclude),
            "dictionaries": tuple(filter(None, map(str.strip, names))) or None,
        }


@dataclass(frozen=True)
class Scores(Record):
    """One result for each phrase, in the request's order."""

    signature: str
    """Names everything that the numbers depend on."""
    results: list[Result]


@dataclass(frozen=True)
class Annotation(Record):
    """The idiomatic phrases of a text, in order and without overlaps."""

    signature: str
    spans: list[Span]
    warnings: list[Notice]
    """What the service lacks, and did without."""


@dataclass(frozen=True)
class MarkedText(Record):
    """The idiomatic phrases of one text, in order and without overlaps."""

    spans: list[Span]
    error: Notice | None = None
    """Set where the text could not be read. Its `spans` are then empty, and say nothing."""


@dataclass(frozen=True)
class Annotations(Record):
    """One result for each of `texts`, in the request's order."""

    signature: str
    results: list[MarkedText]
    warnings: list[Notice]
    """What the service lacks, and did without."""


@dataclass(frozen=True)
class Judgements(Record):
    """One result for each use, in the request's order."""

    signature: str
    results: list[Judgement]


@dataclass(frozen=True)
class IdiomsPage(Record):
    """One page of the corpus's idioms, the most idiomatic first, or of its terms."""

    signature: str
    total: int
    """The idioms that pass the filters, on all pages."""
    offset: int
    limit: int
    cut_off: float
    """No phrase of the list has a higher score."""
    results: list[Idiom]


@dataclass(frozen=True)
class Phrases(Record):
    """The phrases of a file, in its order."""

    phrases: list[str]


@dataclass(frozen=True)
class Health(Record):
    """The service is up and has an index open."""

    status: Literal["ok"]
    version: str
    needs_key: bool
    """Whether the other routes ask for an API key."""


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        message = f"These are {count:,} {what}, and a request takes {limit:,}. Split them."
        raise refuse_field(f"too_many_{what}", message, what)


def refuse_field(code: str, message: str, *where: str) -> RefusalError:
    return RefusalError(422, code, message, detail=[Fault(["body", *where], message, code)])
