"""What a run of words is, going by its use: its dictionary form, its shape and its role."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from compositionality.discovery.candidates.shapes import Shape, shape_of
from compositionality.discovery.candidates.usage import MOSTLY, NEARLY_ALWAYS, Observer
from compositionality.matching.phrasebook import Phrasebook
from compositionality.matching.wordings import Variants
from compositionality.store.phrase import listing
from compositionality.text.language import Language
from compositionality.text.tags import LINKS, Tag
from compositionality.text.wordnet import Sense

Role = Literal["plain", "name", "filler"]

# A prepositional phrase is a filler if it is this common, and is short or often opens a clause.
_FILLER_RATE = 1e-5
_FILLER_COUNT = 50
_FILLER_OPENS = 0.25


@dataclass(frozen=True)
class Analysis:
    phrase: str
    """The dictionary form."""
    variants: Variants
    """Of the run's own words."""
    letters: str
    shape: Shape
    role: Role
    senses: Sequence[Sense]
    """WordNet's, if it has the phrase."""

    @property
    def is_verbal(self) -> bool:
        return self.shape in ("verbal", "phrasal")


def analyse(
    observer: Observer, language: Language, usage: np.void, length: int, wordnet: Phrasebook | None
) -> Analysis | None:
    """None where the run is no phrase. `wordnet` is None where WordNet is not to be asked."""
    index, terms = observer.index, usage["forms"][:length]
    words, letters = [index.vocabulary[term] for term in terms], observer.stems.spell(terms)
    verbal = _is_verbal(language, usage, words, letters)
    shape = shape_of(letters, verbal)
    variants = language.grammar.variants(_with_slots(language, words, usage), verbal)
    phrase = _dictionary_form(variants, shape, usage)
    listed = listing(_spellings(phrase, wordnet), variants, language) if wordnet else None
    senses = listed.senses if listed else []
    # In lower-cased text, only WordNet shows a name.
    is_name = usage["capitalised"] > MOSTLY or (bool(senses) and all(s.proper for s in senses))
    if not senses and not _is_well_formed(language, words, letters, shape, is_name):
        return None
    # "Cut red" ends in the middle of its object.
    if not senses and index.words.tags[terms[-1]] == Tag.ADJECTIVE and usage["before_noun"] > 0.6:
        return None
    if is_name:
        name = listed.spelling if listed else " ".join(words)
        return Analysis(name, variants, letters, shape, "name", senses)
    if _is_no_idiom(language, words, senses):
        return None
    if listed and not language.wordnet.senses(phrase):
        phrase = listed.spelling
    verb = any(sense.synset.tag == Tag.VERB for sense in senses)
    glue = shape == "connective" or is_filler(phrase, verb, language)
    if letters[0] in "pto":
        common = usage["count"] > max(_FILLER_RATE * len(index.corpus), _FILLER_COUNT)
        glue |= common and (length == 2 or usage["opens_clause"] > _FILLER_OPENS)
    return Analysis(phrase, variants, letters, shape, "filler" if glue else "plain", senses)


def is_filler(phrase: str, is_verb: bool, language: Language) -> bool:
    """Whether the words alone show that a phrase is glue, such as "of course" or "as well"."""
    words, closed, cues = phrase.split(), language.words.closed, language.corpus_words
    content = [word for word in words if word not in closed]
    if words[0] in cues.main_verb_auxiliaries and is_verb:
        return False
    opening = closed.get(words[0])
    glue = opening not in (None, *LINKS) or words[0] in cues.glue_openers
    return phrase in cues.stock_phrases or not content or (len(content) == 1 and glue)


