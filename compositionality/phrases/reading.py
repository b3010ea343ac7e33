"""Reading a phrase: each word's part of speech, the phrase's pattern, and where it occurs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from compositionality.english import grammar
from compositionality.english.grammar import CLOSED_CLASSES, Tag
from compositionality.english.lexicon import Lexicon
from compositionality.kernels import Array
from compositionality.store.corpus import Corpus
from compositionality.store.index import Index
from compositionality.text import BREAK

Pattern = Literal[
    "noun-noun",
    "adjective-noun",
    "verb-object",
    "verb-particle",
    "verb-phrase",
    "noun-phrase",
    "prepositional",
    "other",
]
PATTERNS: tuple[Pattern, ...] = get_args(Pattern)

_NOMINAL = (Tag.NOUN, Tag.UNKNOWN)
_ARTICLES = (Tag.DETERMINER, Tag.POSSESSIVE)
_LINKS = (Tag.PARTICLE, Tag.PREPOSITION)
_ALSO_NOUNS = ("back", "being", "can", "may", "might", "will")
_MAIN_AUXILIARY_FORMS = {form for forms in grammar.MAIN_AUXILIARIES.values() for form in forms}
_GAP_DETERMINERS = grammar.DETERMINERS + grammar.POSSESSIVES


@dataclass(frozen=True)
class Phrase:
    """A phrase as it is read against one index."""

    words: tuple[str, ...]
    tags: tuple[Tag, ...]
    lemmas: tuple[str, ...]
    pattern: Pattern
    slots: tuple[Array, ...]
    """For each word, the ids of the forms that may stand in its place."""
    gap: Array
    """Ids of the words of which one may follow the first word, as in "spill (the) beans"."""

    @cached_property
    def content(self) -> tuple[int, ...]:
        """Where the words that carry meaning stand. A phrasal verb's particle is none of them."""
        return tuple(at for at, tag in enumerate(self.tags) if not tag.is_function)

    @property
    def is_verbal(self) -> bool:
        return self.pattern.startswith("verb")

    def inflects(self, at: int) -> bool:
        return _inflects(self.tags, at, self.is_verbal)

    def base(self, at: int) -> str:
        """A word without its inflection, where that may vary."""
        return self.lemmas[at] if self.inflects(at) else self.words[at]

    @cached_property
    def head(self) -> int:
        """The verb of a verbal phrase, else the last word of the first run of content words."""
        if self.is_verbal or not self.content:
            return 0
        return next(at for at in self.content if at + 1 not in self.content)


@dataclass(frozen=True)
class Matches:
    """A phrase's occurrences: ascending starts, and each one's length in tokens."""

    starts: Array
    lengths: Array

    def __len__(self) -> int:
        return len(self.starts)

    def sample(self, most: int) -> "Matches":
        """At most so many, evenly spaced through the corpus."""
        if len(self) <= most:
            return self
        places = (2 * np.arange(most) + 1) * len(self) // (2 * most)
        return Matches(self.starts[places], self.lengths[places])

    @property
    def stops(self) -> Array:
        return self.starts + self.lengths


def read_phrase(given: Sequence[str], index: Index, lexicon: Lexicon) -> Phrase:
    words = [_first_word(given, lexicon), *given[1:]]
    verbal = _opens_with_verb(words, index, lexicon)
    tags = _tags(words, verbal, lexicon)
    pattern = _pattern(tags, verbal)
    forms = [_forms(words, tags, at, verbal, lexicon) for at in range(len(words))]
    if words[0] != given[0]:
        forms[0] = sorted({given[0], *forms[0]})
    gap: Sequence[str] = ()
    if len(words) == 2 and pattern == "verb-object" and tags[1] != Tag.PRONOUN:
        gap = _GAP_DETERMINERS
    elif pattern == "verb-particle" and tags[1:] == [Tag.PARTICLE]:
        gap = grammar.OBJECT_PRONOUNS
    return Phrase(
        words=tuple(given),
        tags=tuple(tags),
        lemmas=tuple(
            lexicon.morphology.lemma(w, tag) or w for w, tag in zip(words, tags, strict=True)
        ),
        pattern=pattern,
        slots=tuple(index.vocabulary.known(slot) for slot in forms),
        gap=index.vocabulary.known(gap),
    )


