"""The first step of annotating: from what the finders propose to one candidate for each place."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from compositionality.annotation.contexts import context_of, strong_idioms
from compositionality.annotation.inputs import Case
from compositionality.dictionaries.base import Entry
from compositionality.matching.candidates import Candidate
from compositionality.matching.matcher import OwnPhrases
from compositionality.matching.phrasebook import Phrasebook
from compositionality.text.tokenized import Tokenized


@dataclass(frozen=True)
class DictionaryFinder:
    book: Phrasebook

    def find(self, passage: Tokenized) -> Iterator[Candidate]:
        return (Candidate.of(entry.phrase, m, entry) for entry, m in self.book.find(passage))


@dataclass(frozen=True)
class ListFinder:
    """The phrases that a caller always wants marked, with an entry where there is one."""

    phrases: OwnPhrases
    book: Phrasebook

    def find(self, passage: Tokenized) -> Iterator[Candidate]:
        for phrase, match in self.phrases.find(passage):
            yield Candidate.of(phrase, match, next(iter(self.book.look_up(phrase)), None), True)


def merged(proposed: Iterable[Candidate], passage: Tokenized) -> list[Candidate]:
    """The allowed ones, and one for each set of tokens that stands there as a known phrase."""
    allowed, found = [], dict[tuple[int, ...], Candidate]()
    for new in proposed:
        old = found.get(new.places)
        if new.allowed:
            allowed.append(new)
        elif new.attested:
            found[new.places] = replace(old or new, attested=new.attested)
        elif old is None or _is_better(new, old, passage):
            found[new.places] = new
    # The "in" of "fall in love" belongs to a longer phrase, though that is no idiom.
    inner = {at for each in found.values() if _is_exact_term(each) for at in each.places[1:-1]}
    apart = (e for e in found.values() if e.kind != "phrasal_verb" or e.places[-1] not in inner)
    closed = passage.language.words.closed
    return [
        replace(each, content=sum(word not in closed for word in each.phrase.lower().split()))
        for each in (*allowed, *apart)
    ]


def _is_exact_term(found: Candidate) -> bool:
    return found.kind == "term" and not found.departures


def _is_better(new: Candidate, old: Candidate, passage: Tokenized) -> bool:
    """The first dictionary wins, unless it only lists the phrase; and in it the nearest entry."""
    if new.source != old.source:
        return new.vouched > old.vouched

    def rank(found: Candidate) -> tuple[bool, int, bool]:
        # "Won hands down" has an idiom, and "the court hands down a ruling" a phrasal verb.
        is_verb = passage.language.grammar.has_subject_and_object(found, passage)
        fits = (found.kind == "phrasal_verb") == is_verb
        return found.vouched, -len(found.departures), found.vouched and fits

    return rank(new) > rank(old)


def case_of(
    found: Candidate, passage: Tokenized, idioms: Sequence[Sequence[int]], book: Phrasebook
) -> Case:
    entries = [found.entry] if found.entry else []
    if found.entry and found.vouched and not found.entry.literal_use:
        # A glossary may list a phrase of which another dictionary tells more.
        entries += book.look_up(found.phrase)
    return Case.of(found, passage, context_of(passage, found.places, idioms), entries)


def named_case(
    passage: Tokenized, places: Sequence[int], entries: Sequence[Entry], book: Phrasebook
) -> Case:
    """Of a use that the caller points at. It is judged as `annotate` would, if that finds it."""
    proposed = list(DictionaryFinder(book).find(passage))
    ordered = sorted(entries, key=lambda entry: not entry.senses)
    context = context_of(passage, places, strong_idioms(proposed))
    same = (each for each in proposed if each.entry in ordered[:1] and places[-1] in each.places)
    found = next(same, None)
    return Case.of(found, passage, context, ordered) if found else Case(context, tuple(ordered))
