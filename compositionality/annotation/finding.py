"""The first step of annotating: the places in a text where an idiom may stand."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from compositionality.dictionaries import Entry
from compositionality.english.contractions import subject_of
from compositionality.english.grammar import Tag
from compositionality.english.phrase_rules import NOMINAL, NOUN_OPENERS
from compositionality.neural.pieces import Context
from compositionality.phrases.alignment import Departure, Match
from compositionality.phrases.passage import Passage
from compositionality.phrases.phrasebook import Phrasebook
from compositionality.phrases.text_matching import PhraseList
from compositionality.results import Kind

if TYPE_CHECKING:
    from compositionality.discovery.attested import Attested, CorpusIdioms

CORPUS, ALLOW = "corpus", "allow"
"""The sources of a span that no dictionary has."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A phrase among a text's tokens."""

    phrase: str
    first: int
    stop: int
    places: tuple[int, ...]
    """The tokens that are the phrase's own words."""
    verbal: bool
    departures: Departure = Departure.NONE
    entry: Entry | None = None
    attested: "Attested | None" = None
    """Set where the corpus singles the phrase out."""
    allowed: bool = False

    @property
    def vouched(self) -> bool:
        """Whether a dictionary says that the phrase has a figurative meaning."""
        return self.entry is not None and self.entry.figurative

    @property
    def kind(self) -> Kind:
        if self.entry:
            return self.entry.kind
        if self.attested and self.attested.phrasal:
            return "phrasal_verb"
        return "compound" if self.attested and len(self.places) == 2 else "idiom"

    @property
    def source(self) -> str:
        return self.entry.source if self.entry else ALLOW if self.allowed else CORPUS


InContext = tuple[Candidate, Context]


def find(
    passage: Passage, matches: Iterable[tuple[Entry, Match]], corpus: "CorpusIdioms | None"
) -> list[Candidate]:
    """One candidate for each set of tokens that a dictionary or the corpus knows as a phrase."""
    found: dict[tuple[int, ...], Candidate] = {}
    for entry, match in matches:
        new, old = _matched(entry.phrase, match, entry), found.get(match.places)
        if old is None or _is_better(new, old, passage):
            found[match.places] = new
    for run, attested in corpus.find(passage.words, passage.clauses) if corpus else ():
        places = tuple(run)
        known = found.get(places)
        found[places] = replace(
            known or Candidate(attested.phrase, run.start, run.stop, places, attested.verbal),
            attested=attested,
        )
    # The "in" of "fall in love" belongs to a longer phrase, though that is no idiom.
    inner = {at for each in found.values() if _is_exact_term(each) for at in each.places[1:-1]}
    return [e for e in found.values() if e.kind != "phrasal_verb" or e.places[-1] not in inner]


def _is_exact_term(found: Candidate) -> bool:
    return found.kind == "term" and not found.departures


def listed(passage: Passage, phrases: PhraseList, book: Phrasebook) -> Iterator[Candidate]:
    """The phrases of a caller's list, with a dictionary's entry where there is one."""
    for phrase, match in phrases.find(passage):
        entry = next(iter(book.look_up(phrase)), None)
        yield replace(_matched(phrase, match, entry), allowed=True)


def _matched(phrase: str, match: Match, entry: Entry | None) -> Candidate:
    where = match.first, match.stop, match.places
    return Candidate(phrase, *where, match.variants.is_verbal, match.departures, entry)


def _is_better(new: Candidate, old: Candidate, passage: Passage) -> bool:
    """The first dictionary wins, unless it only lists the phrase; and in it the nearest entry."""
    if new.source != old.source:
        return new.vouched > old.vouched

    def rank(found: Candidate) -> tuple[bool, int, bool]:
        # "Won hands down" has an idiom, and "the court hands down a ruling" a phrasal verb.
        fits = (found.kind == "phrasal_verb") == _has_subject_and_object(found, passage)
        return found.vouched, -len(found.departures), found.vouched and fits

    return rank(new) > rank(old)


def _has_subject_and_object(found: Candidate, passage: Passage) -> bool:
    if not passage.joins(found.first) or not passage.joins(found.stop):
        return False
    before, after = found.first - 1, passage.tag(found.stop)
    if subject_of(passage.words[before]) or passage.tag(before) not in (*NOMINAL, Tag.PRONOUN):
        return False
    return after in (*NOUN_OPENERS, *NOMINAL, Tag.ADJECTIVE)
