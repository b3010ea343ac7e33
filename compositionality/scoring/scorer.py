"""From a phrase to its `Result`."""

import hashlib
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from compositionality import __version__, cores
from compositionality.array_types import Flags
from compositionality.dictionaries import shipped
from compositionality.dictionaries.selection import Choice, described
from compositionality.errors import SettingError
from compositionality.matching.phrasebook import open_phrasebook
from compositionality.methods.base import NO_CONTENT, NO_CORPUS, Measurement, Method, Query
from compositionality.methods.declarations import Metric, Need
from compositionality.methods.table import FEATURES, METRICS, WITHOUT_CORPUS
from compositionality.neural.encoder import Encoder
from compositionality.neural.uses import NO_USE_MODEL, UseModel
from compositionality.options import MAX_CHARACTERS, MAX_WORDS, Settings
from compositionality.results import Evidence, MetricValue, Notice, Result, WordLiteralness
from compositionality.scoring import weights as model
from compositionality.scoring.doubts import idiom_meant, is_foreign, is_known_word
from compositionality.scoring.observation import Observation, observe
from compositionality.scoring.scaling import SCALES, Counts, load_curves
from compositionality.store import occurrences
from compositionality.store.counting import uses_of
from compositionality.store.index import Index, open_index, required
from compositionality.store.java import refuse_forked_child
from compositionality.store.manifest import IndexInfo
from compositionality.store.matching import NO_MATCHES, marks_of
from compositionality.store.phrase import read_phrase, without_lead_in
from compositionality.store.uses import judged
from compositionality.text import tokens as text
from compositionality.text.language import Language, open_language

if TYPE_CHECKING:
    from compositionality.concordance.concordancer import Concordancer
    from compositionality.concordance.records import Concordance

SCORE = "score"
_FOR_SCORE = [features.method for features in FEATURES.values()]
_SLOW = (METRICS["literal_uses"].method, METRICS["cosrank"].method)
_LEAST_USES = 3
_LONGEST_NAMED = 100
_NO_ENCODER = Notice(
    "no_encoder",
    "The sentence encoder is not available, so the score rests on the other evidence. "
    "`compositionality doctor` says why.",
)
_PUNCTUATED = Notice(
    "punctuation_optional", "The phrase is counted both with its punctuation and without."
)
_NOT_ENGLISH = Notice(
    "corpus_not_english",
    "The corpus does not read like English prose. Only its English phrases get a score.",
)
_OTHER_ENCODER = Notice(
    "other_encoder",
    "The model was fitted to another sentence encoder, so the score rests on the other evidence.",
)
_FOREIGN = Notice(
    "phrase_not_english", "This does not read as English, and only English phrases are scored."
)
_UNKNOWN_WORDS = Notice(
    "unknown_words",
    "No dictionary has the phrase, and too little is known of its words. Check the spelling, or "
    "index text that uses it.",
)


