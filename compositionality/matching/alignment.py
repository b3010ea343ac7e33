"""Laying one wording of a phrase over a text."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto

from compositionality.matching.wordings import Opening, Role, Step, Variants, Wording
from compositionality.text.tags import NOUN_OPENERS, Tag
from compositionality.text.tokenized import Tokenized
from compositionality.text.tokens import BREAK, SENTENCE

MOST_BETWEEN = 5
"""The most words in one slot or gap."""
_MOST_LIBERTIES = 2


class Departure(Flag):
    """How a use differs from the phrase, apart from its inflection and the words in its slots."""

    NONE = 0
    GAP_WORD = auto()
    """As in "gave it up", or "spilled the beans" for "spill beans". A corpus counts these too."""
    OTHER_FORM = auto()
    OTHER_DETERMINER = auto()
    NO_ARTICLE = auto()
    INSERTION = auto()
    REORDERED = auto()
    LOOSE = auto()
    """Any words or punctuation between. Only a phrase that the caller names is sought so."""


@dataclass(frozen=True)
class Match:
    """One use of a phrase in a passage."""

    variants: Variants
    places: tuple[int, ...]
    """The tokens that are the phrase's own words, ascending."""
    first: int
    stop: int
    departures: Departure

    @property
    def distance(self) -> tuple[bool, int, int]:
        """Sorts the matches that are nearest to the phrase as it is written first."""
        loose = Departure.LOOSE in self.departures
        return loose, len(self.departures), self.stop - self.first - 2 * len(self.places)


_Move = tuple[int, bool, Departure]
"""Where the text goes on, whether the token before that is the phrase's own, and at what cost."""


def align(wording: Wording, passage: Tokenized, first: int, loose: bool = False) -> Match | None:
    """The nearest match that starts at this token."""
    departures = Departure.REORDERED if wording.reordered else Departure.NONE
    states: dict[int, tuple[Departure, tuple[int, ...]]] = {first: (departures, ())}
    for number, step in enumerate(wording.steps):
        reached: dict[int, tuple[Departure, tuple[int, ...]]] = {}
        for at, (so_far, places) in states.items():
            for stop, own, cost in _moves(wording, number, step, passage, at, at == first, loose):
                total = so_far | cost
                if (loose or len(total) <= _MOST_LIBERTIES) and (
                    stop not in reached or _cost(total) < _cost(reached[stop][0])
                ):
                    reached[stop] = total, (*places, stop - 1) if own else places
        if not (states := reached):
            return None
    found = [
        Match(wording.variants, places, first, stop, total)
        for stop, (total, places) in states.items()
        if stop - first >= min(len(wording.variants.words), 2)
    ]
    return min(found, key=lambda match: match.distance, default=None)


def _cost(departures: Departure) -> tuple[bool, int]:
    return Departure.LOOSE in departures, len(departures)


def _moves(
    wording: Wording, number: int, step: Step, passage: Tokenized, at: int, opens: bool, loose: bool
) -> Iterator[_Move]:
    variants, grammar = wording.variants, passage.language.grammar
    telling = len(variants.content) > 1
    if step.role is Role.OBJECT:
        yield at, False, Departure.NONE
    elif step.role is Role.ARTICLE and telling and number:
        yield at, False, Departure.NO_ARTICLE
    elif step.role is not Role.WORD and loose:
        yield at, False, Departure.LOOSE
    elif passage.language.words.ampersand in step.forms and passage.follows_ampersand(at):
        yield at, False, Departure.NONE
    for place, cost in [(at, Departure.NONE)] if opens else _openings(step, passage, at, loose):
        word = passage.words[place]
        if word in step.forms:
            yield place + 1, step.role is not Role.OBJECT, cost
        elif word in step.relatives and (loose or len(variants.words) > (2 if telling else 3)):
            yield place + 1, True, cost | Departure.OTHER_FORM
        elif step.role is Role.ARTICLE and telling and not opens:
            if passage.tag(place) in NOUN_OPENERS or passage.is_owner(place):
                yield place + 1, False, cost | Departure.OTHER_DETERMINER
        elif loose and _is_other_pronoun(step, passage, place):
            yield place + 1, True, cost | Departure.LOOSE
        if step.role is Role.POSSESSIVE:
            for stop in [place + 1] if opens else grammar.noun_phrases(passage, place):
                if passage.is_owner(stop - 1):
                    yield stop, False, cost
        elif step.role is Role.OBJECT:
            for stop in grammar.noun_phrases(passage, place):
                if grammar.ends_noun_phrase(passage, place, stop):
                    yield stop, False, cost


def _is_other_pronoun(step: Step, passage: Tokenized, at: int) -> bool:
    tag, usual_tag = passage.tag(at), passage.morphology.usual_tag
    return tag in (Tag.POSSESSIVE, Tag.PRONOUN) and tag in map(usual_tag, step.forms)


def _openings(
    step: Step, passage: Tokenized, at: int, loose: bool
) -> Iterator[tuple[int, Departure]]:
    """Where the step's word may stand, given that the text goes on at `at`."""
    fits, passive, grammar = True, False, passage.language.grammar
    for place in range(at, min(at + MOST_BETWEEN + 1, len(passage))):
        if not passage.joins(place):
            mark = passage.flags[place] & (BREAK | SENTENCE)
            if place > at or mark & ~step.punctuation:
                if not loose or mark & SENTENCE:
                    return
                fits = False
        if fits and step.opening is Opening.AUXILIARIES:
            if passive or loose:
                yield place, Departure.NONE if passive else Departure.LOOSE
        elif fits and place == at:
            yield place, Departure.NONE
        elif place == at + 1 and passage.words[at] in step.gap_words and passage.joins(place):
            yield place, Departure.GAP_WORD
        elif fits:
            yield place, Departure.INSERTION
        elif loose:
            yield place, Departure.LOOSE
        elif place > at:
            return
        passive |= passage.words[place] in grammar.passive_auxiliaries
        fits = fits and grammar.may_stand_before(step, passage, place, place - at)
