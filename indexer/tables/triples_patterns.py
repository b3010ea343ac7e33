"""Dependency triples without a parser: tag each word from its neighbours, then match patterns."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

import numpy as np

from compositionality.array_types import Flags, Ints
from compositionality.store.collocations import (
    ADJECTIVE,
    COMPOUND,
    CONJUNCT,
    NOUN_PREPOSITION,
    OBJECT,
    PARTICLE,
    PREPOSITIONS,
    SUBJECT,
    TERM_BITS,
    VERB_PREPOSITION,
)
from compositionality.store.corpus import Corpus
from compositionality.store.kernels import kernel
from compositionality.store.thesaurus import CLASSES
from compositionality.store.vocabulary import Vocabulary
from compositionality.store.words import Words
from compositionality.text.language import Language
from compositionality.text.tags import Tag
from compositionality.text.tokens import BREAK, CAPITAL, HYPHEN, SENTENCE
from indexer.tables.triples import Batch

# What a token is in its sentence. The open classes have the values of `Tag`.
_NOUN, _VERB, _ADJECTIVE, _ADVERB, _NUMBER, _ARTICLE, _LINK, _TO = range(8)
_BE, _HAVE, _MODAL, _SUBJECT, _OBJECT, _AND, _OTHER = range(8, 15)
_ROLE = 15
# A term's traits: its usual role in the lowest bits, then these.
_CAN_NOUN, _CAN_VERB, _CAN_ADJECTIVE = 16, 32, 64
_PLURAL, _PAST, _GERUND, _THIRD_PERSON, _PARTICLE = 128, 256, 512, 1024, 2048
_PREPOSITION_SHIFT = 12  # Above this stands its place in `PREPOSITIONS`, plus one.
_PARTICIPLE = _PAST | _GERUND
_CLASS_COUNT = len(CLASSES)
# In a kernel, `int` would keep an array's narrow unsigned type.
_wide = cast(Callable[[object], int], np.int64)

_ROLES = {
    Tag.UNKNOWN: _NOUN,
    Tag.NUMBER: _NUMBER,
    Tag.DETERMINER: _ARTICLE,
    Tag.POSSESSIVE: _ARTICLE,
    Tag.PRONOUN: _SUBJECT,
    Tag.PARTICLE: _LINK,
    Tag.PREPOSITION: _LINK,
    Tag.AUXILIARY: _MODAL,
    Tag.FUNCTION: _OTHER,
}


def pattern_batches(generation: Path, language: Language) -> Iterator[Batch]:
    corpus, words = Corpus(generation), Words(generation)
    traits = _traits(corpus.vocabulary, words, language)
    known = words.lemmas[: len(CLASSES)]
    lemmas = np.where(known < 0, np.arange(len(traits), dtype=np.int32), known)
    for chunk in corpus.chunks():
        tokens, flags = chunk.read()
        kinds = traits[tokens]
        roles = np.empty(len(tokens), np.uint8)
        _tag(kinds, flags, roles)
        triples, seen = np.empty(2 * len(tokens), np.int64), np.empty(len(tokens), np.int64)
        linked, counted = _link(tokens, flags, kinds, roles, lemmas, triples, seen)
        yield Batch(triples[:linked], seen[:counted])


def _traits(vocabulary: Vocabulary, words: Words, language: Language) -> Ints:
    roles = np.array([_ROLES.get(tag, tag) for tag in Tag], np.uint16)
    traits: Ints = roles[words.tags]
    cues, infinitive_mark = language.corpus_words, language.words.infinitive_mark
    for role, members in (
        (_TO, [infinitive_mark] if infinitive_mark else []),
        (_BE, cues.copulas),
        (_HAVE, cues.other_auxiliaries),
        (_OBJECT, cues.object_pronouns),
        (_AND, cues.conjunctions),
        (_ADVERB, cues.adverbs),
        (_NUMBER, cues.quantifiers),
        (_OTHER, cues.complementisers),
    ):
        traits[vocabulary.known(members)] = role
    is_open = (traits < _ADVERB) | (words.tags == Tag.ADVERB)
    for tag, trait in zip(CLASSES, (_CAN_NOUN, _CAN_VERB, _CAN_ADJECTIVE), strict=True):
        traits[(words.lemmas[tag] >= 0) & is_open] |= trait
    traits[words.tags == Tag.UNKNOWN] |= _CAN_NOUN
    traits[vocabulary.known(cues.also_nouns)] |= _CAN_NOUN

    inflected = (words.lemmas >= 0) & (words.lemmas != np.arange(len(traits))) & is_open
    traits[inflected[Tag.NOUN]] |= _PLURAL
    for term in np.flatnonzero(inflected[Tag.VERB]).tolist():
        form = vocabulary[term]
        finite = _THIRD_PERSON if form.endswith(cues.third_person_endings) else _PAST
        traits[term] |= _GERUND if form.endswith(cues.gerund_endings) else finite
    traits[words.tags == Tag.PARTICLE] |= _PARTICLE
    for place, word in enumerate(PREPOSITIONS):
        traits[vocabulary.known([word])] |= place + 1 << _PREPOSITION_SHIFT
    return traits


@kernel
def _tag(kinds: Ints, flags: Flags, roles: Ints) -> None:
    """Choose each token's role, from the role before it and the traits of the next word."""
    before, plural = _OTHER, False
    for at in range(len(kinds)):
        kind, flag = _wide(kinds[at]), flags[at]
        if flag & BREAK:
            before = _OTHER
        after, name_follows = _wide(_OTHER), False
        if at + 1 < len(kinds) and not flags[at + 1] & BREAK:
            after, name_follows = _wide(kinds[at + 1]), flags[at + 1] & CAPITAL != 0
        role, following = kind & _ROLE, after & _ROLE
        modifies = following in (_NOUN, _ADJECTIVE) or (
            after & _CAN_NOUN != 0 and following == _VERB and not after & _PAST
        )
        takes_object = following in (_ARTICLE, _OBJECT)
        in_phrase = before in (_ARTICLE, _ADJECTIVE, _NUMBER)

        if role == _HAVE:
            if following in (_ARTICLE, _NOUN, _ADJECTIVE) and not after & _PAST:
                role = _VERB
        elif role > _ADVERB:
            if kind & _CAN_NOUN and before in (_ARTICLE, _ADJECTIVE) and following != _VERB:
                role = _NOUN
        else:
            usually = role == _VERB
            if not kind & _CAN_VERB or (flag & CAPITAL and not flag & SENTENCE):
                verb = False
            elif in_phrase or flag & HYPHEN:
                verb = kind & _PAST != 0 and not modifies and before != _ARTICLE
            elif before in (_MODAL, _SUBJECT):
                verb = role != _ADVERB
            elif before in (_BE, _HAVE):
                verb = kind & _PARTICIPLE != 0 or (before == _HAVE and usually)
            elif before in (_LINK, _VERB) or (before == _TO and kind & (_PARTICIPLE | _PLURAL)):
                verb = kind & _GERUND != 0 and (takes_object or not kind & _CAN_NOUN)
            elif takes_object:
                verb = role != _ADVERB
            elif before != _NOUN:
                verb = usually and not (name_follows and kind & _CAN_NOUN)
            elif kind & _PAST or not kind & _CAN_NOUN:
                verb = usually or kind & _PAST != 0
            elif kind & _GERUND:
                verb = usually and modifies
            else:
                # A verb agrees with its subject, which "tax cut" and "sales figures" do not.
                verb = usually and plural != (kind & _THIRD_PERSON != 0)
                verb = verb and following not in (_BE, _HAVE, _MODAL)

            if verb:
                role = _VERB
            elif role == _ADVERB:
                if in_phrase and kind & _CAN_ADJECTIVE and modifies:
                    role = _ADJECTIVE
                elif in_phrase and kind & _CAN_NOUN and not modifies:
                    role = _NOUN
            elif role == _ADJECTIVE:
                if kind & _CAN_NOUN and not modifies and (in_phrase or before == _NOUN):
                    role = _NOUN
            elif usually:
                adjective = kind & _CAN_ADJECTIVE and modifies and not kind & _GERUND
                noun = kind & _CAN_NOUN or not kind & (_PARTICIPLE | _CAN_ADJECTIVE)
                role = _NOUN if noun and not (adjective and kind & _PAST) else _ADJECTIVE
        roles[at] = role
        if role != _ADVERB:
            before, plural = role, kind & _PLURAL != 0


