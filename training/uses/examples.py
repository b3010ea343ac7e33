"""What the model is fitted on: uses as it reads them, and how many of each kind an epoch has."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from compositionality.annotation.contexts import context_of
from compositionality.matching.matcher import PhraseList, places_of
from compositionality.neural.pieces import Context
from compositionality.text.language import Language
from compositionality.text.tags import Tag
from compositionality.text.tokenized import Tokenized, read_passage
from training.uses import labelled
from training.uses.labelled import LabelledUse, Reserved

# MAGPIE has up to 200 uses of an idiom, mostly figurative. With all of them, the model would learn
# which phrases are idioms, and too little of what a sentence says.
_MOST_FIGURATIVE = 7
_MOST_LITERAL = 12
_PLAIN_AN_EPOCH = 1800
_SENTENCES_FOR_PLAIN = 12000
_PLAIN_TARGET = 0.9
_LETTERS = {
    Tag.NOUN: "N",
    Tag.VERB: "V",
    Tag.ADJECTIVE: "A",
    Tag.DETERMINER: "D",
    Tag.POSSESSIVE: "D",
    Tag.PREPOSITION: "P",
    Tag.PARTICLE: "P",
}
_PLAIN_SHAPES = [
    re.compile(f"{shape}(?!N)") for shape in ("AN", "NN", "VDA?N", "PDA?N", "VPD?N", "NPD?N")
]


@dataclass(frozen=True)
class Example:
    context: Context
    target: float
    """1 for a literal use."""


@dataclass(frozen=True)
class Group:
    examples: list[Example]
    most: int
    """How many of them one epoch takes."""


def read(uses: Iterable[LabelledUse], language: Language) -> Iterator[tuple[LabelledUse, Example]]:
    for use in uses:
        passage = read_passage(use.text, language)
        if places := places_of(use.phrase, passage, language, use.offsets):
            yield use, Example(context_of(passage, places), float(use.literal))


def groups(gold: Path, reserved: Reserved, language: Language) -> list[Group]:
    magpie = [use for use in labelled.public(gold, "magpie", "train") if use.phrase not in reserved]
    by_reading: dict[tuple[str, bool], list[Example]] = defaultdict(list)
    for use, example in read(magpie, language):
        by_reading[use.phrase, use.literal].append(example)
    found = [
        Group(examples, _MOST_LITERAL if literal else _MOST_FIGURATIVE)
        for (_, literal), examples in by_reading.items()
    ]
    pairs = [use for use in labelled.pairs() if use.phrase not in reserved]
    own = [example for _, example in read(pairs, language)]
    plain = list(_plain(magpie, {use.phrase for use in magpie + pairs}, reserved, language))
    return [*found, Group(own, len(own)), Group(plain, _PLAIN_AN_EPOCH)]


def epoch(among: Sequence[Group], chance: random.Random) -> list[Example]:
    return [e for g in among for e in chance.sample(g.examples, min(g.most, len(g.examples)))]


def _plain(
    uses: Sequence[LabelledUse], idioms: set[str], reserved: Reserved, language: Language
) -> Iterator[Example]:
    """Ordinary phrases from the rest of the sentences. Nearly all of them are meant literally."""
    chance, known = random.Random(0), PhraseList(sorted(idioms), language, "idioms")
    sample = chance.sample(uses, min(len(uses), _SENTENCES_FOR_PLAIN))
    for use in sample:
        passage = read_passage(use.text, language)
        taken = set(passage.between(*use.offsets or (0, 0)))
        taken.update(at for _, match in known.find(passage) for at in match.places)
        free = [run for run in _runs(passage, chance) if taken.isdisjoint(run)]
        if free:
            phrase = " ".join(passage.words[free[0].start : free[0].stop])
            if phrase not in reserved and not language.wordnet.senses(phrase):
                yield Example(context_of(passage, free[0]), _PLAIN_TARGET)


def _runs(passage: Tokenized, chance: random.Random) -> Iterator[range]:
    letters = "".join(_LETTERS.get(passage.tag(at), "x") for at in range(len(passage)))
    for shape in chance.sample(_PLAIN_SHAPES, 3):
        runs = (range(*match.span()) for match in shape.finditer(letters))
        yield from (run for run in runs if all(map(passage.joins, run[1:])))
