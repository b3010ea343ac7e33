"""Finding the idioms of running text, and judging single uses."""

import functools
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from cachetools import LRUCache

from compositionality import __version__
from compositionality.annotation import (
    documents,
    finding,
    judging,
    options,
    other_languages,
    resolving,
)
from compositionality.annotation.finding import Candidate
from compositionality.annotation.meanings import fitting_meaning
from compositionality.annotation.resolving import Judged
from compositionality.annotation.syntax import stands_as_phrase
from compositionality.dictionaries import Entry
from compositionality.dictionaries.selection import Choice, described
from compositionality.english.lexicon import Lexicon, open_lexicon
from compositionality.english.phrase_rules import WARM_UP_PHRASES
from compositionality.errors import ResourceError
from compositionality.formats.prose import Extraction
from compositionality.neural.encoder import Encoder, encoder_if_any
from compositionality.neural.uses import NO_USE_MODEL, UseModel, use_model_or_notice
from compositionality.phrases.alignment import Match
from compositionality.phrases.contexts import context_of
from compositionality.phrases.literalness import label_of, literalness, prior_of, strong_idioms
from compositionality.phrases.passage import Passage, read_passage
from compositionality.phrases.phrasebook import Phrasebook, open_phrasebook
from compositionality.phrases.text_matching import PhraseList, phrase_list, places_of
from compositionality.results import Judgement, Notice, Span, Use
from compositionality.settings import MAX_CHARACTERS

if TYPE_CHECKING:
    from compositionality.discovery.attested import CorpusIdioms
    from compositionality.scorer import Scorer

_CACHED_SCORES = 1 << 16
_NOT_FOUND = Notice(
    "not_in_text", "The text does not hold the phrase. Give start and end to say which words it is."
)
_NO_WORD = Notice("no_word", "There is no word between start and end.")
_OTHER_WORDS = Notice(
    "not_in_text", "The words between start and end are not the phrase. Mend the offsets."
)


class Spans(list[Span]):
    """The spans of one text among several."""

    error: Notice | None = None
    """Set, and the list empty, where the text was not read."""


