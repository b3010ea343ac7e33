"""Laying one wording of a phrase over a text."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto

from compositionality.english import phrase_rules as rules
from compositionality.english.grammar import Tag
from compositionality.english.phrase_rules import NOMINAL, NOUN_OPENERS
from compositionality.phrases.passage import Passage
from compositionality.phrases.variants import Variants
from compositionality.phrases.wordings import Opening, Role, Step, Wording
from compositionality.text import BREAK, SENTENCE

MOST_BETWEEN = 5
"""The most words in one slot or gap."""
_MOST_MODIFIERS = 3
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


def align(wording: Wording, passage: Passage, first: int, loose: bool = False) -> Match | None:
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
        if stop - first > 1
    ]
    return min(found, key=lambda match: match.distance, default=None)


def _cost(departures: Departure) -> tuple[bool, int]:
    return Departure.LOOSE in departures, len(departures)


def _moves(
    wording: Wording, number: int, step: Step, passage: Passage, at: int, opens: bool, loose: bool
) -> Iterator[_Move]:
    variants = wording.variants
    telling = len(variants.content) > 1
    if step.role is Role.OBJECT:
        yield at, False, Departure.NONE
    elif step.role is Role.ARTICLE and telling and number:
        yield at, False, Departure.NO_ARTICLE
    elif step.role is not Role.WORD and loose:
        yield at, False, Departure.LOOSE
    elif rules.WORD_FOR_AMPERSAND in step.forms and passage.follows_ampersand(at):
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
            for stop in [place + 1] if opens else _noun_phrases(passage, place):
                if passage.is_owner(stop - 1):
                    yield stop, False, cost
        elif step.role is Role.OBJECT:
            for stop in _noun_phrases(passage, place):
                if _ends_noun_phrase(passage, place, stop):
                    yield stop, False, cost


def _is_other_pronoun(step: Step, passage: Passage, at: int) -> bool:
    tag, usual_tag = passage.tag(at), passage.morphology.usual_tag
    return tag in (Tag.POSSESSIVE, Tag.PRONOUN) and tag in map(usual_tag, step.forms)


def _openings(
    step: Step, passage: Passage, at: int, loose: bool
) -> Iterator[tuple[int, Departure]]:
    """Where the step's word may stand, given that the text goes on at `at`."""
    fits, passive = True, False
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
        passive |= passage.words[place] in rules.PASSIVE_AUXILIARIES
        fits = fits and _may_stand_before(step, passage, place, place - at)


def _may_stand_before(step: Step, passage: Passage, at: int, count: int) -> bool:
    if step.opening is Opening.NOTHING:
        return False
    word, tag = passage.words[at], passage.tag(at)
    is_adverb = tag == Tag.ADVERB or word in rules.SENTENCE_ADVERBS
    if step.opening is Opening.ADVERB:
        return is_adverb and count < 2
    if step.opening is Opening.AUXILIARIES:
        others = (*rules.RELATIVE_PRONOUNS, rules.INFINITIVE_MARK)
        return is_adverb or tag == Tag.AUXILIARY or word in (*rules.PASSIVE_AUXILIARIES, *others)
    if count >= _MOST_MODIFIERS:
        return False
    if is_adverb or word in rules.DEGREE_WORDS:
        return True
    if step.role is not Role.WORD:
        return False
    if tag.is_function:
        return tag == Tag.DETERMINER and not count and passage.tag(at - 1) not in NOUN_OPENERS
    return tag != Tag.VERB or passage.can_be(at, Tag.ADJECTIVE)


def _noun_phrases(passage: Passage, first: int) -> Iterator[int]:
    """Where a noun phrase that starts at this token may stop."""
    for at in range(first, min(first + MOST_BETWEEN, len(passage))):
        word, tag = passage.words[at], passage.tag(at)
        if at > first and not passage.joins(at):
            return
        if tag == Tag.PRONOUN:
            if at == first:
                yield at + 1
                if passage.joins(at + 1) and passage.words[at + 1] in rules.DEGREE_WORDS:
                    yield at + 2
            return
        inner = at > first and word in (rules.GENITIVE_PREPOSITION, *rules.CONJUNCTIONS)
        if tag.is_function and not (inner or tag in NOUN_OPENERS or word in rules.DEGREE_WORDS):
            return
        # A second article opens another noun phrase, unless "of" or "all" leads to it.
        if at > first and tag in NOUN_OPENERS and not passage.tag(at - 1).is_function:
            return
        yield at + 1


def _ends_noun_phrase(passage: Passage, first: int, stop: int) -> bool:
    tag, last = passage.tag(stop - 1), stop - 1
    if Tag.PRONOUN in (tag, passage.tag(first)) or passage.words[last] in rules.ALSO_PRONOUNS:
        return True
    return tag in (*NOMINAL, Tag.NUMBER) or (not tag.is_function and passage.can_be(last, Tag.NOUN))
