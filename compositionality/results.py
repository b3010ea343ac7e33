"""What the library answers with. The HTTP bodies are these records, field for field."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

Label = Literal["idiomatic", "partly_literal", "literal", "unknown"]
UseLabel = Literal["idiomatic", "literal"]
Kind = Literal["idiom", "proverb", "phrasal_verb", "compound", "term"]
Confidence = Literal["low", "medium", "high"]


class Record:
    """Lets pydantic take each field's description from the string below it."""

    __pydantic_config__: ClassVar[Any] = {"use_attribute_docstrings": True}


@dataclass(frozen=True)
class Notice(Record):
    """A reason, a warning or an error."""

    code: str
    """Stable, for programs."""
    message: str
    """For people."""


@dataclass(frozen=True)
class MetricValue(Record):
    """One metric for one phrase."""

    value: float | None
    """The raw figure, or null where the metric has nothing to say."""
    direction: Literal[1, -1]
    """1 where higher means more compositional, else -1."""
    reason: Notice | None = None
    """Why the value is null, and what to do."""
    parts: dict[str, float] | None = None
    """The figures behind a composite value."""
    scaled: float | None = None
    """The value on the scale of the score, from 0 (idiomatic) to 1 (literal), allowing for how
    rare the phrase is. Null without a value, and for ranked lists that are made from the words
    alone, as with the presets `paper` and `first_sense`."""


@dataclass(frozen=True)
class WordLiteralness(Record):
    """How far one word keeps its own meaning in the phrase."""

    word: str
    literalness: float | None
    """From 0 to 1; null for a function word or without evidence."""


@dataclass(frozen=True)
class Perturbation(Record):
    """The phrase with one word replaced by a near-synonym."""

    phrase: str
    replaces: str
    substitute: str


@dataclass(frozen=True)
class Form(Record):
    """One spelling or inflection that counts toward the phrase's frequency."""

    form: str
    count: int


@dataclass(frozen=True)
class Contribution(Record):
    """What one kind of evidence adds to the score."""

    name: str
    description: str
    value: float
    """Positive toward literal. The baseline and all contributions sum to the score."""


@dataclass(frozen=True)
class Example(Record):
    """A sentence of the corpus in its original spelling."""

    document: str
    """The document's id."""
    text: str
    start: int
    """Where the phrase starts in `text`, in code points."""
    end: int
    literalness: float | None = None
    """Of this use, from 0 (idiomatic) to 1; null where it was not judged."""


@dataclass(frozen=True)
class DictionaryExample(Record):
    """A dictionary's sentence for a phrase."""

    text: str
    meaning: str | None
    """The meaning that it shows; null for a literal use."""


@dataclass(frozen=True)
class DictionaryEntry(Record):
    """What one dictionary says of a phrase."""

    phrase: str
    """The dictionary form."""
    source: str
    """The dictionary's name."""
    kind: Kind
    meanings: list[str]
    """The commonest first."""
    plain: list[str]
    """Plain rewordings, where any are known."""
    variants: list[str] = field(default_factory=list)
    """Other wordings of the phrase."""
    labels: list[str] = field(default_factory=list)
    """Such as `informal` or `UK`."""
    part_of_speech: str | None = None
    """Such as `noun` or `verb`, where the dictionary tells."""
    examples: list[DictionaryExample] = field(default_factory=list)
    clear: bool = False
    """Whether the phrase is so common and so plain that it troubles no reader."""


@dataclass(frozen=True)
class Substitute(Record):
    """The phrase with one word replaced by a neighbour from the corpus's word vectors."""

    phrase: str
    replaces: str
    substitute: str
    count: int
    pmi: float | None
    """Null where the corpus lacks this phrase in any wording."""
    in_any_wording: int | None = None
    """For a verb and its object, their count whatever stands between. The metric uses this one."""


@dataclass(frozen=True)
class ContextWord(Record):
    """A word that is commoner around the phrase than around the phrase's words alone."""

    word: str
    count: int
    """Its occurrences in the sampled contexts of the phrase."""
    keyness: float
    """Log-likelihood ratio against the contexts of the words alone."""


