"""The forms that count as one phrase. A corpus, a text and a dictionary are all matched by them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from compositionality.english import grammar
from compositionality.english import phrase_rules as rules
from compositionality.english.grammar import Tag
from compositionality.english.lexicon import Lexicon
from compositionality.english.phrase_rules import LINKS, NOMINAL
from compositionality.phrases.tagging import (
    Pattern,
    first_word,
    opens_with_verb,
    pattern_of,
    tag_words,
)

GAP_DETERMINERS = grammar.DETERMINERS + grammar.POSSESSIVES


@dataclass(frozen=True)
class Variants:
    """A phrase under one reading of its words."""

    words: tuple[str, ...]
    tags: tuple[Tag, ...]
    lemmas: tuple[str, ...]
    pattern: Pattern
    forms: tuple[tuple[str, ...], ...]
    """For each word, the forms that may stand in its place."""
    gap_words: tuple[str, ...]
    """The words of which one may follow the first word, as in "spill (the) beans"."""

    @cached_property
    def content(self) -> tuple[int, ...]:
        """Where the words that carry meaning stand. A phrasal verb's particle is none of them."""
        return tuple(at for at, tag in enumerate(self.tags) if not tag.is_function)

    @property
    def is_verbal(self) -> bool:
        return self.pattern.startswith("verb")

    def inflects(self, at: int) -> bool:
        return _inflects(self.words, self.tags, at, self.is_verbal)

    def base(self, at: int) -> str:
        """A word without its inflection, where that may vary."""
        return self.lemmas[at] if self.inflects(at) else self.words[at]

    @cached_property
    def head(self) -> int:
        """The verb of a verbal phrase, else the last word of the first run of content words."""
        if self.is_verbal or not self.content:
            return 0
        return next(at for at in self.content if at + 1 not in self.content)


def variants_of(given: Sequence[str], verbal: bool, lexicon: Lexicon) -> Variants:
    """The phrase's variants, where its first word is a verb or is none.

    >>> from compositionality.english.lexicon import open_lexicon
    >>> variants_of(["red", "tape"], False, open_lexicon()).forms
    (('red',), ('tape', 'tapes'))
    """
    words = [first_word(given, lexicon), *given[1:]]
    tags = tag_words(words, verbal, lexicon)
    pattern = pattern_of(tags, verbal)
    forms = [tuple(_forms(words, tags, at, verbal, lexicon)) for at in range(len(words))]
    if words[0] != given[0]:
        forms[0] = tuple(sorted({given[0], *forms[0]}))
    gap: tuple[str, ...] = ()
    if len(words) == 2 and pattern == "verb-object" and tags[1] != Tag.PRONOUN:
        gap = GAP_DETERMINERS
    elif pattern == "verb-particle" and tags[1:] == [Tag.PARTICLE]:
        gap = grammar.OBJECT_PRONOUNS
    lemmas = (lexicon.morphology.lemma(w, tag) or w for w, tag in zip(words, tags, strict=True))
    return Variants(tuple(given), tuple(tags), tuple(lemmas), pattern, tuple(forms), gap)


def all_variants(given: Sequence[str], lexicon: Lexicon) -> list[Variants]:
    """The variants under each reading that some corpus could give the phrase."""
    verbal = opens_with_verb([first_word(given, lexicon), *given[1:]], lexicon)
    readings = (True, False) if verbal is None else (verbal,)
    return [variants_of(given, reading, lexicon) for reading in readings]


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
    words: Sequence[str], tags: Sequence[Tag], at: int, verbal: bool, lexicon: Lexicon
) -> Sequence[str]:
    word = words[at]
    if word in grammar.PLACEHOLDER_POSSESSIVES:
        return grammar.POSSESSIVES
    if word == rules.REFLEXIVE_SLOT:
        return grammar.REFLEXIVES
    if is_object_slot(words, tags, at):
        return rules.OBJECT_SLOTS[word]
    if _inflects(words, tags, at, verbal):
        return lexicon.morphology.forms(word, tags[at])
    return [word]
