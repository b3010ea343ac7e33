"""Finding the idioms of running text, and judging single uses."""

import functools
import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, Protocol, Self

from compositionality import __version__
from compositionality.annotation import arguments, documents, finding, resolving
from compositionality.annotation.contexts import strong_idioms
from compositionality.annotation.finding import case_of, named_case
from compositionality.annotation.inputs import Case
from compositionality.annotation.readings import Judge, label_of
from compositionality.annotation.resolving import Judged
from compositionality.dictionaries.base import unbracketed
from compositionality.dictionaries.selection import Choice, described
from compositionality.errors import ResourceError, SettingError
from compositionality.formats.prose import Extraction
from compositionality.languages.detection import language_fault
from compositionality.matching.candidates import Candidate, Finder
from compositionality.matching.matcher import OwnPhrases, phrase_list, places_of
from compositionality.matching.phrasebook import Phrasebook, open_phrasebook
from compositionality.neural.encoder import Encoder
from compositionality.neural.uses import NO_USE_MODEL, UseModel
from compositionality.options import MAX_CHARACTERS, AnnotateOptions
from compositionality.results import Judgement, Notice, Part, Span, Use
from compositionality.text.language import Language, open_language
from compositionality.text.tokenized import Tokenized, read_passage

if TYPE_CHECKING:
    from compositionality.scoring.scorer import Scorer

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


class ScoringFinder(Finder, Protocol):
    """What a corpus adds: candidates and scores."""

    def scores(self, phrases: set[str], book: Phrasebook) -> dict[str, float | None]: ...

    def signature(self, *, dictionaries: Choice) -> str: ...


