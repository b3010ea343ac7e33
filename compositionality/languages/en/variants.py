"""The forms that count as one phrase. A corpus, a text and a dictionary are all matched by them."""

from collections.abc import Sequence

from compositionality.languages.en import phrase_rules as rules
from compositionality.languages.en import words as grammar
from compositionality.languages.en.tagging import first_word, pattern_of, tag_words
from compositionality.matching.wordings import Variants
from compositionality.text.language import Language
from compositionality.text.tags import LINKS, NOMINAL, Tag

GAP_DETERMINERS = grammar.DETERMINERS + grammar.POSSESSIVES


def variants_of(given: Sequence[str], verbal: bool, language: Language) -> Variants:
    """The phrase's variants, where its first word is a verb or is none.

    >>> from compositionality.text.language import open_language
    >>> variants_of(["red", "tape"], False, open_language()).forms
    (('red',), ('tape', 'tapes'))
    """
    words = [first_word(given, language), *given[1:]]
    tags = tag_words(words, verbal, language)
    pattern = pattern_of(tags, verbal)
    forms = [tuple(_forms(words, tags, at, verbal, language)) for at in range(len(words))]
    if words[0] != given[0]:
        forms[0] = tuple(sorted({given[0], *forms[0]}))
    gap: tuple[str, ...] = ()
    if len(words) == 2 and pattern == "verb-object" and tags[1] != Tag.PRONOUN:
        gap = GAP_DETERMINERS
    elif pattern == "verb-particle" and tags[1:] == [Tag.PARTICLE]:
        gap = grammar.OBJECT_PRONOUNS
    lemmas = (language.morphology.lemma(w, tag) or w for w, tag in zip(words, tags, strict=True))
    inflecting = tuple(_inflects(given, tags, at, verbal) for at in range(len(given)))
    return Variants(
        tuple(given), tuple(tags), tuple(lemmas), pattern, tuple(forms), gap, inflecting
    )


def is_object_slot(words: Sequence[str], tags: Sequence[Tag], at: int) -> bool:
    """Whether the word is the "someone" of "take someone to task", and stands for any object."""
    if not at or words[at] not in rules.OBJECT_SLOTS or tags[at - 1] not in (Tag.VERB, *LINKS):
        return False
    # In "up to something" and "start something", the pronoun is the idiom's own word.
    return len(words) > 2 and not all(tag.is_function for tag in tags)


def _inflects(words: Sequence[str], tags: Sequence[Tag], at: int, verbal: bool) -> bool:
    """A phrase's verb inflects, and so does each noun that modifies no other word."""
    last = at + 1 == len(tags)
    modifies = not last and not tags[at + 1].is_function
    if at + 2 == len(tags) and words[-1] in rules.POSTPOSED_ADJECTIVES:
        modifies = False
    return (verbal and at == 0) or (tags[at] in (*NOMINAL, Tag.VERB) and not modifies)


def _forms(
    words: Sequence[str], tags: Sequence[Tag], at: int, verbal: bool, language: Language
) -> Sequence[str]:
    word = words[at]
    if word in grammar.PLACEHOLDER_POSSESSIVES:
        return grammar.POSSESSIVES
    if word == rules.REFLEXIVE_SLOT:
        return grammar.REFLEXIVES
    if is_object_slot(words, tags, at):
        return rules.OBJECT_SLOTS[word]
    if _inflects(words, tags, at, verbal):
        return language.morphology.forms(word, tags[at])
    return [word]
