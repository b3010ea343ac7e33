"""What a project's settings ask of the annotator."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from compositionality import resources
from compositionality.annotation import Annotator
from compositionality.checking.findings import REJECT
from compositionality.checking.settings import CheckSettings
from compositionality.dictionaries.base import spelling
from compositionality.dictionaries.selection import open_dictionaries
from compositionality.errors import SettingError
from compositionality.formats.prose import Extraction
from compositionality.languages.detection import language_fault
from compositionality.options import MAX_WORDS, checked_kinds
from compositionality.results import Notice, Span
from compositionality.text.language import DEFAULT, language_codes, open_language


class Marker:
    """Finds the spans of plain prose that a check reports."""

    def __init__(self, settings: CheckSettings, language: str) -> None:
        self._kinds = checked_kinds(settings.kinds) or frozenset()
        self._accept = _phrases(settings.accept, "accept")
        self._reject = _phrases(settings.reject, "reject")
        self._rejected = set(map(spelling, self._reject))
        if both := sorted(self._rejected.intersection(map(spelling, self._accept))):
            raise SettingError(f"accept and reject both have {both[0]!r}: take it out of one.")
        files = [settings.root / file for file in settings.glossary]
        if missing := [file for file in files if not file.is_file()]:
            raise SettingError(f"The glossary {missing[0]} is not a file. Check the path.")
        index = settings.index and settings.root / settings.index
        annotator = Annotator.open(index, dictionaries=settings.dictionaries, language=language)
        self._annotator = annotator
        self._glossaries = open_dictionaries(files, annotator.language)
        self._dictionaries = (*annotator.phrasebook.dictionaries, *self._glossaries)
        self.warnings = [*annotator.warnings, *_lists_in_one(self._accept, annotator)]
        self.signature = annotator.signature(self._dictionaries)
        self.conditions = (
            self.signature,
            sorted(self._kinds),
            self._accept,
            self._reject,
            settings.language,
            resources.is_off(resources.ENCODER),
            [glossary.name for glossary in self._glossaries],
        )
        """Everything that the spans depend on."""

    def mark(self, texts: Sequence[str]) -> list[list[Span]]:
        marked = self._annotator.mark(
            texts,
            allow=self._reject,
            deny=self._accept,
            kinds=self._kinds,
            dictionaries=self._dictionaries,
        )
        # Asking for these kinds above would have every dictionary's phrases of them judged.
        others = {e.kind for each in self._glossaries for e in each.entries()} - self._kinds
        if others:
            own = self._annotator.mark(
                texts, deny=self._accept, kinds=others, dictionaries=self._glossaries
            )
            marked = list(map(_joined, marked, own))
        return [list(map(self._sourced, spans)) for spans in marked]

    def _sourced(self, span: Span) -> Span:
        is_rejected = span.source == "allow" or spelling(span.phrase) in self._rejected
        return replace(span, source=REJECT) if is_rejected else span


def language_of(file: Extraction) -> str | Notice:
    """The code of the first language that can read the file, or else why none can."""
    texts, faults = [passage.text for passage in file.passages], []
    for code in sorted(language_codes(), key=DEFAULT.__ne__):
        if not (fault := language_fault(texts, open_language(code))):
            return code
        faults.append(fault)
    return faults[0]


def _lists_in_one(phrases: Sequence[str], annotator: Annotator) -> Iterator[Notice]:
    """A comma may belong to a phrase, as in "first come, first served", so none is split at."""
    look_up = annotator.phrasebook.look_up
    for phrase in phrases:
        if "," in phrase and not look_up(phrase) and any(map(look_up, phrase.split(","))):
            message = f"accept has {phrase!r}, which is read as one phrase. Give each on its own."
            yield Notice("several_phrases", message)


def _joined(spans: list[Span], more: list[Span]) -> list[Span]:
    apart = (new for new in more if all(s.end <= new.start or new.end <= s.start for s in spans))
    return [*spans, *apart]


def _phrases(given: Sequence[str], name: str) -> tuple[str, ...]:
    if isinstance(given, str):
        raise SettingError(f'{name} takes a list of phrases, such as ["red tape"].')
    for phrase in given:
        # A single word is never reported, so it does no harm to accept one.
        if name == "reject" and not 2 <= len(spelling(phrase).split()) <= MAX_WORDS:
            raise SettingError(
                f"reject has {phrase!r}, but only phrases of 2 to {MAX_WORDS} words are found. "
                "Take it out."
            )
    return tuple(sorted(set(given)))