class Annotator:
    """Finds idioms in a text and judges each use. It is safe to share between threads.

    >>> (span,) = Annotator.open().annotate("Nobody expected him to kick the bucket.")
    >>> span.text, span.label
    ('kick the bucket', 'idiomatic')
    """

    def __init__(
        self,
        language: Language,
        phrasebook: Phrasebook,
        use_model: UseModel | None,
        encoder: Callable[[], Encoder | None] | None = None,
        corpus: ScoringFinder | None = None,
    ) -> None:
        """`encoder` is called once a phrase has several meanings to choose from."""
        self.language, self.phrasebook, self.use_model = language, phrasebook, use_model
        self.warnings: list[Notice] = [] if use_model else [NO_USE_MODEL]
        """What the annotator lacks, and does without."""
        self._judge, self._corpus = Judge(use_model, language, encoder or language.encoder), corpus

    @classmethod
    def open(
        cls,
        index: str | os.PathLike[str] | None = None,
        *,
        dictionaries: Choice = None,
        language: str | Language | None = None,
    ) -> Self:
        """Open an annotator. WordNet and the model of uses are fetched if the cache lacks them.

        An `index` adds that corpus's own idioms, and each phrase's `score`. `dictionaries` are
        names or files, or `none`. By default they are WordNet, our idioms and whatever was added.
        `language` is a code or a `Language`; by default it is the index's, or else English.
        """
        if index is not None:
            from compositionality.scoring.scorer import Scorer

            annotator = cls.of(Scorer.open(index, dictionaries=dictionaries))
            annotator._check_language(open_language(language).code if language else None)
            return annotator
        opened = open_language(language)
        _ = opened.morphology
        return cls(opened, open_phrasebook(dictionaries, opened), opened.use_model())

    @classmethod
    def of(cls, scorer: "Scorer") -> Self:
        """An annotator with an open scorer's index, dictionaries and models."""
        from compositionality.discovery.attested import CorpusFinder

        encoder, corpus = scorer.encoder, CorpusFinder(scorer) if scorer.has_corpus else None
        return cls(scorer.language, scorer.phrasebook, scorer.use_model, lambda: encoder, corpus)

    def signature(self, dictionaries: Choice = None) -> str:
        """Everything that the marks and judgements depend on."""
        book = self.phrasebook.chosen(dictionaries)
        if self._corpus:
            return self._corpus.signature(dictionaries=book.dictionaries)
        uses = self.use_model.signature if self.use_model else "none"
        return f"dictionaries:{described(book.dictionaries)}|uses:{uses}|version:{__version__}"

    def warm(self) -> None:
        """Load the models and the dictionaries now, so that the first text is quick."""
        self._judge.encoder()
        self.mark(self.language.words.samples[:1], allow=self.language.words.samples)

    def annotate(self, text: str, **options: Any) -> list[Span]:
        """The figurative uses of idioms, in order and without overlaps.

        The keywords are the fields of `AnnotateOptions`. Tags, code and placeholders such as
        `{name}` are left alone. A text in another language is a `LanguageError`.
        """
        return documents.typed_spans(
            documents.annotate_file(self, documents.typed(text), **options)
        )

    def annotate_many(self, texts: Iterable[str], **options: Any) -> list[Spans]:
        """What `annotate` gives for each text, with its keywords. It is faster than one by one.

        A text in another language has no spans and an `error`, and Python warns of it.
        """
        files = list(map(documents.typed, arguments.checked_texts(texts)))
        detects = options.get("language") is None
        faults = [self.language_fault(file) if detects else None for file in files]
        read = [file for file, fault in zip(files, faults, strict=True) if not fault]
        options["language"] = self.language.code if detects else options["language"]
        placed, results = iter(documents.annotate_files(self, read, **options)), []
        for fault in faults:
            results.append(Spans([] if fault else documents.typed_spans(next(placed))))
            results[-1].error = fault
            if fault:
                warnings.warn(fault.message, stacklevel=2)
        return results

    def language_fault(self, text: str | Extraction) -> Notice | None:
        """Why a text or a file gets no verdict, if it is in a language that is not read."""
        file = documents.typed(text) if isinstance(text, str) else text
        return language_fault([passage.text for passage in file.passages], self.language)

    def mark(
        self,
        texts: Iterable[str],
        *,
        unwanted: Callable[[Candidate], bool] | None = None,
        **options: Any,
    ) -> list[list[Span]]:
        """As `annotate_many`, for pieces of plain prose.

        What looks like a tag or code is read as words, and no language is detected. What
        `unwanted` picks out is not marked, and is judged only if it vies with another for a word.
        """
        asked = AnnotateOptions(**options)
        self._check_language(asked.language)
        book = self.phrasebook.chosen(asked.dictionaries)
        allow = phrase_list(asked.allow, self.language, "allow")
        deny = phrase_list(asked.deny, self.language, "deny")
        finders: list[Finder] = [finding.DictionaryFinder(book), finding.ListFinder(allow, book)]
        finders += [self._corpus] if self._corpus else []
        rule = resolving.Rule(asked, scored=self._corpus is not None)
        passages, found, shown = [], [], set[Candidate]()
        for text in arguments.checked_texts(texts):
            passage = read_passage(text, self.language)
            proposed = [each for finder in finders for each in finder.find(passage)]
            candidates, wanted = self._candidates(proposed, passage, deny, rule, unwanted)
            shown |= wanted
            passages.append(passage if candidates else None)
            idioms = strong_idioms(proposed)
            found.append([(each, case_of(each, passage, idioms, book)) for each in candidates])
        # A score costs more than a judgement, so only the uses that may be marked get one.
        judged = [list(filter(rule.may_keep, uses)) for uses in self._judged(found)]
        phrases = {use.found.phrase for uses in judged for use in uses}
        scores = self._corpus.scores(phrases, book) if self._corpus else {}
        return [
            [self._span(u, passage, scores) for u in rule.kept(uses, scores) if u.found in shown]
            if passage
            else []
            for uses, passage in zip(judged, passages, strict=True)
        ]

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

    def judge_many(
        self, uses: Iterable[Use], *, dictionaries: Choice = None, language: str | None = None
    ) -> list[Judgement]:
        """One judgement for each use, in order. One that cannot be judged has its `error` set."""
        if self.use_model is None:
            raise ResourceError(self.warnings[0].message)
        self._check_language(language)
        book = self.phrasebook.chosen(dictionaries)
        look_up = functools.cache(book.look_up)
        results, cases = [], {}
        for number, use in enumerate(uses):
            fault = arguments.fault_of(use)
            if not fault and language is None:
                fault = language_fault([use.text], self.language)
            if fault:
                results.append(Judgement(use.phrase, error=fault))
                continue
            passage = read_passage(use.text, self.language)
            offsets = None if use.start is None or use.end is None else (use.start, use.end)
            offsets = offsets and (int(offsets[0]), int(offsets[1]))
            places = places_of(use.phrase, passage, self.language, offsets)
            if not places:
                wrong = _OTHER_WORDS if offsets and passage.between(*offsets) else _NO_WORD
                results.append(Judgement(use.phrase, error=wrong if offsets else _NOT_FOUND))
                continue
            start, end = passage.starts[places[0]], passage.ends[places[-1]]
            written = use.text[start:end]
            # A caller's "lose head" is listed only as the text has it: "lost her head".
            entries = look_up(use.phrase) or look_up(written[:MAX_CHARACTERS])
            cases[number] = named_case(passage, places, entries, book)
            results.append(Judgement(use.phrase, start, end, written))
        verdicts = self._judge.verdicts(list(cases.values()))
        for (number, case), verdict in zip(cases.items(), verdicts, strict=True):
            label = label_of(verdict.literalness)
            meanings = [] if label == "literal" else self._judge.meanings(case, verdict)
            results[number] = replace(
                results[number],
                literalness=verdict.literalness,
                label=label,
                meaning=meanings[0].definition if meanings else None,
                plain=meanings[0].plain if meanings else None,
                other_meanings=[each.definition for each in meanings[1:]],
            )
        return results

    def _check_language(self, code: str | None) -> None:
        if code not in (None, self.language.code):
            raise SettingError(f"language is {code!r}, but only {self.language.code} is read.")

    def _candidates(
        self,
        proposed: Iterable[Candidate],
        passage: Tokenized,
        deny: OwnPhrases,
        rule: resolving.Rule,
        unwanted: Callable[[Candidate], bool] | None,
    ) -> tuple[list[Candidate], set[Candidate]]:
        """The candidates to judge, and those among them that the caller wants to see."""
        stands = self.language.grammar.stands_as_phrase
        found = [
            each
            for each in finding.merged(proposed, passage)
            if each.allowed or (rule.considers(each) and stands(each, passage))
        ]
        denied = [range(match.first, match.stop) for _, match in deny.find(passage)]
        for each in found if deny.phrases else ():
            # "Keep in mind" covers "keep this in mind", which has an entry of its own.
            own = " ".join(passage.words[at] for at in each.places)
            if not each.allowed and (deny.holds(each.phrase) or deny.holds(own)):
                denied.append(range(each.first, each.stop))
        is_denied = resolving.denial(denied)
        wanted = {each for each in found if rule.shows(each) and not is_denied(each)}
        wanted -= {each for each in wanted if unwanted and unwanted(each)}
        return resolving.with_rivals(wanted, found), wanted

    def _judged(self, found: Sequence[Sequence[tuple[Candidate, Case]]]) -> list[list[Judged]]:
        cases = [case for pairs in found for _, case in pairs]
        verdicts = iter(self._judge.verdicts(cases) if self.use_model else [None] * len(cases))
        return [[Judged(*pair, next(verdicts)) for pair in pairs] for pairs in found]

    def _span(self, use: Judged, passage: Tokenized, scores: dict[str, float | None]) -> Span:
        found = use.found
        start, end = passage.starts[found.first], passage.ends[found.stop - 1]
        is_literal = use.is_literal and use.literalness is not None
        meanings = [] if is_literal else self._judge.meanings(use.case, use.verdict)
        best, rivals = next(iter(meanings), None), meanings[1:]
        # A close call is no ground for an edit, unless the rivals are said in the same words.
        is_sure = best and all(each.plain == best.plain for each in rivals) and use.is_sure
        if len(found.places) == 1 and not found.verbal:
            # "Pings" may as well be a verb, whose rewording takes no plural.
            is_sure = is_sure and passage.words[found.first] == found.phrase.lower()
        plain = best.plain if best else None
        runs = groupby(enumerate(found.places), lambda pair: pair[1] - pair[0])
        parts = [[at for _, at in run] for _, run in runs]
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
            best.definition if best else None,
            plain,
            [Part(passage.starts[run[0]], passage.ends[run[-1]]) for run in parts],
            self.language.grammar.replacement(found, passage, plain) if plain and is_sure else None,
            [each.definition for each in rivals],
            [unbracketed(each)[0] for each in best.examples[:2]] if best else [],
            bool(found.entry and found.entry.clear),
        )