@dataclass(frozen=True)
class NearSynonym(Record):
    """How one word's substitute was chosen."""

    word: str
    substitute: str | None
    source: Literal["vote", "user", "function_word", "none"]
    candidates: list[str]
    """WordNet's candidates that occur in the corpus."""
    votes: dict[str, int]
    """Candidate to the number of top documents in which it is the most frequent."""


@dataclass(frozen=True)
class ListEntry(Record):
    """One weight of a ranked list."""

    weight: float
    terms: list[str]
    """The context terms that have this weight."""


@dataclass(frozen=True)
class RankedList(Record):
    """The ranked list of the phrase or of one perturbation."""

    phrase: str
    weights: list[float]
    """The whole list, descending."""
    head: list[ListEntry]
    """Its first entries, with their terms."""
    metrics: dict[str, float | None]
    """This perturbation against the phrase; empty for the phrase itself."""


@dataclass(frozen=True)
class TermWeights(Record):
    """One term in the ranked lists of the preset `phrase`. A list that lacks it gives it 0."""

    term: str
    phrase: float
    """Its weight in the phrase's list."""
    perturbations: float
    """Its mean weight in the perturbations' lists."""


@dataclass(frozen=True)
class RankedListEvidence(Record):
    """Every step of Lioma and Hansen's method."""

    near_synonyms: list[NearSynonym]
    original: RankedList
    perturbations: list[RankedList]
    shared: list[TermWeights] = field(default_factory=list)
    """With the preset `phrase`, the terms that add most to `cosrank`."""
    phrase_only: list[TermWeights] = field(default_factory=list)
    """With that preset, the phrase's heaviest terms that no perturbation's list has."""
    perturbations_only: list[TermWeights] = field(default_factory=list)
    """With that preset, the perturbations' heaviest terms that the phrase's list lacks."""


@dataclass(frozen=True)
class Collocation(Record):
    """One row of Lin's table."""

    phrase: str
    head: str
    modifier: str
    count: int
    mutual_information: float
    lower: float | None
    """Null where the interval has no lower end."""
    upper: float
    similarity: float | None = None
    """The substitute's thesaurus similarity to the word it replaces; null for the phrase."""
    overlaps: bool | None = None
    """Whether this interval overlaps the phrase's; null for the phrase."""


@dataclass(frozen=True)
class LinEvidence(Record):
    """The phrase's mutual information beside that of its substituted collocations."""

    relation: str
    level: float
    """The confidence level of the intervals."""
    collocation: Collocation
    substitutes: list[Collocation]
    similar_words: dict[str, dict[str, float]]
    """Each word's thesaurus entry: similar word to similarity."""


@dataclass(frozen=True)
class Evidence(Record):
    """What `explain` adds. A part is empty where its metric was not asked for."""

    pattern: str
    """How the phrase was read, such as `adjective-noun` or `verb-object`."""
    forms: list[Form]
    baseline: float | None = None
    """The score before any evidence."""
    contributions: list[Contribution] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    substitutes: list[Substitute] = field(default_factory=list)
    context_words: list[ContextWord] = field(default_factory=list)
    definition: str | None = None
    """WordNet's definition of the phrase, if it has one."""
    ranked_lists: RankedListEvidence | None = None
    lin: LinEvidence | None = None


@dataclass(frozen=True)
class Result(Record):
    """Everything known of one phrase."""

    phrase: str
    """The phrase as it was given."""
    tokens: list[str]
    frequency: int | None = None
    """Occurrences in the corpus, inflected forms included; null for what is no phrase."""
    documents: int | None = None
    """Documents that hold the phrase; null for what is no phrase."""
    score: float | None = None
    """From 0 (idiomatic) to 1 (literal); null without evidence."""
    label: Label = "unknown"
    confidence: Confidence = "low"
    """How clearly the evidence points one way."""
    words: list[WordLiteralness] = field(default_factory=list)
    metrics: dict[str, MetricValue] = field(default_factory=dict)
    perturbations: list[Perturbation] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    error: Notice | None = None
    """Set where the phrase cannot be scored."""
    evidence: Evidence | None = None
    """Set where `explain` was asked for."""
    entries: list[DictionaryEntry] = field(default_factory=list)
    """What each dictionary in use says of the phrase."""


