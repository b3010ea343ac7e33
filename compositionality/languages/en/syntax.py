"""Whether a phrase's words belong together in one sentence, or only happen to meet there."""

from compositionality.dictionaries.base import spelling
from compositionality.languages.en import phrase_rules as rules
from compositionality.languages.en.contractions import subject_of
from compositionality.languages.en.words import CLOSED_CLASSES
from compositionality.matching.alignment import Departure
from compositionality.matching.candidates import Candidate
from compositionality.text.tags import LINKS, NOMINAL, NOUN_OPENERS, Tag
from compositionality.text.tokenized import Tokenized
from compositionality.text.tokens import HYPHEN, QUOTED
from compositionality.text.wordnet import WordNet

_OPENS_OBJECT = (*NOUN_OPENERS, Tag.NOUN, Tag.ADJECTIVE, Tag.UNKNOWN, Tag.NUMBER, Tag.PRONOUN)
_INFINITIVE = (rules.INFINITIVE_MARK, Tag.VERB)


def stands_as_phrase(found: Candidate, passage: Tokenized) -> bool:
    if any(test(found, passage) for test in (_is_part_of_word, _is_name, _is_part_of_clause)):
        return False
    return found.vouched or not (_is_no_idiom(found, passage) or any(doubts(found, passage)))


def doubts(found: Candidate, passage: Tokenized) -> tuple[bool, bool, bool]:
    return (
        _strays_too_far(found, passage),
        found.verbal and _opens_with_noun(found, passage),
        _belongs_to_next(found, passage, passage.language.wordnet),
    )


def _is_part_of_word(found: Candidate, passage: Tokenized) -> bool:
    """As in "infra-red tape". "Red-tape" is a spelling of the phrase, but "set-up" is a noun."""
    flags, stop = passage.flags, found.stop
    goes_on = passage.joins(stop) and flags[stop] & HYPHEN
    if goes_on and len(found.places) > 2 and passage.words[stop] in rules.AFTER_DASH:
        goes_on = bool(flags[stop - 1] & HYPHEN)
    if flags[found.first] & HYPHEN or goes_on:
        return True
    hyphenated = stop - found.first == 2 and flags[stop - 1] & HYPHEN
    if hyphenated and (found.kind == "phrasal_verb" or not found.vouched):
        return found.kind != "compound"
    # "It has been" holds no "has-been".
    has_content = any(passage.words[at] not in CLOSED_CLASSES for at in found.places)
    return not hyphenated and not has_content and "-" in found.phrase


def _is_part_of_clause(found: Candidate, passage: Tokenized) -> bool:
    """A short saying stands alone: "You wish!", but not "if you wish"."""
    is_saying = found.entry is not None and found.entry.word_class == "saying"
    if not is_saying or found.content > 1 or len(found.places) > 3:
        return False
    follows = (
        passage.joins(found.first) and passage.words[found.first - 1] not in rules.LEAD_TO_SAYING
    )
    return follows or (passage.joins(found.stop) and passage.tag(found.stop) != Tag.FUNCTION)


def _is_no_idiom(found: Candidate, passage: Tokenized) -> bool:
    """A phrase that is merely listed must stand as it is listed, and be more than glue."""
    words = [passage.words[at] for at in found.places]
    if found.departures & ~Departure.GAP_WORD or " ".join(words) in rules.STOCK_PHRASES:
        return True
    # WordNet spells out an idiom's article, so "took his place" is not "take place".
    if found.departures and passage.tag(found.stop - 1) != Tag.PARTICLE:
        return True
    content = [at for at in found.places if passage.words[at] not in CLOSED_CLASSES]
    if any(passage.tag(at) == Tag.NUMBER or len(passage.words[at]) < 2 for at in content):
        return True
    if found.kind == "phrasal_verb" and len(words) == 2:
        # WordNet lists "go to" and "fall in", which mostly lead to a place.
        leads = passage.joins(found.stop) and passage.tag(found.stop) in _OPENS_OBJECT
        is_preposition = passage.tag(found.stop - 1) == Tag.PREPOSITION
        return is_preposition or (leads and words[1] in rules.ALSO_PREPOSITIONS)
    if len({passage.words[at] for at in content}) < 2 and not found.verbal:
        return not content or passage.tag(found.first) not in LINKS
    # A borrowing such as "ad hoc", or a prefix as in "re-entry".
    return len(words) == 2 and (
        words[0] in rules.PREFIXES or any(passage.tag(at) == Tag.UNKNOWN for at in content)
    )


