"""Whether a phrase's words belong together in one sentence, or only happen to meet there."""

from collections.abc import Sequence

from compositionality.annotation.spotting import Mention
from compositionality.grammar import CLOSED_CLASSES, Tag
from compositionality.kernels import Array
from compositionality.lexicon import Lexicon
from compositionality.text import BREAK, CAPITAL, HYPHEN, SENTENCE

_ARTICLES = (Tag.DETERMINER, Tag.POSSESSIVE)
_NOMINAL = (Tag.NOUN, Tag.UNKNOWN)
_ALSO_PREPOSITIONS = ("in", "on", "through", "about", "across", "along", "around")
_REACH = 6


def stands_as_phrase(
    mention: Mention, words: Sequence[str], flags: Array, lexicon: Lexicon
) -> bool:
    first, stop = mention.first, mention.stop
    goes_on = stop < len(words) and not flags[stop] & BREAK
    if flags[first] & HYPHEN or (goes_on and flags[stop] & HYPHEN):
        return False
    return not _is_name(mention, words, flags)


def _is_name(mention: Mention, words: Sequence[str], flags: Array) -> bool:
    """Capitals tell only where other words go without, which headings and queries do not."""
    places = [at for at in range(mention.first, mention.stop) if words[at] not in CLOSED_CLASSES]
    if not any(flags[at] & CAPITAL and not flags[at] & BREAK for at in places):
        return False
    left, right = mention.first, mention.stop
    while mention.first - left < _REACH and not flags[left] & SENTENCE:
        left -= 1
    while right < min(mention.stop + _REACH, len(words)) and not flags[right] & SENTENCE:
        right += 1
    around = [*range(left, mention.first), *range(mention.stop, right)]
    return any(not flags[at] & CAPITAL and len(words[at]) > 3 for at in around)