@dataclass(frozen=True)
class Part(Record):
    """A run of a phrase's own words, by offsets in code points."""

    start: int
    end: int


@dataclass(frozen=True)
class Replacement(Record):
    """The edit that says a use plainly: `text` takes the place of what the offsets enclose."""

    start: int
    """It may reach beyond the span, to mend an article or to move an object."""
    end: int
    text: str


@dataclass(frozen=True)
class Span(Record):
    """One use of an idiomatic phrase in running text."""

    start: int
    """Offset in code points."""
    end: int
    text: str
    """The text between the offsets."""
    phrase: str
    """The phrase in its dictionary form."""
    score: float | None
    """The phrase's score in general, not that of this use; null without an index or evidence."""
    literalness: float | None = None
    """Of this use, from 0 (idiomatic) to 1; null without the model of uses."""
    label: UseLabel = "idiomatic"
    kind: Kind = "idiom"
    source: str = "corpus"
    """The dictionary that has the phrase; or else `corpus` or `allow`."""
    meaning: str | None = None
    """The meaning that fits the sentence; null for a literal use, or if no dictionary has one."""
    plain: str | None = None
    """A plain rewording of that meaning, where one is known."""
    parts: list[Part] = field(default_factory=list)
    """The phrase's own words, without what stands between them."""
    replacement: Replacement | None = None
    """Null where no edit is sure to keep the grammar and the sense."""
    other_meanings: list[str] = field(default_factory=list)
    """Those that fit nearly as well."""
    examples: list[str] = field(default_factory=list)
    """The dictionary's sentences with this meaning."""
    clear: bool = False
    """Whether the phrase is so common and so plain that it troubles no reader."""


@dataclass(frozen=True)
class Use(Record):
    """A phrase in a text, to be judged."""

    phrase: str
    text: str
    start: int | None = None
    """With `end`, the offsets in code points of the occurrence that is meant, or of a part of it.
    Without them it is the first."""
    end: int | None = None


@dataclass(frozen=True)
class Judgement(Record):
    """How literal one use of a phrase is."""

    phrase: str
    """The phrase as it was given."""
    start: int | None = None
    """Where the use starts in its text, in code points."""
    end: int | None = None
    text: str | None = None
    """The text between the offsets."""
    literalness: float | None = None
    """From 0 (idiomatic) to 1 (literal)."""
    label: UseLabel | None = None
    meaning: str | None = None
    """The meaning that fits the sentence; null for a literal use, or if no dictionary has one."""
    plain: str | None = None
    """A plain rewording of that meaning, where one is known."""
    error: Notice | None = None
    """Set where the use cannot be judged."""
    other_meanings: list[str] = field(default_factory=list)
    """Those that fit nearly as well."""


@dataclass(frozen=True)
class Idiom(Record):
    """A phrase that discovery found in the corpus."""

    phrase: str
    score: float
    """From 0 (idiomatic) to 1 (literal)."""
    frequency: int
    documents: int
    pattern: str
    name: bool
    """Whether the corpus mostly writes it as a proper name."""
    forms: list[str]
    """Its forms in the corpus, the commonest first."""
    label: Label = "unknown"
    kind: Kind = "idiom"
    """With the method `terms` it is `term`. Else it is a dictionary's, or follows the shape."""
    figurative: bool = True
    """Whether the label is `idiomatic`, under the name that a glossary gives it."""
    sources: list[str] = field(default_factory=list)
    """The dictionaries that list it, among those in use."""
    termhood: float | None = None
    """What the method `terms` ranks by, the highest first; null for the other methods."""
    example: Example | None = None
    """A sentence of the corpus; null where quotations are withheld."""