class Scorer:
    """Answers questions about phrases from one index, or none. Threads may share it."""

    def __init__(
        self,
        index: Index | None,
        language: Language,
        encoder: Encoder | None,
        *,
        dictionaries: Choice = None,
        use_model: UseModel | Literal["shipped"] | None = "shipped",
    ) -> None:
        self._index, self.language, self.encoder = index, language, encoder
        self.phrasebook = open_phrasebook(dictionaries, language)
        self.use_model = language.use_model() if use_model == "shipped" else use_model
        self._weights = model.load_weights()
        self._knows_encoder = encoder is not None and encoder.name == self._weights.encoder

    @classmethod
    def open(
        cls, path: str | os.PathLike[str] | None = None, *, dictionaries: Choice = None
    ) -> Self:
        """Open an index, or none. WordNet and the models are fetched now if the cache lacks them.

        With no index, a score rests on the dictionaries and the models, and Java is not started.
        `dictionaries` are the names or files of those to consult, or `none`. By default they are
        WordNet, our idioms and whatever was added.
        """
        refuse_forked_child()
        index = None if path is None else open_index(Path(path))
        language = index.language if index else open_language()
        _ = language.morphology
        return cls(index, language, language.encoder(), dictionaries=dictionaries)

    @property
    def has_corpus(self) -> bool:
        """False if it was opened with no index. What needs one is then a `BadIndexError`."""
        return self._index is not None

    @property
    def index(self) -> Index:
        """The open index. Not part of the public API."""
        return required(self._index)

    @property
    def info(self) -> IndexInfo:
        """What the index holds."""
        return self.index.info

    def is_current(self) -> bool:
        """False once a rebuild has replaced the index. This scorer goes on with the old one."""
        return self._index is None or self._index.is_current()

    def warm(self) -> None:
        """Load the compiled loops and Java's classes, so that the first phrase is quick."""
        if self._index:
            self.score(self._index.corpus.spell(0, 2), explain=True)
        self.score_many(self.language.words.samples)

    def signature(self, settings: Settings | None = None, **fields: Any) -> str:
        """Everything that the numbers depend on, for citing and repeating a result."""
        chosen = _settle(settings, fields)
        parts: dict[str, object] = {"index": "none"}
        if self._index:
            parts = {
                "index": self.info.fingerprint[:12],
                "window": self.info.window,
                "list": chosen.list_length,
                "docs": chosen.top_documents,
                "preset": chosen.preset,
                "substitutes": _named(chosen.substitutes),
                "lin": f"{self.info.triples}@{chosen.lin_level}",
            }
        parts |= {
            "wordnet": self.language.wordnet_version,
            "encoder": self.encoder.name if self.encoder else "none",
            "dictionaries": described(self.phrasebook.chosen(chosen.dictionaries).dictionaries),
            "uses": self.use_model.signature if self.use_model else "none",
            "model": model.weights_name(),
            "scales": model.weights_name(SCALES),
            "version": __version__,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value)

    def score(self, phrase: str, settings: Settings | None = None, **fields: Any) -> Result:
        """Score one phrase. The keywords are the fields of `Settings`."""
        return self.score_many([phrase], settings, **fields)[0]

    def score_many(
        self, phrases: Iterable[str], settings: Settings | None = None, **fields: Any
    ) -> list[Result]:
        """One result for each phrase, in order. An unusable phrase has its `error` set."""
        refuse_forked_child()
        if isinstance(phrases, str):
            raise SettingError("score_many takes a list of phrases. For one phrase, call score.")
        chosen, given = _settle(settings, fields), list(phrases)
        if len(given) < 2:
            return [self._result(phrase, chosen, cores.threads()) for phrase in given]
        with ThreadPoolExecutor(cores.threads()) as pool:
            return list(pool.map(lambda phrase: self._result(phrase, chosen), given))

    def concordance(self, phrase: str, **options: Any) -> "Concordance":
        """A page of the uses of a phrase or a word in the corpus, with a summary of all of them.

        The keywords are the fields of `ConcordanceOptions`.
        """
        return self.concordancer.page(phrase, self.signature, **options)

    @cached_property
    def concordancer(self) -> "Concordancer":
        """What this scorer's concordances share. Not part of the public API."""
        from compositionality.concordance.concordancer import Concordancer

        return Concordancer(self.index, self.language, self.phrasebook, self.use_model)

    def baselines(self, phrase: str) -> dict[str, float | None]:
        """The phrase's frequency and pointwise mutual information, to compare metrics with."""
        words = text.words(phrase)
        if _fault(phrase, words) or not self._index:
            return {"frequency": None, "pmi": None}
        query, corpus = self.query(words, None, marks_of(phrase)), self.index.corpus
        count = len(query.matches)
        if not count:
            return {"frequency": 0.0, "pmi": None}
        chance = sum(math.log(corpus.counts(s).sum() / len(corpus)) for s in query.phrase.slots)
        return {"frequency": float(count), "pmi": math.log(count / len(corpus)) - chance}

    def query(
        self, words: Sequence[str], settings: Settings | None = None, marks: Flags | None = None
    ) -> Query:
        """Read and find a tokenised phrase: what a method takes. Not part of the public API."""
        index = self._index
        phrase = read_phrase(words, index, self.language)
        matches = uses_of(phrase, marks, index, self.language) if index else NO_MATCHES
        chosen = settings or Settings()
        book = self.phrasebook.chosen(chosen.dictionaries)
        return Query(
            phrase, matches, chosen, index, self.language, self.encoder, self.use_model, book
        )

    def observe(
        self, phrase: str, dictionaries: Choice = None, sources: Iterable[str] = FEATURES
    ) -> Observation | None:
        """The evidence as the model takes it, for fitting. Not part of the public API."""
        book = self.phrasebook.chosen(dictionaries)
        core = without_lead_in(text.words(phrase), self._index, self.language, book)
        query = self.query(core, Settings(dictionaries=dictionaries))
        methods = (FEATURES[name].method for name in sources)
        return (
            None if _doubt(query, self._reads_foreign) else observe(query, _consult(query, methods))
        )

    @cached_property
    def _reads_foreign(self) -> bool:
        if self._index is None:
            return False
        corpus, words = self._index.corpus, self.language.words
        telling = corpus.counts(corpus.vocabulary.known(list(words.telling)))
        return words.reads_foreign(len(corpus), int(telling.sum()))

    def _result(self, phrase: str, settings: Settings, threads: int = 1) -> Result:
        if not isinstance(phrase, str):
            raise SettingError(f"A phrase is a string, not {phrase!r}.")
        words = text.words(phrase) if len(phrase) <= MAX_CHARACTERS else []
        if fault := _fault(phrase, words):
            return Result(phrase, words, error=fault)
        marks = marks_of(phrase)
        query = self.query(words, settings, marks)
        names = (*METRICS, SCORE) if settings.metrics is None else settings.metrics
        metrics = [metric for metric in METRICS.values() if metric.name in names]
        methods = [metric.method for metric in metrics]
        core: Sequence[str] = words
        if SCORE in names:
            core = without_lead_in(words, self._index, self.language, query.phrasebook)
        if SCORE in names and core == words:
            methods += _FOR_SCORE
        findings = _consult(query, methods, threads)
        counts = Counts.of(query) if self._index else None
        result = Result(
            phrase,
            words,
            frequency=counts.uses if counts else None,
            documents=counts.documents if counts else None,
            words=[WordLiteralness(word, None) for word in words],
            metrics={m.name: _measured(m, findings.get(m.method), counts) for m in metrics},
            perturbations=[p for finding in findings.values() for p in finding.perturbations],
            warnings=_warnings(query, punctuated=marks is not None),
            evidence=_evidence(query, findings.values()) if settings.explain else None,
            entries=[entry.record() for entry in query.entries],
        )
        for method in dict.fromkeys(m.method for m in metrics if m.method in findings):
            result.warnings.extend(findings[method].warnings)
        if self._reads_foreign:
            result.warnings.append(_NOT_ENGLISH)
        if not self._knows_encoder:
            result.warnings.append(_NO_ENCODER if self.encoder is None else _OTHER_ENCODER)
        if self.use_model is None and SCORE in names:
            result.warnings.append(NO_USE_MODEL)
        if core != words:
            message = f'The score is that of "{" ".join(core)}"; the counts and metrics are not.'
            result.warnings.append(Notice("scored_without_first_word", message))
            query = self.query(
                core, replace(settings, explain=False), None if marks is None else marks[1:]
            )
            findings = _consult(query, _FOR_SCORE, threads)
        if SCORE not in names:
            return result
        if doubt := _doubt(query, self._reads_foreign):
            if doubt not in result.warnings:
                result.warnings.insert(0, doubt)
            return result
        return self._judged(result, query, observe(query, findings), len(words) - len(core))

    def _judged(self, result: Result, query: Query, seen: Observation, dropped: int) -> Result:
        present: dict[Need, bool] = {
            "encoder": self._knows_encoder,
            "uses": self.use_model is not None and self.use_model.name == self._weights.uses,
            "idioms": seen.vouched or query.phrasebook.has(shipped.NAME),
        }
        chosen = self._weights.models[model.case([need for need in present if present[need]])]
        verdict, evidence = chosen.judge(seen), result.evidence
        if evidence:
            evidence = replace(
                evidence, baseline=verdict.baseline, contributions=verdict.contributions
            )
        places = enumerate(result.tokens, -dropped)
        return replace(
            result,
            score=verdict.score,
            label=verdict.label,
            confidence=verdict.confidence,
            words=[WordLiteralness(w, verdict.words.get(at)) for at, w in places],
            evidence=evidence,
        )


