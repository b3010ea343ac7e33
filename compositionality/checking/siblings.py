"""A finding in a catalogue, and that catalogue's files in other languages."""

import functools
from collections import defaultdict
from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import replace
from pathlib import Path

from compositionality.checking import reading
from compositionality.checking.cache import ResultCache, key_of
from compositionality.checking.files import File, is_within
from compositionality.checking.findings import FileNotice, Finding
from compositionality.checking.outcomes import Found
from compositionality.formats.prose import locale_of, siblings
from compositionality.text.language import DEFAULT


class Catalogues:
    """It reads each file at most once, and only for a finding."""

    def __init__(
        self, cache: ResultCache, recent: MutableMapping[bytes, Mapping[str, str]]
    ) -> None:
        """`recent` outlasts a run, and spares an editor the siblings at each edit."""
        self._cache, self._recent = cache, recent
        self._siblings = functools.cache(siblings)
        self._read: dict[Path, Mapping[str, str]] = {}

    def merged(self, found: Sequence[Found]) -> list[Found]:
        """One for each source text that the languages' files repeat; a template's is first."""
        repeats: dict[tuple[object, ...], set[Path]] = defaultdict(set)
        dropped = set()
        sources = (each for each in found if each.is_source)
        for each in sorted(sources, key=lambda each: locale_of(each.file.place) is not None):
            finding = each.finding
            others = repeats[each.message_id, finding.phrase, finding.sentence, finding.severity]
            if Path(each.file.place) in others:
                dropped.add(id(each))
            else:
                others.update(self._siblings(each.file.place).values())
        return [each for each in found if id(each) not in dropped]

    def translated(self, found: Found) -> Finding:
        """With its siblings' translations, and with no replacement if they hang on its words."""
        if found.message_id is None:
            return found.finding
        finding, translations = found.finding, dict(found.finding.translations)
        if found.is_source and self._siblings(found.file.place):
            finding = replace(finding, replacement=None)
        for language, path in self._siblings(found.file.place).items():
            if language != (found.file.project.settings.language or DEFAULT):
                if path not in self._read:
                    self._read[path] = self._messages(found.file, path, language)
                if text := self._read[path].get(found.message_id):
                    translations.setdefault(language, text)
        return replace(finding, translations=dict(sorted(translations.items())))

    def _messages(self, own: File, path: Path, language: str) -> Mapping[str, str]:
        """A sibling that cannot be read is an error only where it is checked itself."""
        file = replace(own, path=str(path), name=str(path), place=str(path))
        if not is_within(file.path, own.project.root, str(Path(own.place).parent.parent)):
            return {}
        if isinstance(content := reading.content_of(file), FileNotice):
            return {}
        key = key_of(content, "messages", file.format, language, own.project.settings.encoding)
        messages: Mapping[str, str] | None = self._recent.get(key) or self._cache.get(key)
        if messages is None:
            prose = reading.prose_of(file, content, language)
            messages = {} if isinstance(prose, FileNotice) else prose.messages
            self._cache.put({key: messages})
        self._recent[key] = messages
        return messages