@kernel
def _link(
    tokens: Ints,
    flags: Flags,
    kinds: Ints,
    roles: Ints,
    lemmas: Ints,
    triples: Ints,
    seen: Ints,
) -> tuple[int, int]:
    """Fill `triples` and `seen`, and say how far. A token adds at most two triples."""
    linked, counted = 0, 0
    # Keys that still lack one word, or -1: of the word that governs the noun phrase being read,
    # of the noun that may be a subject, and of the verb that may take a particle.
    governor, subject, verb = -1, -1, -1
    previous, before, passive = 0, _OTHER, False
    for at in range(len(tokens)):
        role, kind = _wide(roles[at]), _wide(kinds[at])
        if flags[at] & BREAK:
            governor, subject, verb, before, passive = -1, -1, -1, _OTHER, False
        lemma = _wide(tokens[at])
        if role < _CLASS_COUNT:
            lemma = _wide(lemmas[role, lemma])
            seen[counted] = lemma * _CLASS_COUNT + role
            counted += 1
        following = _OTHER
        if at + 1 < len(tokens) and not flags[at + 1] & BREAK:
            following = _wide(roles[at + 1])
        head, first, second = lemma << TERM_BITS, -1, -1

        if role == _NOUN:
            if before in (_NOUN, _ADJECTIVE):
                relation = COMPOUND if before == _NOUN else ADJECTIVE
                first = relation << 2 * TERM_BITS | head | previous
            if following != _NOUN:
                subject = lemma if governor == -1 and not flags[at] & CAPITAL else -1
                if governor >= 0 and not flags[at] & CAPITAL:
                    second = governor | lemma
                governor = -1
            verb, passive = -1, False
        elif role == _VERB:
            passive = passive and kind & _PAST != 0
            if subject >= 0 and (passive or not kind & _GERUND):
                first = (OBJECT if passive else SUBJECT) << 2 * TERM_BITS | head | subject
            governor = -1 if passive else OBJECT << 2 * TERM_BITS | head
            subject, verb, passive = -1, head, False
        elif role in (_LINK, _TO):
            place = (kind >> _PREPOSITION_SHIFT) - 1
            if verb >= 0 and following != _VERB:
                first = PARTICLE << 2 * TERM_BITS | verb | lemma
            if place < 0:
                governor = governor if before == _VERB and kind & _PARTICLE else -2
            elif before == _VERB:
                governor = VERB_PREPOSITION + place << 2 * TERM_BITS | verb
            elif before == _NOUN and not flags[at - 1] & CAPITAL:
                governor = NOUN_PREPOSITION + place << 2 * TERM_BITS | previous << TERM_BITS
            else:
                governor = -2
            subject, verb = -1, -1
        elif role == _AND:
            joins = before == _NOUN and following == _NOUN and not flags[at - 1] & CAPITAL
            governor = CONJUNCT << 2 * TERM_BITS | previous << TERM_BITS if joins else -1
            subject, verb = -1, -1
        elif role in (_BE, _HAVE, _MODAL):
            governor, verb, passive = -1, -1, role == _BE
        elif role in (_ARTICLE, _NUMBER, _ADJECTIVE):
            if role == _ARTICLE and before in (_ADJECTIVE, _NUMBER):
                governor = -1
            subject, verb = -1, -1
        elif role != _ADVERB:
            governor, subject = -1, -1
            verb = verb if role == _OBJECT and before == _VERB else -1

        for key in (first, second):
            if key >= 0:
                triples[linked] = key
                linked += 1
        if role != _ADVERB or before != _VERB:
            previous, before = lemma, role
    return linked, counted
