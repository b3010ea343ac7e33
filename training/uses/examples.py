"""What the model is fitted on: uses as it reads them, from each of our sources."""

import random
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from compositionality.annotation.contexts import context_of, example_context
from compositionality.annotation.finding import named_case
from compositionality.annotation.inputs import Case
from compositionality.dictionaries.base import Entry, unbracketed
from compositionality.matching.matcher import places_of
from compositionality.matching.phrasebook import Phrasebook
from compositionality.neural.choice import GROUPS
from compositionality.text.language import Language
from compositionality.text.tokenized import read_passage
from training.uses import labelled
from training.uses.labelled import LabelledUse, Reserved

Source = Literal["dictionary", "drawn", "written", "jargon", "pairs", "magpie"]
FIGURATIVE = GROUPS[0]
"""The reading of a figurative use whose sense is not known."""

# MAGPIE has up to 200 uses of an idiom, mostly figurative. With all of them, the model would learn
# which phrases are idioms, and too little of what a sentence says.
_MOST_FIGURATIVE = 3
_MOST_LITERAL = 4
_MOST_UNSEEN = 15
_HELD_BACK_ONE_IN = {"drawn": 5, "written": 5, "jargon": 2}


@dataclass(frozen=True, eq=False)
class Example:
    case: Case
    phrase: str
    """As its entry has it, if there is one."""
    reading: str
    """A definition, or one of the `GROUPS`."""
    source: Source
    held_back: bool = False
    """Whether it is kept from the adapter, so that the choice is fitted on uses new to that."""

    @property
    def group(self) -> int:
        return GROUPS.index(self.reading) if self.reading in GROUPS else 0

    @property
    def tells_apart(self) -> bool:
        return self.source in ("drawn", "written", "magpie")

    def is_rival(self, other: "Example") -> bool:
        """Whether both are of one phrase, and are known to have the same reading or not."""
        unknown = FIGURATIVE in (self.reading, other.reading) and self.group == other.group
        return self.phrase == other.phrase and not unknown


class Sources:
    def __init__(self, gold: Path, book: Phrasebook, language: Language) -> None:
        self._gold, self._book, self._language = gold, book, language
        self._reserved = Reserved(gold, language)

    def all(self) -> list[Example]:
        found = [*self._dictionary(), *self._drawn(), *self._written(), *self._two_way()]
        return [replace(each, held_back=self._is_held_back(each)) for each in found]

    def _is_held_back(self, example: Example) -> bool:
        one_in = _HELD_BACK_ONE_IN.get(example.source)
        # Jargon must be new to the adapter as a phrase, as a user's is.
        key = example.phrase if example.source == "jargon" else example.case.context.text
        by_lot = one_in is not None and not zlib.crc32(key.encode()) % one_in
        return by_lot or example.phrase in self._reserved

    def _dictionary(self) -> Iterator[Example]:
        for entry in self._book.dictionaries[0].entries():
            readings = [(sense.definition, sense.examples) for sense in entry.senses]
            for reading, examples in (*readings, ("literal", entry.literal_examples)):
                contexts = (example_context(each, entry, self._language) for each in examples)
                for context in filter(None, contexts):
                    yield Example(Case(context, (entry,)), entry.phrase, reading, "dictionary")

    def _drawn(self) -> Iterator[Example]:
        """The other phrases in MAGPIE's sentences, with our labels."""
        texts = {labelled.digest(use.text): use.text for use in self._magpie(True)}
        for row in labelled.rows_of(labelled.DATA / "drawn.tsv"):
            bounds = list(map(int, row["offsets"].split()))
            spans = list(zip(bounds[::2], bounds[1::2], strict=True))
            yield from self._read(row["phrase"], row["reading"], texts[row["text"]], spans, "drawn")

    def _written(self) -> Iterator[Example]:
        for row in labelled.rows_of(labelled.DATA / "written.tsv"):
            text, spans = unbracketed(row["text"])
            yield from self._read(row["phrase"], row["reading"], text, spans, "written")
        for row in labelled.rows_of(labelled.DATA / "jargon.tsv"):
            text, spans = unbracketed(row["text"])
            passage = read_passage(text, self._language)
            if places := [at for span in spans for at in passage.between(*span)]:
                case = Case(context_of(passage, places), (Entry(row["phrase"], "team", "idiom"),))
                yield Example(case, row["phrase"], row["reading"], "jargon")

    def _magpie(self, whole: bool = False) -> list[LabelledUse]:
        uses, chance = labelled.public(self._gold, "magpie", "train"), random.Random(0)
        if whole:
            return uses
        alike: dict[tuple[str, bool], list[LabelledUse]] = defaultdict(list)
        unseen: dict[str, list[LabelledUse]] = defaultdict(list)
        for use in chance.sample(uses, len(uses)):
            is_unseen = use.phrase in self._reserved
            (unseen[use.phrase] if is_unseen else alike[use.phrase, use.literal]).append(use)
        kept = [use for listed in unseen.values() for use in listed[:_MOST_UNSEEN]]
        most = {True: _MOST_LITERAL, False: _MOST_FIGURATIVE}
        return kept + [use for (_, lit), listed in alike.items() for use in listed[: most[lit]]]

    def _two_way(self) -> Iterator[Example]:
        sources: dict[Source, list[LabelledUse]] = {
            "magpie": self._magpie(),
            "pairs": labelled.pairs(),
        }
        for source, uses in sources.items():
            for use in uses:
                passage = read_passage(use.text, self._language)
                places = places_of(use.phrase, passage, self._language, use.offsets)
                spans = [(passage.starts[at], passage.ends[at]) for at in places]
                reading = "literal" if use.literal else FIGURATIVE
                yield from self._read(use.phrase, reading, use.text, spans, source)

    def _read(
        self, phrase: str, reading: str, text: str, spans: Iterable[tuple[int, int]], source: Source
    ) -> Iterator[Example]:
        passage = read_passage(text, self._language)
        places = [at for span in spans for at in passage.between(*span)]
        if not places or (source != "pairs" and self._reserved.is_measured(phrase)):
            return
        case = named_case(passage, places, self._book.look_up(phrase), self._book)
        meanings = case.entry.meanings if case.entry else []
        if reading not in (*GROUPS, *meanings):
            reading = FIGURATIVE
        if reading == FIGURATIVE and len(meanings) == 1:
            reading = meanings[0]
        if self._reserved.is_measured(phrase):
            # Such a pair is one more example of its entry, and nothing is fitted on it.
            source = "dictionary"
        yield Example(case, case.entry.phrase if case.entry else phrase, reading, source)


def epoch(examples: Sequence[Example], chance: random.Random) -> list[Example]:
    """Half of the phrases of our pairs are taken, since the dictionary has the like of them."""
    phrases = sorted({each.phrase for each in examples if each.source == "pairs"})
    spared = set(chance.sample(phrases, len(phrases) // 2))
    taught = (each for each in examples if not each.held_back)
    return [each for each in taught if each.source != "pairs" or each.phrase not in spared]


def for_choice(examples: Sequence[Example]) -> list[Example]:
    """Running the model is what takes the time, and the drawn uses have the like of MAGPIE's."""
    return [each for each in examples if each.held_back or each.source != "magpie"]
