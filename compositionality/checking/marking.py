"""What a project's settings ask of the annotator, and how grave they make its findings."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from compositionality import resources
from compositionality.annotation import Annotator
from compositionality.checking.cache import key_of
from compositionality.checking.findings import REJECT
from compositionality.checking.settings import OFF, CheckSettings
from compositionality.dictionaries.base import spelling, spellings_of
from compositionality.dictionaries.selection import open_dictionaries
from compositionality.errors import SettingError
from compositionality.formats.prose import Extraction
from compositionality.formats.prose.locales import same_language
from compositionality.languages.detection import language_fault
from compositionality.matching.candidates import ALLOW, Candidate
from compositionality.matching.matcher import phrase_list
from compositionality.matching.phrasebook import Phrasebook
from compositionality.options import MAX_WORDS, checked_kinds
from compositionality.results import Notice, Span
from compositionality.text.language import DEFAULT, language_codes, open_language

_GRAVE = frozenset({"idiom", "proverb"})
_MILD = "phrasal_verb"


class Marker:
    """Finds the spans of plain prose that a check reports."""

    def __init__(
        self, settings: CheckSettings, code: str, open_annotator: Callable[..., Annotator]
    ) -> None:
        self._accept = _phrases(settings.accept, "accept")
        self._reject = _phrases(settings.reject, "reject")
        self._rejected = set(map(spelling, self._reject))
        if both := sorted(self._rejected.intersection(map(spelling, self._accept))):
            raise SettingError(f"accept and reject both have {both[0]!r}: take it out of one.")
        files = [settings.root / file for file in settings.glossary]
        if missing := [file for file in files if not file.is_file()]:
            raise SettingError(f"The glossary {missing[0]} is not a file. Check the path.")
        self._severity, self._named = settings.severity, checked_kinds(settings.kinds)
        self._kinds = self._named or _GRAVE.union([_MILD], self._severity.kinds)

        # Those that one machine has added would make its findings differ from another's.
        chosen: Iterable[str] | None = settings.dictionaries
        chosen = open_language(code).dictionaries().keys() if chosen is None else chosen
        chosen = chosen if isinstance(chosen, str) else tuple(chosen)
        index = settings.index and settings.root / settings.index
        self._annotator = annotator = open_annotator(index, dictionaries=chosen, language=code)
        language = annotator.language
        self._glossaries = open_dictionaries(files, language)
        self._own = {REJECT, *(glossary.name for glossary in self._glossaries)}
        self._dictionaries = (*self._glossaries, *open_dictionaries(chosen, language))
        book = Phrasebook(self._dictionaries, language)

        entries = [entry for glossary in self._glossaries for entry in glossary.entries()]
        # The model tells a phrase's figurative use from its literal one, but not a word's.
        words = (s for entry in entries if entry.inflects for s in spellings_of(entry))
        self._always = (*self._reject, *(word for word in words if " " not in word))
        self._by_phrase = [
            (phrase_list([phrase], language, "severity.phrases").holds, level)
            for phrase, level in reversed([*self._severity.phrases.items()])
        ]
        self._of_phrase = functools.lru_cache(1 << 12)(self._level_of_phrase)
        graded = (entry.kind for each in self._severity.phrases for entry in book.look_up(each))
        self._sought = self._kinds.union(graded)
        self._other_kinds = {entry.kind for entry in entries} - self._sought

        self.warnings = [*annotator.warnings, *self._slips(book)]
        self.signature = annotator.signature(self._dictionaries)
        self.conditions = key_of(
            self.signature,
            code,
            sorted(self._named or ()),
            self._accept,
            self._reject,
            replace(self._severity, paths={}),
            resources.is_off(resources.ENCODER),
        ).hex()
        """Stands for everything that the spans depend on."""

    def mark(self, texts: Sequence[str]) -> list[list[Span]]:
        marked = self._annotator.mark(
            texts,
            unwanted=self._is_unwanted,
            allow=self._always,
            deny=self._accept,
            kinds=self._sought,
            dictionaries=self._dictionaries,
        )
        # Asking for these kinds above would let every dictionary's phrases of them take the words.
        if self._other_kinds:
            own = self._annotator.mark(
                texts, deny=self._accept, kinds=self._other_kinds, dictionaries=self._glossaries
            )
            marked = list(map(_joined, marked, own))
        return [list(map(self._sourced, spans)) for spans in marked]

    def severity(self, span: Span, own_words: str) -> tuple[str, bool]:
        """It may be `off`. With it comes whether a path's severity may take its place."""
        if level := self._of_phrase(span.phrase) or self._of_phrase(own_words):
            return level, False
        level = "error" if span.source in self._own else self._of_kind(span.kind, span.clear)
        return level, level != OFF

    def _of_kind(self, kind: str, clear: bool) -> str:
        level = self._severity.kinds.get(kind)
        if kind not in self._kinds or level == OFF:
            return OFF
        if clear and kind in _GRAVE:
            return self._severity.clear or "suggestion"
        # A team that names a further kind in `kinds` wants all of it, and wants it to fail the run.
        if self._named is None and clear:
            return OFF
        return level or ("suggestion" if self._named is None and kind == _MILD else "error")

    def _level_of_phrase(self, phrase: str) -> str | None:
        return next((level for holds, level in self._by_phrase if holds(phrase)), None)

    def _is_unwanted(self, found: Candidate) -> bool:
        if found.allowed or found.source in self._own or self._of_phrase(found.phrase):
            return False
        # WordNet lists phrasal verbs without telling the plain ones from the opaque.
        is_untold = found.kind == _MILD and not found.vouched
        clear = is_untold or bool(found.entry and found.entry.clear)
        return self._of_kind(found.kind, clear) == OFF

    def _sourced(self, span: Span) -> Span:
        is_rejected = span.source == ALLOW or spelling(span.phrase) in self._rejected
        return replace(span, source=REJECT) if is_rejected else span

    def _slips(self, book: Phrasebook) -> Iterator[Notice]:
        # A comma may belong to a phrase, as in "first come, first served", so none is split at.
        look_up = book.look_up
        for phrase in self._accept:
            if "," in phrase and not look_up(phrase) and any(map(look_up, phrase.split(","))):
                said = f"accept has {phrase!r}, which is read as one phrase. Give each on its own."
                yield Notice("several_phrases", said)
        for phrase in self._severity.phrases:
            if spelling(phrase) not in self._rejected and not look_up(phrase):
                said = f"severity has {phrase!r}, which no dictionary lists. Add it to reject."
                yield Notice("not_listed", said)


def language_of(file: Extraction) -> str | Notice:
    """The code of the first language that can read the file, or else why none can."""
    texts, faults = [passage.text for passage in file.passages], []
    for code in sorted(
        language_codes(), key=lambda code: (not same_language(file.language, code), code != DEFAULT)
    ):
        if not (fault := language_fault(texts, open_language(code))):
            return code
        faults.append(fault)
    return faults[0]


def _joined(spans: list[Span], more: list[Span]) -> list[Span]:
    apart = (new for new in more if all(s.end <= new.start or new.end <= s.start for s in spans))
    return [*spans, *apart]


def _phrases(given: Sequence[str], name: str) -> tuple[str, ...]:
    if isinstance(given, str):
        raise SettingError(f'{name} takes a list of phrases, such as ["red tape"].')
    for phrase in given:
        if name == "reject" and not 1 <= len(spelling(phrase).split()) <= MAX_WORDS:
            raise SettingError(
                f"reject has {phrase!r}, but only phrases of 1 to {MAX_WORDS} words are found. "
                "Take it out."
            )
    return tuple(sorted(set(given)))