def _consult(
    query: Query, methods: Iterable[Method], threads: int = 1
) -> dict[Method, Measurement]:
    """With a core to spare, the methods that wait for Java or a model run beside the others."""
    distinct = [m for m in dict.fromkeys(methods) if query.index_if_any or m in WITHOUT_CORPUS]
    apart = [method for method in distinct if method in _SLOW and threads > 1]
    with ThreadPoolExecutor(len(_SLOW)) as pool:
        running = {method: pool.submit(method, query) for method in apart}
        found = {method: method(query) for method in distinct if method not in apart}
    return {m: running[m].result() if m in apart else found[m] for m in distinct}


def _measured(metric: Metric, finding: Measurement | None, counts: Counts | None) -> MetricValue:
    if finding is None:
        return MetricValue(None, metric.direction, NO_CORPUS)
    value, parts = finding.values[metric.name], finding.parts.get(metric.name)
    if isinstance(value, Notice):
        return MetricValue(None, metric.direction, value, parts)
    curve, figure = load_curves().get(metric.name), finding.scalable(metric.name)
    if curve is None or figure is None or counts is None:
        return MetricValue(value, metric.direction, None, parts)
    return MetricValue(value, metric.direction, None, parts, curve.at(figure, counts))


def _doubt(query: Query, foreign_corpus: bool) -> Notice | None:
    """Why the phrase gets no score. One that a dictionary has always does.

    An English corpus vouches for a phrase or a word that it has often. A misspelt or foreign one
    that it has once or twice tells nothing.
    """
    if query.entries or query.synsets:
        return None
    if not query.phrase.content:
        return NO_CONTENT
    if len(query.matches) >= _LEAST_USES and not foreign_corpus:
        return None
    words = query.phrase.words
    if is_foreign(words, query.language):
        return _FOREIGN
    if meant := idiom_meant(words, query.phrasebook, query.language):
        return Notice("misspelt_idiom", f'No dictionary has the phrase. Did you mean "{meant}"?')
    listed = {at: is_known_word(words[at], query.language) for at in query.phrase.content}
    vouches = query.index_if_any is not None and not foreign_corpus
    if any(listed.values()) and all(
        known or (vouches and query.uses[at].row >= 0) for at, known in listed.items()
    ):
        return None
    return _FOREIGN if foreign_corpus else _UNKNOWN_WORDS