def _is_no_idiom(language: Language, words: list[str], senses: Sequence[Sense]) -> bool:
    """Whether the phrase is of a kind that has no place among idioms, even if WordNet lists it."""
    closed = language.words.closed
    # A hyphen makes two terms of "re-entry" and "e-mail", which are one word all the same.
    is_letter = len(words[0]) == 1 and words[0] not in language.words.articles
    if len(words) == 2 and (words[0] in language.corpus_words.prefixes or is_letter):
        return True
    if not senses:
        return False
    if any(word[0].isdigit() for word in words):
        return True
    # An adjective with the preposition that it governs: "proud of", "close to".
    if len(words) == 2 and closed.get(words[1]) == Tag.PREPOSITION:
        return all(sense.synset.tag != Tag.VERB for sense in senses)
    # A borrowing: "ad hoc", "de facto". "Spick and span" has an English frame.
    content = [word for word in words if word not in closed]
    framed = any(word in closed for word in words[1:])
    return not framed and any(
        "'" not in word and not language.morphology.analyses(word) for word in content
    )


def _is_verbal(language: Language, usage: np.void, words: list[str], letters: str) -> bool:
    verb = language.morphology.lemma(words[0], Tag.VERB)
    if verb is None or letters[0] != "w":
        return False
    if letters[1] in "dsx":
        return bool(usage["after_article"] < 0.3)
    if letters[1] == "w" and words[0] != verb and usage["form_shares"][0] > NEARLY_ALWAYS:
        return False
    return bool(usage["as_verb"] > max(usage["after_article"], 0.25))


def _with_slots(language: Language, words: list[str], usage: np.void) -> list[str]:
    """The run with a dictionary's slots: "drag one's feet"."""
    cues = language.corpus_words
    return [
        word if word in cues.impersonal and share >= NEARLY_ALWAYS else cues.slots.get(word, word)
        for word, share in zip(words, usage["form_shares"], strict=False)
    ]


def _spellings(phrase: str, wordnet: Phrasebook) -> Iterator[str]:
    """The matcher is slow, so it is asked last. It also finds "red tape" for "the red tape"."""
    yield phrase
    for entry in wordnet.look_up(phrase):
        if entry.phrase.count(" ") == phrase.count(" "):
            yield entry.phrase


def _dictionary_form(variants: Variants, shape: Shape, usage: np.void) -> str:
    """A verb loses its inflection, and so does a noun that the corpus has in both numbers."""
    words, head = list(variants.words), variants.head
    varies = shape in ("compound", "linked") and usage["form_shares"][head] < NEARLY_ALWAYS
    if variants.is_verbal or varies:
        words[head] = variants.base(head)
    return " ".join(words)


def _is_well_formed(
    language: Language, words: list[str], letters: str, shape: Shape, is_name: bool
) -> bool:
    """Whether each content word can be what its place in the shape asks for."""
    cues, owner = language.corpus_words, language.words.possessive_ending or ()
    if shape == "other" or any(len(w) < 2 for w, c in zip(words, letters, strict=True) if c == "w"):
        return False
    if (
        words[0] == language.words.infinitive_mark
        and letters[1] == "w"
        and language.morphology.lemma(words[1], Tag.VERB) == words[1]
    ):
        return False
    # These mark a role or an agent, and hold no idiom together: "serve as a model".
    marks = any(word in cues.role_marks for word in words) or words[-1] in cues.agent_marks
    if shape in ("verbal", "phrasal") and marks:
        return False
    if is_name:
        return shape in ("compound", "linked", "binomial")
    for at, word in enumerate(words):
        analyses = language.morphology.analyses(word)
        if (
            letters[at] != "w"
            or shape == "binomial"
            or (at == 0 and shape in ("phrasal", "verbal"))
        ):
            continue
        modifies = letters[at + 1 : at + 2] == "w"
        if not analyses:
            if "'" in word and not (modifies and word.endswith(owner)):
                return False
            continue
        wanted = {Tag.NOUN, Tag.ADJECTIVE} if modifies or letters in ("wxw", "wtw") else {Tag.NOUN}
        if shape == "verbal" and letters == "ww":
            wanted.add(Tag.ADJECTIVE)
        fitting = [analysis.count + 1 for analysis in analyses if analysis.tag in wanted]
        # Nouns in -ing and participles are counted under their verbs.
        rare = sum(fitting) < 0.05 * analyses[0].count and not word.endswith(cues.gerund_endings)
        if not fitting or (rare and letters[at - 1 : at] not in ("d", "s")):
            return False
    return True
