"""Each word's part of speech in a phrase, and the phrase's pattern, from its words alone."""

from collections.abc import Sequence

from compositionality.languages.en import phrase_rules as rules
from compositionality.languages.en import words as grammar
from compositionality.languages.en.words import CLOSED_CLASSES
from compositionality.matching.wordings import Pattern
from compositionality.text.language import Language
from compositionality.text.tags import LINKS, NOMINAL, NOUN_OPENERS, OPEN_CLASSES, Tag

_MAIN_AUXILIARY_FORMS = {form for forms in grammar.MAIN_AUXILIARIES.values() for form in forms}


def first_word(words: Sequence[str], language: Language) -> str:
    """The "bore" of "bore in mind" is a form of "bear", though it is a verb of its own too."""
    verb = grammar.AMBIGUOUS_PASTS.get(words[0])
    if verb and not language.wordnet.senses(" ".join(words), Tag.VERB):
        return verb if language.wordnet.senses(" ".join([verb, *words[1:]]), Tag.VERB) else words[0]
    return words[0]


def _can_be(word: str, tag: Tag, language: Language) -> bool:
    return language.morphology.lemma(word, tag) is not None


def _likeliest(word: str, among: Sequence[Tag], language: Language) -> Tag:
    tags = [analysis.tag for analysis in language.morphology.analyses(word)]
    if not tags:
        return Tag.NUMBER if word[0].isdigit() else Tag.UNKNOWN
    return next((tag for tag in tags if tag in among), tags[0])


def opens_with_verb(words: Sequence[str], language: Language) -> bool | None:
    """None where only a corpus can tell, as with "face problems" and "face masks"."""
    first, following = words[0], CLOSED_CLASSES.get(words[1])
    if first in _MAIN_AUXILIARY_FORMS:
        return following not in (Tag.AUXILIARY, Tag.FUNCTION)
    verb = language.morphology.lemma(first, Tag.VERB)
    if verb is None or (first in CLOSED_CLASSES and following not in LINKS):
        return False
    listed = language.wordnet.senses(" ".join([verb, *words[1:]]), Tag.VERB)
    if listed and (following or first != verb or len(words) > 2):
        return True
    if following in (*NOUN_OPENERS, Tag.PRONOUN) or (following == Tag.PARTICLE and len(words) == 2):
        return True
    if language.wordnet.senses(" ".join(words), Tag.NOUN) and following:
        return False
    usually = _likeliest(first, OPEN_CLASSES, language) == Tag.VERB
    if following:
        return usually and not (
            words[1] == rules.GENITIVE_PREPOSITION and _can_be(first, Tag.NOUN, language)
        )
    if not _can_be(words[1], Tag.NOUN, language) and language.morphology.analyses(words[1]):
        return usually
    return None


def tag_words(words: Sequence[str], verbal: bool, language: Language) -> list[Tag]:
    tags: list[Tag] = []
    for at, word in enumerate(words):
        last = at == len(words) - 1
        modifies = not last and (
            words[at + 1] not in CLOSED_CLASSES
            or (words[at + 1] in rules.ALSO_NOUNS and not verbal)
        )
        before = tags[-1] if tags else None
        if at == 0 and verbal:
            tag = Tag.VERB
        elif word in rules.ALSO_NOUNS and (
            before in (*NOMINAL, *NOUN_OPENERS, Tag.ADJECTIVE)
            or (word in rules.ALSO_FIRST_NOUNS and not at)
            or (not at and words[1] == rules.GENITIVE_PREPOSITION)
        ):
            tag = Tag.NOUN
        elif word in CLOSED_CLASSES:
            tag = CLOSED_CLASSES[word]
        elif before in (Tag.AUXILIARY, Tag.PRONOUN) or (
            at and words[at - 1] == rules.INFINITIVE_MARK
        ):
            tag = _likeliest(word, OPEN_CLASSES, language)
        elif modifies or (
            before in (Tag.VERB, Tag.FUNCTION, None) and not (last and _is_plural(word, language))
        ):
            tag = _likeliest(word, (Tag.NOUN, Tag.ADJECTIVE), language)
        else:
            tag = _likeliest(word, (Tag.NOUN,), language)
        tags.append(tag)
    return tags


def _is_plural(word: str, language: Language) -> bool:
    return language.morphology.lemma(word, Tag.NOUN) not in (word, None)


def pattern_of(tags: Sequence[Tag], verbal: bool) -> Pattern:
    rest = list(tags[1:])
    if verbal:
        if all(tag in LINKS for tag in rest):
            return "verb-particle"
        if len(rest) == 2 and rest[0] in NOUN_OPENERS:
            del rest[0]
        is_object = len(rest) == 1 and rest[0] in (*NOMINAL, Tag.PRONOUN)
        return "verb-object" if is_object else "verb-phrase"
    if tags[0] in LINKS:
        return "prepositional"
    if tags[-1] not in NOMINAL or (tags[0].is_function and tags[0] not in NOUN_OPENERS):
        return "other"
    if len(tags) > 2 or tags[0].is_function:
        return "noun-phrase"
    return "noun-noun" if tags[0] in NOMINAL else "adjective-noun"