def _settle(settings: Settings | None, fields: dict[str, Any]) -> Settings:
    """Check the settings, and put the caller's substitutes through the tokenizer."""
    chosen = replace(settings or Settings(), **fields)
    metrics = (chosen.metrics,) if isinstance(chosen.metrics, str) else chosen.metrics
    for name in metrics or ():
        if name != SCORE and name not in METRICS:
            raise SettingError(
                f"Unknown metric {name!r}: choose from {SCORE}, {', '.join(METRICS)}."
            )
    substitutes = {}
    for word, substitute in (chosen.substitutes or {}).items():
        old, new = text.words(word), text.words(substitute)
        if len(old) != 1 or len(new) != 1:
            raise SettingError(
                f"The substitute {word!r} -> {substitute!r} must have one word on each side."
            )
        substitutes[old[0]] = new[0]
    return replace(
        chosen, metrics=None if metrics is None else tuple(metrics), substitutes=substitutes
    )


def _named(substitutes: Mapping[str, str]) -> str:
    """A CSV repeats the signature in every row, so a long list stands there as its hash."""
    joined = ",".join(f"{a}={b}" for a, b in sorted(substitutes.items()))
    if len(joined) <= _LONGEST_NAMED:
        return joined
    return "#" + hashlib.sha256(joined.encode(errors="replace")).hexdigest()[:12]


def _fault(phrase: str, words: list[str]) -> Notice | None:
    if len(phrase) > MAX_CHARACTERS:
        return Notice("too_long", f"The phrase has over {MAX_CHARACTERS} characters. Shorten it.")
    if len(words) > MAX_WORDS:
        return Notice("too_long", f"The phrase has {len(words)} words. Give 2 to {MAX_WORDS}.")
    if not words:
        return Notice("no_word", f"The phrase holds no word. Give 2 to {MAX_WORDS}.")
    if len(words) == 1:
        return Notice("one_word", f"One word is not a phrase. Give 2 to {MAX_WORDS}.")
    return None


def _warnings(query: Query, *, punctuated: bool) -> list[Notice]:
    read, counted = query.phrase, query.index_if_any is not None
    absent = [word for word, slot in zip(read.words, read.slots, strict=True) if not len(slot)]
    warnings = [
        Notice("word_not_in_corpus", f'The corpus lacks the word "{word}".')
        for word in dict.fromkeys(absent)
        if counted
    ]
    warnings += [
        Notice("word_not_in_wordnet", f'WordNet lacks the word "{word}".')
        for word in dict.fromkeys(read.words[at] for at in read.content)
        if not query.language.morphology.analyses(word)
    ]
    if counted and not len(query.matches):
        warnings.append(
            Notice(
                "phrase_not_in_corpus", "The corpus lacks this phrase, so it cannot show its use."
            )
        )
    if counted and punctuated:
        warnings.append(_PUNCTUATED)
    if not read.content:
        warnings.append(NO_CONTENT)
    return warnings


def _evidence(query: Query, findings: Iterable[Measurement]) -> Evidence:
    index, matches = query.index_if_any, query.matches
    examples = occurrences.examples(index, matches) if index and query.settings.examples else []
    if query.use_model:
        examples = judged(examples, query.entries, query.use_model, query.language)
    return Evidence(
        pattern=query.phrase.pattern,
        forms=occurrences.forms(index, matches) if index else [],
        examples=examples,
        **{name: value for finding in findings for name, value in finding.evidence.items()},
    )
