"""The second step of annotating: which reading a use has, among all that its entry allows."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from compositionality.annotation.contexts import example_context
from compositionality.annotation.inputs import Case, Known, group_inputs, sense_inputs
from compositionality.array_types import Floats
from compositionality.dictionaries.base import Entry, Meaning
from compositionality.neural.choice import Centre, unit
from compositionality.neural.encoder import Encoder
from compositionality.neural.uses import UseModel
from compositionality.results import UseLabel
from compositionality.text.language import Language

LITERAL_FROM = 0.5
MOST_SENSES = 12
_MOST_EXAMPLES = 8
_CLOSE = 0.25
"""A meaning with this share of the best one's chance fits nearly as well."""
_KEPT_ENTRIES = 1 << 11
_PHRASE_SHARE = 0.5
"""Some meanings are like the phrase itself in any sentence, so this much of it is taken out."""


@dataclass(frozen=True)
class Verdict:
    """What the model makes of one use."""

    literalness: float
    """The chance that it has none of the phrase's own meanings."""
    only_meet: bool
    """Whether chance is likelier than a literal use of the phrase."""
    vector: Floats


def label_of(value: float) -> UseLabel:
    return "literal" if value >= LITERAL_FROM else "idiomatic"


def senses_of(entry: Entry | None) -> list[Meaning]:
    """One for each definition: a glossary may give a meaning several rewordings."""
    senses = {sense.definition: sense for sense in reversed(entry.senses)} if entry else {}
    return [senses[each] for each in (entry.meanings if entry else ())][:MOST_SENSES]


def fits_of(case: Case, encoder: Encoder | None) -> Floats:
    """How like the sentence each definition is."""
    senses = senses_of(case.entry)
    if encoder is None or case.entry is None:
        return np.zeros(len(senses), np.float32)
    described = (f"{sense.plain or ''}: {sense.definition}" for sense in senses)
    sentence, phrase, *meanings = encoder.encode([case.context.text, case.entry.phrase, *described])
    fits: Floats = np.array(meanings) @ (sentence - _PHRASE_SHARE * phrase)
    return fits


class Judge:
    """It is safe to share between threads."""

    def __init__(
        self,
        model: UseModel | None,
        language: Language,
        encoder: Callable[[], Encoder | None] = lambda: None,
    ) -> None:
        """`encoder` is called once a phrase has several meanings to choose from."""
        self._model, self._language, self.encoder = model, language, functools.cache(encoder)
        self._known = functools.lru_cache(_KEPT_ENTRIES)(functools.partial(_known, model, language))

    def verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        """There must be a model."""
        assert self._model is not None
        model, results = self._model, []
        for case, vector in zip(cases, model.vectors([c.context for c in cases]), strict=True):
            direction = model.choice.direction(vector)
            inputs = group_inputs(case, model.odds_of(vector), direction, self._known(case.entry))
            _, literal, apart = model.choice.groups(inputs).tolist()
            results.append(Verdict(literal + apart, apart > literal, direction))
        return results

    def meanings(self, case: Case, verdict: Verdict | None) -> list[Meaning]:
        """The one that fits, and then those that fit nearly as well."""
        senses = senses_of(case.entry)
        if len(senses) < 2:
            return senses
        fits = fits_of(case, self.encoder())
        if self._model is None or verdict is None:
            return [senses[int(fits.argmax())]]
        objects = [self._language.grammar.takes_object(sense) for sense in senses]
        inputs = sense_inputs(case, verdict.vector, self._known(case.entry), objects, fits)
        chances = self._model.choice.senses(inputs)
        order = np.argsort(-chances, kind="stable")
        return [senses[at] for at in order if chances[at] >= _CLOSE * chances.max()]


def _known(model: UseModel | None, language: Language, entry: Entry | None) -> Known:
    """The centres of our own entries are shipped. Any other's come from its examples."""
    if entry is None or model is None:
        return Known()

    def centre(reading: str, examples: Sequence[str]) -> Centre:
        if shipped := model.choice.centre(entry.phrase, reading):
            return shipped
        found = (example_context(each, entry, language) for each in examples[:_MOST_EXAMPLES])
        if not (contexts := list(filter(None, found))):
            return Centre()
        directions = model.choice.direction(np.array(model.vectors(contexts)))
        return Centre(unit(directions.sum(axis=0)), len(contexts))

    senses = [centre(sense.definition, sense.examples) for sense in senses_of(entry)]
    literal, apart = centre("literal", entry.literal_examples), centre("apart", ())
    return Known(senses or [centre("figurative", ())], literal, apart)