def find(corpus: Corpus, slots: Sequence[Array], gap: Array, marks: Array | None = None) -> Matches:
    """Every occurrence of these slots, with or without a word of `gap` after the first.

    `marks` are the flags of a phrase that was given with punctuation, which may then stand there.
    """
    starts = corpus.find(slots) if marks is None else corpus.find_punctuated(slots, marks)
    lengths = np.full(len(starts), len(slots), np.int8)
    if not len(gap) or not len(apart := corpus.find([slots[0], gap, *slots[1:]])):
        return Matches(starts, lengths)
    starts, first = np.unique(np.concatenate([starts, apart]), return_index=True)
    return Matches(starts, len(slots) + (first >= len(lengths)).astype(np.int8))


def _first_word(words: Sequence[str], lexicon: Lexicon) -> str:
    """The "bore" of "bore in mind" is a form of "bear", though it is a verb of its own too."""
    verb = grammar.AMBIGUOUS_PASTS.get(words[0])
    if verb and not lexicon.wordnet.senses(" ".join(words), Tag.VERB):
        return verb if lexicon.wordnet.senses(" ".join([verb, *words[1:]]), Tag.VERB) else words[0]
    return words[0]


def _can_be(word: str, tag: Tag, lexicon: Lexicon) -> bool:
    return lexicon.morphology.lemma(word, tag) is not None


def _likeliest(word: str, among: Sequence[Tag], lexicon: Lexicon) -> Tag:
    tags = [analysis.tag for analysis in lexicon.morphology.analyses(word)]
    if not tags:
        return Tag.NUMBER if word[0].isdigit() else Tag.UNKNOWN
    return next((tag for tag in tags if tag in among), tags[0])


def _opens_with_verb(words: Sequence[str], index: Index, lexicon: Lexicon) -> bool:
    first, following = words[0], CLOSED_CLASSES.get(words[1])
    if first in _MAIN_AUXILIARY_FORMS:
        return following not in (Tag.AUXILIARY, Tag.FUNCTION)
    verb = lexicon.morphology.lemma(first, Tag.VERB)
    if verb is None or (first in CLOSED_CLASSES and following not in _LINKS):
        return False
    listed = lexicon.wordnet.senses(" ".join([verb, *words[1:]]), Tag.VERB)
    if listed and (following or first != verb or len(words) > 2):
        return True
    if following in (*_ARTICLES, Tag.PRONOUN) or (following == Tag.PARTICLE and len(words) == 2):
        return True
    if lexicon.wordnet.senses(" ".join(words), Tag.NOUN) and following:
        return False
    usually = _likeliest(first, grammar.OPEN_CLASSES, lexicon) == Tag.VERB
    if following:
        return usually and not (words[1] == "of" and _can_be(first, Tag.NOUN, lexicon))
    if not _can_be(words[1], Tag.NOUN, lexicon) and lexicon.morphology.analyses(words[1]):
        return usually
    return _used_as_verb(words, index, lexicon)


