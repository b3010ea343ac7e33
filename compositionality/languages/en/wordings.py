"""The orders in which an English text may have a phrase's words, and what may part them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from compositionality.languages.en import contractions
from compositionality.languages.en import phrase_rules as rules
from compositionality.languages.en.variants import is_object_slot
from compositionality.languages.en.words import PLACEHOLDER_POSSESSIVES
from compositionality.matching.wordings import Opening, Role, Step, Variants, Wording, only
from compositionality.text.morphology import Morphology
from compositionality.text.tags import LINKS, NOMINAL, NOUN_OPENERS, Tag
from compositionality.text.tokens import BREAK, SENTENCE

_LONG = 5
"""A phrase of so many words may have a comma anywhere."""


def wordings(variants: Variants, marks: Sequence[int], morphology: Morphology) -> Iterator[Wording]:
    """The phrase as it is written, with other auxiliaries, a moved particle, and in the passive.

    `marks` are the flags of its words as it is written.
    """
    steps = [_step(variants, at, marks, morphology) for at in range(len(variants.words))]
    tags = list(variants.tags)
    if is_open := steps[-1].role is Role.OBJECT:
        del steps[-1], tags[-1]
    yield Wording(variants, tuple(steps))
    for other in (*_contracted_otherwise(variants.words, steps), *_with_got(variants, steps)):
        yield Wording(variants, other, True)
    if not variants.is_verbal or len(steps) < 2:
        return
    verb, rest = steps[0], steps[1:]
    particle = [rest[0]] if len(rest) > 1 and _is_movable(rest[0]) else []
    first = 1 + len(particle)
    stop = next((at for at in range(first, len(tags)) if not _is_of_noun(tags[at])), len(tags))
    if stop == first or tags[stop - 1] not in NOMINAL:
        return
    noun, after = steps[first:stop], steps[stop:]
    if particle:
        yield Wording(variants, (verb, *noun, *particle, *after), True)
    elif after and _is_movable(after[0]) and len(after) == 1 and not is_open:
        yield Wording(variants, (verb, *after, *noun), True)
    if variants.lemmas[0] != rules.COPULA:
        endings = (rules.GERUND_ENDING, rules.PLURAL_ENDING)
        participles = frozenset(form for form in verb.forms if not form.endswith(endings))
        passive = Step(Role.WORD, participles, frozenset(), Opening.AUXILIARIES)
        subject = noun[noun[0].role is Role.ARTICLE :]
        yield Wording(variants, (*noun, passive, *particle, *after), True)
        if subject != noun:
            opened = replace(subject[0], opening=Opening.NOTHING)
            yield Wording(variants, (opened, *subject[1:], passive, *particle, *after), True)


def around_object(wording: Wording) -> Wording:
    """A phrasal verb with its object before the particle: "called the meeting off"."""
    verb, *rest = wording.steps
    slot = Step(Role.OBJECT, frozenset(), frozenset())
    return Wording(wording.variants, (verb, slot, *rest), True)


def _contracted_otherwise(
    words: Sequence[str], steps: Sequence[Step]
) -> Iterator[tuple[Step, ...]]:
    """As in "the sky's the limit" and "it is a small world"."""
    for at, step in enumerate(steps):
        ending = contractions.ENDINGS.get(words[at])
        if ending and at and len(steps) > 2 and steps[at - 1].role is Role.WORD:
            agrees = words[at] == contractions.IS and rules.is_subject_slot(words, at - 1)
            endings = contractions.ENDINGS_OF_BE if agrees else (ending,)
            joined = only(steps[at - 1], *map("".join, product(steps[at - 1].forms, endings)))
            after = [replace(each, opening=Opening.ADVERB) for each in steps[at + 1 : at + 2]]
            yield (*steps[: at - 1], joined, *after, *steps[at + 2 :])
        elif subject := contractions.subject_of(words[at]):
            auxiliary = _word(*contractions.parts(words[at])[1:])
            yield (*steps[:at], only(step, subject), auxiliary, *steps[at + 1 :])


def _with_got(variants: Variants, steps: Sequence[Step]) -> Iterator[tuple[Step, ...]]:
    """As in "she's got what it takes", "haven't got a clue" and "I've had it"."""
    words, got = variants.words, replace(_word(contractions.GOT), opening=Opening.ADVERB)
    if words[0] == contractions.HAVE and variants.is_verbal:
        rest = steps[1:] if words[1] in contractions.PERFECTS else (got, *steps[1:])
        yield (only(steps[0], *steps[0].forms, *contractions.CONTRACTED_HAVE), *rest)
        # In "the sofa's seen better days", "has" looks like a possessive.
        yield (Step(Role.POSSESSIVE, frozenset(), frozenset()), *rest)
    elif tuple(words[:2]) == (rules.NEGATION, contractions.HAVE):
        yield (steps[0], got, *steps[2:])


def _word(*forms: str) -> Step:
    return Step(Role.WORD, frozenset(forms), frozenset())


def _is_movable(step: Step) -> bool:
    return not step.forms.isdisjoint(rules.MOVABLE_PARTICLES)


def _is_of_noun(tag: Tag) -> bool:
    return tag in (*NOUN_OPENERS, *NOMINAL, Tag.ADJECTIVE)


def _step(variants: Variants, at: int, marks: Sequence[int], morphology: Morphology) -> Step:
    words, tags = variants.words, variants.tags
    word, forms, role = words[at], frozenset(variants.forms[at]), Role.WORD
    if word in rules.ARTICLES:
        role = Role.ARTICLE
        forms = frozenset(rules.INDEFINITE_ARTICLES) if word in rules.INDEFINITE_ARTICLES else forms
    elif word in PLACEHOLDER_POSSESSIVES:
        role = Role.OWN_POSSESSIVE if word == rules.OWN_POSSESSIVE else Role.POSSESSIVE
    elif is_object_slot(words, tags, at):
        role = Role.OBJECT
    elif word == rules.NEGATION or word.endswith(rules.NEGATIVE_CLITIC):
        forms = frozenset(rules.NEGATIONS)
    elif rules.is_subject_slot(words, at):
        forms = frozenset((word, *rules.SUBJECTS))
    if role is Role.WORD and len(variants.content) > 1:
        # As people type them: "lions share", "square 1".
        forms |= {form.replace("'", "") for form in forms} | {rules.DIGITS.get(word, word)}
    gap_words = variants.gap_words if at == 1 else ()
    if at and words[at - 1] == rules.TAKES_OPTIONAL_OF and tags[at] == Tag.POSSESSIVE:
        gap_words = (rules.GENITIVE_PREPOSITION,)
    may_break = len(words) >= _LONG or (at and words[at - 1] == rules.WORD_FOR_AMPERSAND)
    varies = not tags[at].is_function or tags[at] == Tag.AUXILIARY
    return Step(
        role,
        forms,
        frozenset(morphology.family(word) if varies else ()).union(
            rules.INTERCHANGEABLE.get(word, ())
        ),
        _opening(variants, at),
        gap_words,
        marks[at] & (BREAK | SENTENCE) | (BREAK if may_break else 0),
    )


def _opening(variants: Variants, at: int) -> Opening:
    """Words go between only where enough is left to know the phrase by."""
    tags, words = variants.tags, variants.words
    if not at or (len(variants.content) < 2 and len(words) < _LONG):
        return Opening.NOTHING
    after_verb = at == 1 and variants.is_verbal
    opens_noun = tags[at - 1] in (*NOUN_OPENERS, *LINKS) or after_verb
    if opens_noun and (not tags[at].is_function or tags[at] in NOUN_OPENERS):
        return Opening.MODIFIERS
    if (after_verb or tags[at - 1] == Tag.AUXILIARY or words[at - 1] == rules.NEGATION) and len(
        words
    ) > 2:
        return Opening.ADVERB
    if len(words) > 2 and tags[at - 1] == Tag.ADJECTIVE and tags[at] in NOMINAL:
        return Opening.MODIFIERS
    return Opening.ADVERB if tags[at] in LINKS and tags[at - 1] in NOMINAL else Opening.NOTHING
