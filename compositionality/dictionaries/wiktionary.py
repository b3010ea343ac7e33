"""Wiktionary's English phrases, from the records that wiktextract writes."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from compositionality.dictionaries import words
from compositionality.dictionaries.added import decoded, encoded
from compositionality.dictionaries.base import Entry, LiteralUse, Meaning, is_phrase, spelling
from compositionality.dictionaries.kinds import kind_by_shape
from compositionality.dictionaries.selection import WIKTIONARY
from compositionality.text.language import open_language
from compositionality.text.tags import Tag

Record = dict[str, Any]
"""One headword in one language and part of speech."""

_SPACE_BEFORE_MARK = re.compile(r" (?=[,;.:)](?: |$))|(?<=\() ")
# A variant may point to another variant, as the plural of a rarer spelling does.
_VARIANTS = """
    WITH RECURSIVE forms (form) AS (
        VALUES (?) UNION SELECT variant FROM pointers JOIN forms ON phrase = form
    ) SELECT form FROM forms ORDER BY form
"""


@dataclass(frozen=True)
class _Sense:
    gloss: str
    labels: tuple[str, ...]
    targets: tuple[str, ...]
    """The headwords of which this one is only a form."""

    @property
    def is_literal(self) -> bool:
        said = not words.LITERAL_LABELS.isdisjoint(self.labels) and not self.is_figurative
        return said or words.LITERAL_GLOSS.match(self.gloss) is not None

    @property
    def is_figurative(self) -> bool:
        labelled = any(map(words.FIGURATIVE_LABEL.search, self.labels))
        return labelled and words.DISUSED_LABEL not in self.labels


def entries_of(records: Iterable[Record]) -> Iterator[Entry]:
    """The entries among English records, each with the forms that point to it as its variants.

    A form may stand anywhere in the dump, so all wait in a temporary file and not in memory.
    """
    with closing(sqlite3.connect("")) as waiting:
        waiting.execute("CREATE TABLE entries (entry TEXT)")
        waiting.execute("CREATE TABLE pointers (phrase, variant, PRIMARY KEY (phrase, variant))")
        for record in records:
            entry, pointers = _read(record)
            waiting.executemany("INSERT OR IGNORE INTO pointers VALUES (?, ?)", pointers)
            if entry:
                waiting.execute("INSERT INTO entries VALUES (?)", [encoded(entry)])
        for (text,) in waiting.execute("SELECT entry FROM entries ORDER BY rowid"):
            entry = decoded(text, WIKTIONARY)
            forms = {spelling(form): form for (form,) in waiting.execute(_VARIANTS, [entry.phrase])}
            forms.pop(spelling(entry.phrase), None)
            yield replace(entry, variants=tuple(forms.values()))


def _read(record: Record) -> tuple[Entry | None, list[tuple[str, str]]]:
    """A record's own entry, and the pairs of a headword and its variant that it gives."""
    phrase, part = record["word"], str(record.get("pos") or "")
    if not re.search("[ -]", phrase) or part in words.NO_PHRASES or not is_phrase(phrase):
        return None, []
    senses = [_sense(each, record) for each in _listed(record, "senses", dict)]
    pointers = [(target, phrase) for sense in senses for target in sense.targets]
    pointers += [
        (phrase, form["form"])
        for form in _listed(record, "forms", dict)
        if words.ALTERNATIVE_LABEL in _listed(form, "tags", str)
        and isinstance(form.get("form"), str)
        and is_phrase(form["form"])
    ]
    return _entry(phrase, part, [each for each in senses if not each.targets]), pointers


def _listed(record: Record, field: str, kind: type) -> list[Any]:
    """The format has no schema, so whatever is of another type is passed over."""
    found = record.get(field)
    return [each for each in found if isinstance(each, kind)] if isinstance(found, list) else []


def _sense(sense: Record, record: Record) -> _Sense:
    labels = [*_listed(record, "tags", str), *_listed(sense, "tags", str)]
    # The glosses of a sense's parents come before its own.
    gloss = " ".join(["", *_listed(sense, "glosses", str)][-1].split())
    while found := words.LABELLED_GLOSS.match(gloss):
        labels += filter(None, map(str.strip, (found[1] or found[2]).split(",")))
        gloss = gloss[found.end() :]
    pointed = (*_listed(sense, "form_of", dict), *_listed(sense, "alt_of", dict))
    targets = [each["word"] for each in pointed if isinstance(each.get("word"), str)]
    if not targets and (found := words.POINTING_GLOSS.match(gloss)):
        targets = [found[1].strip()]
    if not words.NO_MEANING_LABELS.isdisjoint(labels):
        gloss = ""
    return _Sense(_SPACE_BEFORE_MARK.sub("", gloss), tuple(dict.fromkeys(labels)), tuple(targets))


def _entry(phrase: str, part: str, senses: list[_Sense]) -> Entry | None:
    meant = [sense for sense in senses if sense.gloss and not sense.is_literal]
    if not meant:
        return None
    meant.sort(key=lambda sense: (not sense.is_figurative, words.DISUSED_LABEL in sense.labels))
    is_proverb = part == words.PROVERB
    figurative = is_proverb or meant[0].is_figurative
    tag = words.PARTS_OF_SPEECH.get(part)
    if not part:
        tag = words.GLOSS_OPENERS.get(meant[0].gloss.split()[0].lower())
    if not figurative and (" " not in phrase or (tag in (None, Tag.NOUN) and _is_name(phrase))):
        return None  # A hyphen alone mostly makes one plain word, as in "anti-war".
    literal_use: LiteralUse | None = "rare" if figurative else None
    if any(sense.is_literal for sense in senses):
        literal_use = "common"
    verbal = None if tag is None else tag == Tag.VERB
    if is_proverb or not part:
        # A verb's phrase may be defined as a noun is: "have a seat" is "an invitation to sit".
        verbal = False if is_proverb else verbal or None
    key = spelling(phrase)
    glosses = (each.gloss for each in meant if each.gloss.rstrip(".").lower() != phrase.lower())
    return Entry(
        phrase,
        WIKTIONARY,
        "proverb"
        if is_proverb
        else kind_by_shape(key.split(), tag, open_language().words, figurative=figurative),
        tuple(map(Meaning, dict.fromkeys(glosses))),
        figurative=figurative,
        literal_use=literal_use,
        verbal=verbal,
        inflects=tag in (None, Tag.NOUN, Tag.VERB),
        labels=tuple(label for label in meant[0].labels if label not in words.GRAMMAR_LABELS),
    )


def _is_name(phrase: str) -> bool:
    """Wiktionary files "New Yorker" under nouns, and some copies give no part of speech."""
    content = [word for word in phrase.split() if word.lower() not in open_language().words.closed]
    return len(content) > 1 and all(word.istitle() for word in content)
