"""A language is added from outside the package, with a few small classes."""

from functools import cached_property

from compositionality import Annotator, Language
from compositionality.dictionaries import Entry, Meaning
from compositionality.dictionaries.glossary import Glossary
from compositionality.matching.grammar import Grammar
from compositionality.text.morphology import Analysis, Morphology
from compositionality.text.tags import Tag

LEMMAS = {"zorp": Tag.VERB, "blim": Tag.NOUN, "fum": Tag.NOUN}
ENDINGS = {Tag.VERB: ("", "at", "ek"), Tag.NOUN: ("", "ul")}
IDIOM = Entry("zorp blim", "toy", "idiom", (Meaning("to give up"),), literal_use="never")


class ToyMorphology(Morphology):
    def analyses(self, word):
        found = (each for each in LEMMAS.items() if word in self.inflections(*each))
        return [Analysis(tag, lemma, 1) for lemma, tag in found]

    def inflections(self, lemma, tag):
        return [lemma + ending for ending in ENDINGS[tag]]


class Toy(Language):
    code, name = "tq", "Toy"

    @cached_property
    def morphology(self):
        return ToyMorphology({})

    @cached_property
    def grammar(self):
        return Grammar(self)

    def dictionaries(self):
        return {"toy": lambda: Glossary("toy", [IDIOM])}


def test_an_inflected_idiom_is_found():
    (span,) = Annotator.open(language=Toy()).annotate("Fumul zorpat blimul. Fum zorpek fum.")
    assert (span.start, span.text, span.phrase) == (6, "zorpat blimul", "zorp blim")
    assert (span.source, span.meaning) == ("toy", "to give up")


def test_nothing_of_english_comes_with_it():
    annotator = Annotator.open(language=Toy())
    assert annotator.annotate("Fum zorps blims. Kick the bucket.", language="tq") == []
