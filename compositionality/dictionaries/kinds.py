"""A phrase's kind, for the dictionaries that give only its part of speech."""

from collections.abc import Sequence

from compositionality.results import Kind
from compositionality.text.language import Words
from compositionality.text.tags import LINKS, Tag


def kind_by_shape(
    words: Sequence[str], tag: Tag | None, known: Words, *, figurative: bool = False
) -> Kind:
    """`tag` is the class of the whole phrase. A figurative one is never a mere term.

    >>> from compositionality.text.language import open_language
    >>> en = open_language().words
    >>> kind_by_shape(["give", "up"], Tag.VERB, en), kind_by_shape(["red", "tape"], Tag.NOUN, en)
    ('phrasal_verb', 'term')
    >>> kind_by_shape(["red", "tape"], Tag.NOUN, en, figurative=True)
    'compound'
    """
    classes = [known.closed.get(word) for word in words]
    if tag == Tag.VERB and all(each in LINKS for each in classes[1:]):
        return "phrasal_verb"
    if figurative:
        return "compound" if tag == Tag.NOUN and classes == [None, None] else "idiom"
    if tag == Tag.VERB:
        return "term" if len(words) == 2 or words[0] in known.light_verbs else "idiom"
    is_long = len(words) > 2 and classes.count(None) > 1
    return "idiom" if is_long and tag != Tag.NOUN else "term"
