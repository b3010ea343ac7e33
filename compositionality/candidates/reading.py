"""What a run of words is, going by its use: its dictionary form, its shape and its kind."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from compositionality import grammar
from compositionality.candidates.shapes import Shape, shape_of
from compositionality.candidates.usage import Observer
from compositionality.grammar import CLOSED_CLASSES, Tag
from compositionality.lexicon import Lexicon, Sense

Kind = Literal["plain", "name", "filler"]

_FILLER_RATE = 1e-5


@dataclass(frozen=True)
class Reading:
    phrase: str
    """The dictionary form."""
    letters: str
    shape: Shape
    kind: Kind
    listed: bool
    """Whether WordNet has the phrase."""


def read(observer: Observer, lexicon: Lexicon, usage: np.void, length: int) -> Reading | None:
    """None where the run is no phrase."""
    index, terms = observer.index, usage["forms"][:length]
    words, letters = [index.vocabulary[term] for term in terms], observer.stems.spell(terms)
    verbal = _is_verbal(lexicon, usage, words, letters)
    shape = shape_of(letters, verbal)
    spellings = _spellings(lexicon, usage, words, verbal, shape)
    entry = next((spelling for spelling in spellings if lexicon.senses(spelling)), None)
    senses = lexicon.senses(entry) if entry else []
    is_name = usage["capitalised"] > 0.5
    if not senses and not _is_well_formed(lexicon, words, letters, shape, is_name):
        return None
    if is_name:
        return Reading(" ".join(words), letters, shape, "name", bool(senses))
    rate = usage["count"] / len(index.corpus)
    parenthetical = min(usage["opens_clause"], usage["closes_clause"])
    filler = is_filler(words, senses) or (
        shape == "prepositional" and (parenthetical > 0.3 or (length == 2 and rate > _FILLER_RATE))
    )
    kind: Kind = "filler" if filler or shape == "connective" else "plain"
    return Reading(entry or spellings[0], letters, shape, kind, bool(senses))


def is_filler(words: list[str], senses: list[Sense]) -> bool:
    """Whether the words alone show that a phrase is glue, such as "of course" or "as well"."""
    tags = {sense.synset.tag for sense in senses}
    content = [word for word in words if word not in CLOSED_CLASSES]
    if Tag.VERB in tags and words[0] in ("do", "have"):
        return False
    opening = CLOSED_CLASSES.get(words[0])
    glue = opening not in (None, Tag.PARTICLE, Tag.PREPOSITION) or words[0] in ("of", "as")
    return not content or (len(content) == 1 and glue)


def _is_verbal(lexicon: Lexicon, usage: np.void, words: list[str], letters: str) -> bool:
    verb = lexicon.lemma(words[0], Tag.VERB)
    if verb is None or letters[0] != "w":
        return False
    if letters[1] in "dsx":
        return bool(usage["after_article"] < 0.3)
    if letters[1] == "w" and words[0] != verb and usage["form_shares"][0] > 0.9:
        return False
    return bool(usage["as_verb"] > max(usage["after_article"], 0.25))


def _spellings(
    lexicon: Lexicon, usage: np.void, words: list[str], verbal: bool, shape: Shape
) -> list[str]:
    """The dictionary form, and then others under which WordNet may have the phrase."""
    shares = usage["form_shares"]
    plain = [
        "one's"
        if word in grammar.POSSESSIVES and (word != "its" or share < 0.9)
        else "oneself"
        if word in grammar.REFLEXIVES and (word != "itself" or share < 0.9)
        else word
        for word, share in zip(words, shares, strict=False)
    ]
    verb = lexicon.lemma(words[0], Tag.VERB) or words[0]
    head = 0 if shape == "linked" and words[1] in CLOSED_CLASSES else len(words) - 1
    singular = list(plain)
    singular[head] = lexicon.lemma(plain[head], Tag.NOUN) or plain[head]
    if verbal:
        options = [[verb, *plain[1:]], [verb, *singular[1:]]]
    elif shape in ("compound", "linked") and shares[head] < 0.9:
        options = [singular, plain]
    else:
        options = [plain, singular]
    return [" ".join(option) for option in options]


def _is_well_formed(
    lexicon: Lexicon, words: list[str], letters: str, shape: Shape, is_name: bool
) -> bool:
    """Whether each content word can be what its place in the shape asks for."""
    if shape == "other" or any(len(w) < 2 for w, c in zip(words, letters, strict=True) if c == "w"):
        return False
    if is_name:
        return shape in ("compound", "linked", "binomial")
    for at, word in enumerate(words):
        analyses = lexicon.analyses(word)
        if (
            letters[at] != "w"
            or shape == "binomial"
            or (at == 0 and shape in ("phrasal", "verbal"))
        ):
            continue
        modifies = letters[at + 1 : at + 2] == "w"
        if not analyses:
            if "'" in word and not (modifies and word.endswith("'s")):
                return False
            continue
        wanted = {Tag.NOUN, Tag.ADJECTIVE} if modifies or letters in ("wxw", "wtw") else {Tag.NOUN}
        if shape == "verbal" and letters == "ww":
            wanted.add(Tag.ADJECTIVE)
        fitting = [analysis.count + 1 for analysis in analyses if analysis.tag in wanted]
        # Nouns in -ing and participles are counted under their verbs.
        rare = sum(fitting) < 0.05 * analyses[0].count and not word.endswith("ing")
        if not fitting or (rare and letters[at - 1 : at] not in ("d", "s")):
            return False
    return True
