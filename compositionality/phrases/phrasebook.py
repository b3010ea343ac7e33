"""Several dictionaries as one, searched for a phrase in any of its forms."""

import functools
import threading
from collections.abc import Iterator, Sequence

from cachetools import LRUCache, cached

from compositionality.dictionaries.base import Dictionary, Entry, spelling
from compositionality.dictionaries.selection import Choice, open_dictionaries
from compositionality.english import grammar
from compositionality.english import phrase_rules as rules
from compositionality.english.lexicon import Lexicon
from compositionality.phrases.alignment import Departure, Match
from compositionality.phrases.compiled import keys_of
from compositionality.phrases.passage import Passage, read_passage
from compositionality.phrases.text_matching import Matcher, wordings_of
from compositionality.phrases.wordings import Wording, uninflected

_KEPT_MATCHERS = 16
_LEAD_INS = (
    *rules.ARTICLES,
    rules.INFINITIVE_MARK,
    *grammar.MAIN_AUXILIARIES[rules.COPULA],
    *grammar.PLACEHOLDER_POSSESSIVES,
)


class Phrasebook:
    """It is safe to share between threads."""

    def __init__(self, dictionaries: Sequence[Dictionary], lexicon: Lexicon) -> None:
        self.dictionaries, self._lexicon = tuple(dictionaries), lexicon

    @functools.cached_property
    def _matchers(self) -> list[Matcher[Entry]]:
        return [_matcher(dictionary, self._lexicon) for dictionary in self.dictionaries]

    def chosen(self, choice: Choice) -> "Phrasebook":
        """A phrasebook of other dictionaries; for None, this one."""
        return self if choice is None else open_phrasebook(choice, self._lexicon)

    def has(self, name: str) -> bool:
        return any(dictionary.name == name for dictionary in self.dictionaries)

    def find(self, passage: Passage) -> Iterator[tuple[Entry, Match]]:
        """Every match in a text, dictionary by dictionary."""
        for matcher in self._matchers:
            yield from matcher.find(passage)

    def look_up(self, phrase: str) -> list[Entry]:
        """The entries for the whole phrase: each dictionary's nearest, in their order.

        >>> from compositionality.english.lexicon import open_lexicon
        >>> book = open_phrasebook("wordnet", open_lexicon())
        >>> [entry.phrase for entry in book.look_up("to be kicking the bucket")]
        ['kick the bucket']
        """
        passage = read_passage(phrase, self._lexicon.morphology)
        found: list[Entry] = []
        for dictionary, matcher in zip(self.dictionaries, self._matchers, strict=True):
            ranked = [
                ((match.first - match.stop, match.distance, entry.phrase != phrase), entry)
                for entry, match in matcher.find(passage)
                if _is_whole(match, passage) or _is_core(entry, match, passage)
            ]
            best = min((rank for rank, _ in ranked), default=None)
            nearest = [entry for rank, entry in ranked if rank == best]
            found += dict.fromkeys(nearest or _with_article(dictionary, passage.words))
        return found


def _with_article(dictionary: Dictionary, words: Sequence[str]) -> list[Entry]:
    """As "arm and a leg" is listed with its "an"."""
    spellings = (" ".join([article, *words]) for article in rules.ARTICLES if len(words) > 2)
    return [entry for each in spellings for entry in dictionary.look_up(each)]


def _is_core(entry: Entry, match: Match, passage: Passage) -> bool:
    """An idiom is listed without a verb that varies, as the "get" of "get cold feet" does.

    Any verb may lead to one that is seldom literal, but "eat a piece of cake" is no idiom.
    """
    if not entry.figurative or len(match.variants.content) < 2 or match.stop < len(passage):
        return False
    others = [at for at in range(match.first) if not passage.tag(at).is_function]
    if others != [0]:
        return not others and entry.literal_use in ("rare", "never")
    verb = passage.morphology.lemma(passage.words[0], grammar.Tag.VERB)
    is_empty = verb in (*rules.LIGHT_VERBS, *rules.LINKING_VERBS)
    return is_empty or bool(verb and entry.literal_use in ("rare", "never"))


def _is_whole(match: Match, passage: Passage) -> bool:
    """Dictionaries differ on whether "a", "be" or a last preposition belongs to a phrase."""
    before, after = passage.words[: match.first], range(match.stop, len(passage))
    if Departure.INSERTION in match.departures and len(match.places) < 3:
        return False
    if after and not match.variants.content[1:]:
        return all(passage.words[at] in rules.OBJECT_SLOTS for at in after) and not before
    return all(word in _LEAD_INS for word in before) and all(
        passage.tag(at) in rules.LINKS or passage.words[at] in rules.OBJECT_SLOTS for at in after
    )


def open_phrasebook(choice: Choice, lexicon: Lexicon) -> Phrasebook:
    return Phrasebook(open_dictionaries(choice, lexicon), lexicon)


@cached(
    LRUCache(_KEPT_MATCHERS),
    key=lambda dictionary, lexicon: (dictionary.name, dictionary.version, lexicon),
    lock=threading.Lock(),
)
def _matcher(dictionary: Dictionary, lexicon: Lexicon) -> Matcher[Entry]:
    """Shared, since each request may choose its own dictionaries."""

    def describe(key: str) -> Iterator[tuple[Entry, list[Wording]]]:
        for entry in dictionary.look_up(key):
            for written in (entry.phrase, *entry.variants):
                if spelling(written) == key:
                    yield entry, wordings_for(entry, written, lexicon)

    return Matcher(keys_of(dictionary), describe, lexicon)


def wordings_for(entry: Entry, written: str, lexicon: Lexicon) -> list[Wording]:
    """Of an entry's phrase or variant. One that opens with another word may be of another class."""
    first = spelling(written).split()[0]
    verbal = entry.verbal if first == spelling(entry.phrase).split()[0] else None
    # The "to" of "to tell the truth" belongs to the saying.
    is_saying = first == rules.INFINITIVE_MARK and entry.verbal is not None
    sought = wordings_of(written, lexicon, False if is_saying else verbal)
    return sought if entry.inflects else list(map(uninflected, sought))
