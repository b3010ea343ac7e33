"""What a run of words is, going by its use: its dictionary form, its shape and its kind."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from compositionality.discovery.candidates.shapes import Shape, shape_of
from compositionality.discovery.candidates.usage import Observer
from compositionality.english import grammar
from compositionality.english.grammar import CLOSED_CLASSES, Tag
from compositionality.english.lexicon import Lexicon
from compositionality.english.wordnet import Sense

Kind = Literal["plain", "name", "filler"]

# A prepositional phrase is a filler if it is this common, and is short or often opens a clause.
_FILLER_RATE = 1e-5
_FILLER_COUNT = 50
_FILLER_OPENS = 0.25
# These tie a text together in any corpus, however seldom a small one has them.
_STOCK_FILLERS = re.compile(
    "after all|at (all|any rate|first|last|least|the same time|the moment)|by the way|first of all"
    "|for (example|instance|that matter)|on the (contrary|one hand|other hand|whole)"
    "|in (addition|any case|any event|fact|general|other words|particular|short|the end|turn)"
    "|(a )?(good|great) deal|(kind|sort) of|et al|once again|pretty much"
)
_PREFIXES = ("anti", "co", "ex", "inter", "mid", "multi", "neo", "non", "pre", "re", "semi", "un")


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
    entry = next((spelling for spelling in spellings if lexicon.wordnet.senses(spelling)), None)
    senses = lexicon.wordnet.senses(entry) if entry else []
    # In lower-cased text, only WordNet shows a name.
    is_name = usage["capitalised"] > 0.5 or (bool(senses) and all(s.proper for s in senses))
    if not senses and not _is_well_formed(lexicon, words, letters, shape, is_name):
        return None
    # "Cut red" ends in the middle of its object.
    if not senses and index.words.tags[terms[-1]] == Tag.ADJECTIVE and usage["before_noun"] > 0.6:
        return None
    if is_name:
        return Reading(entry or " ".join(words), letters, shape, "name", bool(senses))
    if is_no_idiom(lexicon, words, senses):
        return None
    glue = shape == "connective" or is_filler(entry or spellings[0], senses)
    if letters[0] in "pto":
        common = usage["count"] > max(_FILLER_RATE * len(index.corpus), _FILLER_COUNT)
        glue |= common and (length == 2 or usage["opens_clause"] > _FILLER_OPENS)
    return Reading(
        entry or spellings[0], letters, shape, "filler" if glue else "plain", bool(senses)
    )


def is_filler(phrase: str, senses: list[Sense]) -> bool:
    """Whether the words alone show that a phrase is glue, such as "of course" or "as well"."""
    words = phrase.split()
    content = [word for word in words if word not in CLOSED_CLASSES]
    if words[0] in ("do", "have") and any(sense.synset.tag == Tag.VERB for sense in senses):
        return False
    opening = CLOSED_CLASSES.get(words[0])
    glue = opening not in (None, Tag.PARTICLE, Tag.PREPOSITION) or words[0] in ("of", "as")
    return bool(_STOCK_FILLERS.fullmatch(phrase)) or not content or (len(content) == 1 and glue)


def is_no_idiom(lexicon: Lexicon, words: list[str], senses: list[Sense]) -> bool:
    """Whether the phrase is of a kind that has no place among idioms, even if WordNet lists it."""
    # A hyphen makes two terms of "re-entry" and "e-mail", which are one word all the same.
    if len(words) == 2 and (words[0] in _PREFIXES or (len(words[0]) == 1 and words[0] != "a")):
        return True
    if not senses:
        return False
    if any(word[0].isdigit() for word in words):
        return True
    # An adjective with the preposition that it governs: "proud of", "close to".
    if len(words) == 2 and CLOSED_CLASSES.get(words[1]) == Tag.PREPOSITION:
        return all(sense.synset.tag != Tag.VERB for sense in senses)
    # A borrowing: "ad hoc", "de facto". "Spick and span" has an English frame.
    content = [word for word in words if word not in CLOSED_CLASSES]
    framed = any(word in CLOSED_CLASSES for word in words[1:])
    return not framed and any(
        "'" not in word and not lexicon.morphology.analyses(word) for word in content
    )


def _is_verbal(lexicon: Lexicon, usage: np.void, words: list[str], letters: str) -> bool:
    verb = lexicon.morphology.lemma(words[0], Tag.VERB)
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
    verb = lexicon.morphology.lemma(words[0], Tag.VERB) or words[0]
    head = 0 if shape == "linked" and words[1] in CLOSED_CLASSES else len(words) - 1
    singular = list(plain)
    singular[head] = lexicon.morphology.lemma(plain[head], Tag.NOUN) or plain[head]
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
    if (
        words[0] == "to"
        and letters[1] == "w"
        and lexicon.morphology.lemma(words[1], Tag.VERB) == words[1]
    ):
        return False
    # These mark a role or an agent, and hold no idiom together: "serve as a model".
    if shape in ("verbal", "phrasal") and ("as" in words or words[-1] == "by"):
        return False
    if is_name:
        return shape in ("compound", "linked", "binomial")
    for at, word in enumerate(words):
        analyses = lexicon.morphology.analyses(word)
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
