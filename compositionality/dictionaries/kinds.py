"""A phrase's kind, for the dictionaries that give only its part of speech."""

from collections.abc import Sequence

from compositionality.english import phrase_rules as rules
from compositionality.english.grammar import CLOSED_CLASSES, Tag
from compositionality.results import Kind


def kind_by_shape(words: Sequence[str], tag: Tag | None, *, figurative: bool = False) -> Kind:
    """`tag` is the class of the whole phrase. A figurative one is never a mere term.

    >>> kind_by_shape(["give", "up"], Tag.VERB), kind_by_shape(["red", "tape"], Tag.NOUN)
    ('phrasal_verb', 'term')
    >>> kind_by_shape(["red", "tape"], Tag.NOUN, figurative=True)
    'compound'
    """
    classes = [CLOSED_CLASSES.get(word) for word in words]
    if tag == Tag.VERB and all(each in rules.LINKS for each in classes[1:]):
        return "phrasal_verb"
    if figurative:
        return "compound" if tag == Tag.NOUN and classes == [None, None] else "idiom"
    if tag == Tag.VERB:
        return "term" if len(words) == 2 or words[0] in rules.LIGHT_VERBS else "idiom"
    is_long = len(words) > 2 and classes.count(None) > 1
    return "idiom" if is_long and tag != Tag.NOUN else "term"
