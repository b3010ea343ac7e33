"""The bodies of requests and answers. Results are the library's own records."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from app.service.asking import MAX_NUMBER, Asked, Body, with_options
from app.service.refusals import refuse_field
from compositionality import METRICS
from compositionality.options import AnnotateOptions, Filters, Settings
from compositionality.results import Idiom, Judgement, Notice, Record, Result, Span

MAX_PAGE = 100_000

Offset = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
if TYPE_CHECKING:
    MetricName = str
else:
    MetricName = Literal[("score", *METRICS)]


@with_options(Settings, metrics={"written": list[MetricName] | None})
class ScoreRequest(Body):
    """Either `phrase` or `phrases`, and how to score them."""

    phrase: str | None = None
    """One phrase of two to ten words."""
    phrases: Annotated[list[str | None], Field(fail_fast=True)] | None = None
    """Several. One that cannot be scored gets its own `error`, and the rest are answered."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.phrase is None) == (self.phrases is None):
            raise ValueError('Give either "phrase" or "phrases"')
        return self

    def all_phrases(self) -> list[str]:
        return [self.phrase] if self.phrase is not None else [p or "" for p in self.phrases or []]


@with_options(AnnotateOptions)
class AnnotateRequest(Body):
    """Either `text`, which may be a search query, or `texts`."""

    text: str | None = None
    """Raw text. Markup and placeholders such as `{name}` are left alone."""
    texts: Annotated[list[str | None], Field(fail_fast=True)] | None = None
    """Several texts. The limit on characters holds for them all together. One that cannot be
    read gets its own `error`, and the rest are answered."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError('Give either "text" or "texts"')
        return self

    def all_texts(self) -> list[str]:
        return [self.text] if self.text is not None else [text or "" for text in self.texts or []]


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


@with_options(AnnotateOptions, "dictionaries", "language")
class JudgeRequest(Body):
    """Uses of phrases."""

    uses: Annotated[list[AskedUse | None], Field(fail_fast=True)]
    """One that cannot be judged gets its own `error`, and the rest are answered."""


# The list comes in pages, so by default it is not cut.
@with_options(Filters, top={"default": 0})
class IdiomsQuery(Asked):
    keep_words: bool = True
    """For `synonyms`: keep the words beside the token, so that no hit is lost."""
    offset: Offset = 0
    """The idioms to skip."""
    limit: int | None = Field(None, ge=1, le=MAX_PAGE)
    """A page's size: 100 for JSON, else the whole list."""
    output: Literal["json", "csv", "synonyms"] | None = None
    """`synonyms` is a file for Solr or Elasticsearch. By default, by `Accept`."""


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
    """The service is up."""

    status: Literal["ok"]
    version: str
    needs_key: bool
    """Whether the other routes ask for an API key."""
    has_corpus: bool
    """False with `--index none`."""


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        message = f"These are {count:,} {what}, and a request takes {limit:,}. Split them."
        raise refuse_field(f"too_many_{what}", message, what)