def _strays_too_far(found: Candidate, passage: Tokenized) -> bool:
    """A short phrase is known by its exact words: "has gone" is not "have a go"."""
    content = [passage.words[at] for at in found.places if passage.words[at] not in CLOSED_CLASSES]
    if len(content) != 1 or found.entry is None:
        return False
    if found.verbal:
        return bool(found.departures & (Departure.NO_ARTICLE | Departure.OTHER_FORM))
    own = " ".join(map(spelling, (found.phrase, *found.entry.variants))).split()
    return content[0] not in own and any(passage.tag(at) in LINKS for at in found.places)


def _opens_with_noun(found: Candidate, passage: Tokenized) -> bool:
    """As in "cut the heads off"."""
    first = found.first
    if Departure.REORDERED in found.departures or not passage.joins(first):
        return False
    if passage.words[first - 1] in rules.ALSO_PRONOUNS or not passage.can_be(first, Tag.NOUN):
        return False
    if passage.words[first].endswith(rules.GERUND_ENDING):
        return found.kind == "phrasal_verb" and passage.tag(first - 1) == Tag.DETERMINER
    before = passage.tag(first - 1)
    is_adjective = before == Tag.ADJECTIVE and not passage.can_be(first - 1, Tag.NOUN)
    return (before in NOUN_OPENERS or is_adjective) and len(found.places) < 3


def _belongs_to_next(found: Candidate, passage: Tokenized, wordnet: WordNet) -> bool:
    """As in "set in 2006", "made it clear", "in kind of" and "at sea level"."""
    if not passage.joins(found.stop):
        return False
    last, following = found.stop - 1, passage.tag(found.stop)
    pair = passage.words[last], passage.words[found.stop]
    if " ".join(pair) in rules.STOCK_PHRASES and found.stop - found.first == 2:
        return True
    if found.verbal and len(found.places) == 2:
        if pair[0] == rules.DUMMY_OBJECT:
            return following not in LINKS
        if pair in rules.COMPOUND_PREPOSITIONS or (pair[0], following) == _INFINITIVE:
            return True
        if pair[0] in rules.ALSO_PREPOSITIONS and following == Tag.NUMBER:
            return True
    if passage.tag(last).is_function or following not in NOMINAL:
        return False
    if passage.tag(found.first) in LINKS and not passage.flags[last] & HYPHEN:
        is_short = len(found.places) == 2 and following == Tag.NOUN and not found.vouched
        return is_short or bool(wordnet.senses(" ".join(pair), Tag.NOUN))
    return False


def _is_name(found: Candidate, passage: Tokenized) -> bool:
    """Capitals tell only where other words go without, which those of a heading do not."""
    own = (found.phrase, *found.entry.variants) if found.entry else ()
    content = [
        at
        for at in found.places
        if passage.words[at] not in CLOSED_CLASSES
        and not any(passage.written(at).title()[:3] in spelling for spelling in own)
    ]
    if not content or not all(passage.written(at).istitle() for at in content):
        return False
    last = content[-1]
    follows = passage.joins(last) or passage.follows_ampersand(last)
    opens = not follows or passage.flags[last] & QUOTED
    return not opens and passage.heading_of(last) is None


def has_object(found: Candidate, passage: Tokenized) -> bool:
    if found.stop - found.first > len(found.places):
        return True
    if passage.joins(found.stop) and passage.tag(found.stop) in _OPENS_OBJECT:
        return True
    before = passage.words[max(found.first - 2, 0) : found.first]
    is_passive = not rules.PASSIVE_AUXILIARIES.isdisjoint(before)
    return is_passive and not passage.words[found.first].endswith(rules.GERUND_ENDING)


def has_subject_and_object(found: Candidate, passage: Tokenized) -> bool:
    if not passage.joins(found.first) or not passage.joins(found.stop):
        return False
    before, after = found.first - 1, passage.tag(found.stop)
    if subject_of(passage.words[before]) or passage.tag(before) not in (*NOMINAL, Tag.PRONOUN):
        return False
    return after in (*NOUN_OPENERS, *NOMINAL, Tag.ADJECTIVE)