class Annotator:
    """Finds idioms in a text and judges each use. It is safe to share between threads.

    >>> (span,) = Annotator.open().annotate("Nobody expected him to kick the bucket.")
    >>> span.text, span.label
    ('kick the bucket', 'idiomatic')
    """

    def __init__(
        self,
        lexicon: Lexicon,
        phrasebook: Phrasebook,
        use_model: UseModel | None,
        encoder: Callable[[], Encoder | None] = encoder_if_any,
        scorer: "Scorer | None" = None,
    ) -> None:
        """`encoder` is called once a phrase has several meanings to choose from."""
        self.lexicon, self.phrasebook, self.use_model = lexicon, phrasebook, use_model
        self.scorer = scorer
        self.warnings: list[Notice] = [] if use_model else [NO_USE_MODEL]
        """What the annotator lacks, and does without."""
        self._encoder = functools.cache(encoder)
        self._scores: LRUCache[tuple[str, str], float | None] = LRUCache(_CACHED_SCORES)
        self._lock = threading.Lock()

    @classmethod
    def open(
        cls, index: str | os.PathLike[str] | None = None, *, dictionaries: Choice = None
    ) -> Self:
        """Open an annotator. WordNet and the model of uses are fetched if the cache lacks them.

        An `index` adds that corpus's own idioms, and each phrase's `score`. `dictionaries` are
        names or files, or `none`. By default they are WordNet, our idioms and whatever was added.
        """
        if index is not None:
            from compositionality.scorer import Scorer

            return cls.of(Scorer.open(index, dictionaries=dictionaries))
        lexicon = open_lexicon()
        phrasebook = open_phrasebook(dictionaries, lexicon)
        use_model, notice = use_model_or_notice()
        annotator = cls(lexicon, phrasebook, use_model)
        annotator.warnings = [notice] if notice else []
        return annotator

    @classmethod
    def of(cls, scorer: "Scorer") -> Self:
        """An annotator with an open scorer's index, dictionaries and models."""
        encoder = scorer.encoder
        return cls(scorer.lexicon, scorer.phrasebook, scorer.use_model, lambda: encoder, scorer)

    def signature(self, dictionaries: Choice = None) -> str:
        """Everything that the marks and judgements depend on."""
        book = self.phrasebook.chosen(dictionaries)
        if self.scorer:
            return self.scorer.signature(dictionaries=book.dictionaries)
        uses = self.use_model.name if self.use_model else "none"
        return f"dictionaries:{described(book.dictionaries)}|uses:{uses}|version:{__version__}"

    def warm(self) -> None:
        """Load the models and the dictionaries now, so that the first text is quick."""
        self._encoder()
        self.annotate(WARM_UP_PHRASES[0], allow=WARM_UP_PHRASES)

    def annotate(
        self,
        text: str,
        *,
        threshold: float | None = None,
        allow: Iterable[str] = (),
        deny: Iterable[str] = (),
        kinds: Iterable[str] | None = None,
        literal: bool = False,
        dictionaries: Choice = None,
        language: str | None = None,
    ) -> list[Span]:
        """The figurative uses of idioms, in order and without overlaps.

        Tags, code and placeholders such as `{name}` are left alone.

        With a `threshold`, only phrases that score below it are marked; with no index there is no
        score, and it holds for a use's literalness. A phrase of `allow` is always marked, and one
        of `deny` never. `kinds` keeps only phrases of these kinds. `literal` keeps an idiom's
        literal uses too. A text in another language is a `LanguageError`, unless `language` is
        `en`.
        """
        return documents.typed_spans(
            documents.annotate_file(
                self,
                documents.typed(text),
                threshold=threshold,
                allow=allow,
                deny=deny,
                kinds=kinds,
                literal=literal,
                dictionaries=dictionaries,
                language=language,
            ),
        )

    def annotate_many(self, texts: Iterable[str], **choices: Any) -> list[Spans]:
        """What `annotate` gives for each text, with its keywords. It is faster than one by one.

        A text in another language has no spans and an `error`, and Python warns of it.
        """
        files = list(map(documents.typed, options.checked_texts(texts)))
        detects = choices.get("language") is None
        faults = [self.language_fault(file) if detects else None for file in files]
        read = [file for file, fault in zip(files, faults, strict=True) if not fault]
        choices = {**choices, "language": choices.get("language") or other_languages.ENGLISH}
        placed, results = iter(documents.annotate_files(self, read, **choices)), []
        for fault in faults:
            results.append(Spans([] if fault else documents.typed_spans(next(placed))))
            results[-1].error = fault
            if fault:
                warnings.warn(fault.message, stacklevel=2)
        return results

    def language_fault(self, text: str | Extraction) -> Notice | None:
        """Why a text or a file gets no verdict, if it is in a language that is not read."""
        file = documents.typed(text) if isinstance(text, str) else text
        passages = [passage.text for passage in file.passages]
        return other_languages.language_fault(passages, self.lexicon.morphology)

    def mark(
        self,
        texts: Iterable[str],
        *,
        threshold: float | None = None,
        allow: Iterable[str] = (),
        deny: Iterable[str] = (),
        kinds: Iterable[str] | None = None,
        literal: bool = False,
        dictionaries: Choice = None,
        language: str | None = None,
    ) -> list[list[Span]]:
        """As `annotate_many`, for pieces of plain prose.

        What looks like a tag or code is read as words, and no language is detected.
        """
        options.check_threshold(threshold)
        other_languages.check_language(language)
        kinds, book = options.checked_kinds(kinds), self.phrasebook.chosen(dictionaries)
        lists = phrase_list(allow, self.lexicon, "allow"), phrase_list(deny, self.lexicon, "deny")
        terms = kinds is not None and "term" in kinds
        passages, found, shown = [], [], set[Candidate]()
        for text in options.checked_texts(texts):
            passage = read_passage(text, self.lexicon.morphology)
            matches = list(book.find(passage))
            candidates, wanted = self._find(passage, matches, book, *lists, kinds)
            shown |= wanted
            passages.append(passage if candidates else None)
            idioms = strong_idioms(matches)
            found.append([(each, context_of(passage, each.places, idioms)) for each in candidates])
        judged = self._judge(found, book)
        # A score costs more than a judgement, so only the uses that may be marked get one.
        if threshold is None and not literal:
            judged = [[u for u in uses if u.found.allowed or not u.is_literal] for uses in judged]
        scores = self._score({use.found.phrase for uses in judged for use in uses}, book)

        def resolved(uses: Sequence[Judged]) -> Iterator[Judged]:
            scored, has_index = [(u, scores.get(u.found.phrase)) for u in uses], bool(self.scorer)
            kept = resolving.without_overlaps(
                (
                    u
                    for u, score in scored
                    if self._may_mark(u.found)
                    and resolving.is_marked(u, score, threshold, has_index)
                ),
                (u for u in uses if terms and self._is_asked_term(u, threshold)),
                (
                    u
                    for u, s in scored
                    if literal and resolving.is_shown_as_literal(u, s, threshold)
                ),
            )
            return (use for use in kept if use.found in shown)

        return [
            [self._span(use, passage, scores) for use in resolved(uses)] if passage else []
            for uses, passage in zip(judged, passages, strict=True)
        ]

    def _may_mark(self, found: Candidate) -> bool:
        """Only a score can single out the few idioms among a dictionary's plain terms."""
        return bool(self.scorer) or found.vouched or found.allowed or found.kind != "term"

    def _is_asked_term(self, use: Judged, threshold: float | None) -> bool:
        if threshold is None or self.scorer:
            return resolving.is_shown_as_term(use, threshold)
        return use.found.kind == "term" and resolving.is_marked(use, None, threshold, False)

    def judge(
        self,
        phrase: str,
        text: str,
        start: int | None = None,
        end: int | None = None,
        *,
        dictionaries: Choice = None,
        language: str | None = None,
    ) -> Judgement:
        """How literal the phrase's first use in the text is, or the one at these offsets."""
        uses = [Use(phrase, text, start, end)]
        return self.judge_many(uses, dictionaries=dictionaries, language=language)[0]

    def judge_all(self, uses: Iterable[Use], *, dictionaries: Choice = None) -> list[Judgement]:
        """Another name for `judge_many`."""
        return self.judge_many(uses, dictionaries=dictionaries)

    def judge_many(
        self, uses: Iterable[Use], *, dictionaries: Choice = None, language: str | None = None
    ) -> list[Judgement]:
        """One judgement for each use, in order. One that cannot be judged has its `error` set."""
        if self.use_model is None:
            raise ResourceError(self.warnings[0].message)
        book = self.phrasebook.chosen(dictionaries)
        other_languages.check_language(language)
        look_up = functools.cache(book.look_up)
        results, contexts, entries = [], {}, {}
        for number, use in enumerate(uses):
            fault = options.fault_of(use)
            if not fault and language is None:
                fault = other_languages.language_fault([use.text], self.lexicon.morphology)
            if fault:
                results.append(Judgement(use.phrase, error=fault))
                continue
            passage = read_passage(use.text, self.lexicon.morphology)
            offsets = None if use.start is None or use.end is None else (use.start, use.end)
            offsets = offsets and (int(offsets[0]), int(offsets[1]))
            places = places_of(use.phrase, passage, self.lexicon, offsets)
            if not places:
                wrong = _OTHER_WORDS if offsets and passage.between(*offsets) else _NO_WORD
                results.append(Judgement(use.phrase, error=wrong if offsets else _NOT_FOUND))
                continue
            start, end = passage.starts[places[0]], passage.ends[places[-1]]
            written = use.text[start:end]
            contexts[number] = context_of(passage, places, strong_idioms(book.find(passage)))
            # A caller's "lose head" is listed only as the text has it: "lost her head".
            entries[number] = look_up(use.phrase) or look_up(written[:MAX_CHARACTERS])
            results.append(Judgement(use.phrase, start, end, written))
        priors = list(map(prior_of, entries.values()))
        values = literalness(self.use_model, list(contexts.values()), priors)
        for (number, context), value in zip(contexts.items(), values, strict=True):
            label, listed = label_of(value), (each for each in entries[number] if each.senses)
            entry = None if label == "literal" else next(listed, None)
            fit = fitting_meaning(entry, context, self._encoder)
            results[number] = replace(
                results[number],
                literalness=value,
                label=label,
                meaning=fit.definition if fit else None,
                plain=fit.plain if fit else None,
            )
        return results

    @functools.cached_property
    def _corpus(self) -> "CorpusIdioms | None":
        if self.scorer is None:
            return None
        from compositionality.discovery.attested import CorpusIdioms

        return CorpusIdioms(self.scorer.index, self.lexicon)

    def _find(
        self,
        passage: Passage,
        matches: Iterable[tuple[Entry, Match]],
        book: Phrasebook,
        allow: PhraseList,
        deny: PhraseList,
        kinds: frozenset[str] | None,
    ) -> tuple[list[Candidate], set[Candidate]]:
        """The candidates to judge, and those among them that the caller wants to see."""
        terms = kinds is not None and "term" in kinds
        found = [
            *finding.listed(passage, allow, book),
            *(
                each
                for each in finding.find(passage, matches, self._corpus)
                if (terms or self._may_mark(each))
                and stands_as_phrase(each, passage, self.lexicon.wordnet)
            ),
        ]
        denied = [range(match.first, match.stop) for _, match in deny.find(passage)]
        denied += [range(e.first, e.stop) for e in found if not e.allowed and deny.holds(e.phrase)]
        is_denied = resolving.denial(denied)
        wanted = {
            each
            for each in found
            if (each.allowed or kinds is None or each.kind in kinds) and not is_denied(each)
        }
        return resolving.with_rivals(wanted, found), wanted

    def _judge(
        self, found: Sequence[Sequence[finding.InContext]], book: Phrasebook
    ) -> list[list[Judged]]:
        flat = [pair for pairs in found for pair in pairs]
        values: Iterator[float | None] = iter([None] * len(flat))
        if self.use_model:
            priors = [judging.prior_of_candidate(each, book) for each, _ in flat]
            contexts = [context for _, context in flat]
            values = iter(literalness(self.use_model, contexts, priors))
        return [[Judged(*pair, next(values)) for pair in pairs] for pairs in found]

    def _score(self, phrases: set[str], book: Phrasebook) -> dict[str, float | None]:
        if self.scorer is None:
            return {}
        under = described(book.dictionaries)
        with self._lock:
            known = {p: self._scores[under, p] for p in phrases if (under, p) in self._scores}
        results = self.scorer.score_many(
            sorted(phrases - known.keys()), metrics=("score",), dictionaries=book.dictionaries
        )
        with self._lock:
            self._scores.update({(under, result.phrase): result.score for result in results})
        return known | {result.phrase: result.score for result in results}

    def _span(self, use: Judged, passage: Passage, scores: dict[str, float | None]) -> Span:
        found = use.found
        start, end = passage.starts[found.first], passage.ends[found.stop - 1]
        is_literal = use.is_literal and use.literalness is not None
        fit = None if is_literal else fitting_meaning(found.entry, use.context, self._encoder)
        return Span(
            start,
            end,
            passage.text[start:end],
            found.phrase,
            scores.get(found.phrase),
            use.literalness,
            "literal" if is_literal else "idiomatic",
            found.kind,
            found.source,
            fit.definition if fit else None,
            fit.plain if fit else None,
        )
