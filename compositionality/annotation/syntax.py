"""Whether a phrase's words belong together in one sentence, or only happen to meet there."""

from dataclasses import dataclass

from compositionality.annotation.spotting import Mention
from compositionality.english.grammar import CLOSED_CLASSES, Tag
from compositionality.english.lexicon import Lexicon
from compositionality.text import BREAK, CAPITAL, HYPHEN, SENTENCE

_ARTICLES = (Tag.DETERMINER, Tag.POSSESSIVE)
_LINKS = (Tag.PARTICLE, Tag.PREPOSITION)
_OPENS_OBJECT = (*_ARTICLES, Tag.NOUN, Tag.ADJECTIVE, Tag.UNKNOWN, Tag.NUMBER, Tag.PRONOUN)
# Each of these may also be a subject or an object, and so stand before a verb.
_ALSO_PRONOUNS = ("this", "that", "these", "those", "some", "any", "each", "another", "her")
_ALSO_PREPOSITIONS = ("in", "on")
_REACH = 6


@dataclass(frozen=True)
class Prose:
    """A text's words, and the tokenizer's flags for each."""

    words: list[str]
    flags: list[int]
    lexicon: Lexicon

    def joins(self, at: int) -> bool:
        """Whether this word follows another with no punctuation between."""
        return 0 < at < len(self.words) and not self.flags[at] & BREAK

    def tag(self, at: int) -> Tag:
        """The word's usual class."""
        word = self.words[at]
        if word in CLOSED_CLASSES or word[0].isdigit():
            return CLOSED_CLASSES.get(word, Tag.NUMBER)
        return next(
            (analysis.tag for analysis in self.lexicon.morphology.analyses(word)), Tag.UNKNOWN
        )


def stands_as_phrase(mention: Mention, prose: Prose) -> bool:
    first, stop, flags = mention.first, mention.stop, prose.flags
    if flags[first] & HYPHEN or (prose.joins(stop) and flags[stop] & HYPHEN):
        return False
    if _is_name(mention, prose):
        return False
    tags = {sense.synset.tag for sense in prose.lexicon.wordnet.senses(mention.phrase)}
    if stop - first == 2 and flags[first + 1] & HYPHEN:
        # "Best-selling" is a word, whereas "red-tape" is a spelling of a phrase.
        return not tags or not tags.isdisjoint((Tag.NOUN, Tag.VERB))
    if mention.verbal and Tag.NOUN not in tags and _opens_with_noun(mention, prose):
        return False
    return not _belongs_to_next(mention, prose)


def _opens_with_noun(mention: Mention, prose: Prose) -> bool:
    """As in "cut the heads off"."""
    first = mention.first
    if not prose.joins(first) or prose.words[first - 1] in _ALSO_PRONOUNS:
        return False
    is_modified = prose.tag(first - 1) in _ARTICLES or (
        prose.tag(first - 1) == Tag.ADJECTIVE
        and not prose.lexicon.morphology.lemma(prose.words[first - 1], Tag.NOUN)
    )
    return is_modified and prose.lexicon.morphology.lemma(prose.words[first], Tag.NOUN) is not None


def _belongs_to_next(mention: Mention, prose: Prose) -> bool:
    """As in "set in 2006", "made it clear" and "at sea level"."""
    last = mention.stop - 1
    following = prose.tag(mention.stop) if prose.joins(mention.stop) else None
    if mention.verbal and last == mention.first + 1:
        if prose.words[last] == "it":
            return following not in (None, *_LINKS)
        if prose.tag(last) == Tag.PREPOSITION:
            return not mention.bound
        if prose.words[last] in _ALSO_PREPOSITIONS and following in _OPENS_OBJECT:
            return not mention.bound or following == Tag.NUMBER
    if prose.tag(mention.first) in _LINKS and prose.tag(last) not in _LINKS:
        return following == Tag.NOUN
    return False


def _is_name(mention: Mention, prose: Prose) -> bool:
    """Capitals tell only where other words go without, which headings and queries do not."""
    words, flags = prose.words, prose.flags
    places = [at for at in range(mention.first, mention.stop) if words[at] not in CLOSED_CLASSES]
    if not any(flags[at] & CAPITAL and prose.joins(at) for at in places):
        return False
    left, right = mention.first, mention.stop
    while mention.first - left < _REACH and not flags[left] & SENTENCE:
        left -= 1
    while right < min(mention.stop + _REACH, len(words)) and not flags[right] & SENTENCE:
        right += 1
    around = [*range(left, mention.first), *range(mention.stop, right)]
    return any(not flags[at] & CAPITAL and len(words[at]) > 3 for at in around)