def _used_as_verb(words: Sequence[str], index: Index, lexicon: Lexicon) -> bool:
    """Tell "face problems" from "face masks", by how the corpus uses the pair."""
    first, corpus, known = words[0], index.corpus, index.vocabulary.known
    analyses = lexicon.morphology.analyses(first)
    verb = next(analysis for analysis in analyses if analysis.tag == Tag.VERB)
    if len(analyses) == 1 and first == verb.lemma:
        return True
    prior = (verb.count + 1) / sum(analysis.count + 1 for analysis in analyses)
    # A bare pair is how compounds are written, and participles modify nouns too.
    if first.endswith(("ing", "ed")) or len(analyses) > 1:
        prior *= 0.25 if first.endswith("ing") else 0.7
    lemma = lexicon.morphology.lemma(words[1], Tag.NOUN) or words[1]
    if any(lexicon.wordnet.senses(f"{first} {noun}", Tag.NOUN) for noun in (words[1], lemma)):
        if not lexicon.wordnet.senses(f"{verb.lemma} {words[1]}", Tag.VERB):
            return False
        prior = 0.5
    nouns, own = known(lexicon.morphology.forms(words[1], Tag.NOUN)), known([first])
    verbs = known(lexicon.morphology.forms(first, Tag.VERB))
    as_verb = len(corpus.find([verbs, known(_GAP_DETERMINERS), nouns]))
    as_verb += int(np.diff(corpus.pair_slices(np.setdiff1d(verbs, own), nouns)).sum()) // 2
    starts = corpus.find([own, nouns])
    joined = starts[corpus.flags[starts] & BREAK == 0]
    before = index.words.tags[corpus.tokens[joined - 1]]
    as_compound = int(np.isin(before, (*_ARTICLES, Tag.ADJECTIVE)).sum())
    return as_verb + 2 * prior > 2 * as_compound + 2 * (1 - prior)


def _tags(words: Sequence[str], verbal: bool, lexicon: Lexicon) -> list[Tag]:
    tags: list[Tag] = []
    for at, word in enumerate(words):
        last = at == len(words) - 1
        modifies = not last and (
            words[at + 1] not in CLOSED_CLASSES or (words[at + 1] in _ALSO_NOUNS and not verbal)
        )
        before = tags[-1] if tags else None
        if at == 0 and verbal:
            tag = Tag.VERB
        elif word in _ALSO_NOUNS and (
            before in (*_NOMINAL, *_ARTICLES, Tag.ADJECTIVE) or (word == "back" and not at)
        ):
            tag = Tag.NOUN
        elif word in CLOSED_CLASSES:
            tag = CLOSED_CLASSES[word]
        elif before in (Tag.AUXILIARY, Tag.PRONOUN) or (at and words[at - 1] == "to"):
            tag = _likeliest(word, grammar.OPEN_CLASSES, lexicon)
        elif modifies or (
            before in (Tag.VERB, Tag.FUNCTION, None) and not (last and _is_plural(word, lexicon))
        ):
            tag = _likeliest(word, (Tag.NOUN, Tag.ADJECTIVE), lexicon)
        else:
            tag = _likeliest(word, (Tag.NOUN,), lexicon)
        tags.append(tag)
    return tags


def _is_plural(word: str, lexicon: Lexicon) -> bool:
    return lexicon.morphology.lemma(word, Tag.NOUN) not in (word, None)


def _pattern(tags: Sequence[Tag], verbal: bool) -> Pattern:
    rest = list(tags[1:])
    if verbal:
        if all(tag in _LINKS for tag in rest):
            return "verb-particle"
        if len(rest) == 2 and rest[0] in _ARTICLES:
            del rest[0]
        is_object = len(rest) == 1 and rest[0] in (*_NOMINAL, Tag.PRONOUN)
        return "verb-object" if is_object else "verb-phrase"
    if tags[0] in _LINKS:
        return "prepositional"
    if tags[-1] not in _NOMINAL or (tags[0].is_function and tags[0] not in _ARTICLES):
        return "other"
    if len(tags) > 2 or tags[0].is_function:
        return "noun-phrase"
    return "noun-noun" if tags[0] in _NOMINAL else "adjective-noun"


def _inflects(tags: Sequence[Tag], at: int, verbal: bool) -> bool:
    """A phrase's verb inflects, and so does each noun that modifies no other word."""
    modifies = at + 1 < len(tags) and not tags[at + 1].is_function
    return (verbal and at == 0) or (tags[at] in (*_NOMINAL, Tag.VERB) and not modifies)


def _forms(
    words: Sequence[str], tags: Sequence[Tag], at: int, verbal: bool, lexicon: Lexicon
) -> Sequence[str]:
    word = words[at]
    if word in grammar.PLACEHOLDER_POSSESSIVES:
        return grammar.POSSESSIVES
    if word == "oneself":
        return grammar.REFLEXIVES
    return lexicon.morphology.forms(word, tags[at]) if _inflects(tags, at, verbal) else [word]
