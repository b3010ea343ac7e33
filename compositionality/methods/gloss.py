"""Is the phrase's meaning in WordNet close to its words?"""

import math
from statistics import fmean

import numpy as np

from compositionality.dictionaries import wordnet
from compositionality.methods.base import Measurement, Query
from compositionality.methods.declarations import Basis, Features, Metric
from compositionality.results import Notice
from compositionality.text.tags import OPEN_CLASSES
from compositionality.text.tokens import words as tokenised
from compositionality.text.wordnet import Synset

_NOT_LISTED = Notice(
    "not_in_wordnet", "WordNet has no entry for this phrase. Go by the other metrics."
)
_NOT_CONSULTED = Notice("no_wordnet", "This metric needs `wordnet` among the dictionaries.")
_NO_ENCODER = Notice("no_encoder", "This metric needs the sentence encoder.")
_FIELDS = {
    "means_person": ("noun.person",),
    "means_made_thing": ("noun.artifact",),
    "means_natural_thing": ("noun.animal", "noun.plant", "noun.food"),
}


def gloss(query: Query) -> Measurement:
    if not query.phrasebook.has(wordnet.NAME):
        return Measurement({"gloss": _NOT_CONSULTED})
    if not query.synsets:
        return Measurement({"gloss": _NOT_LISTED}, features={"listed": 0})
    phrase, meaning = query.phrase, query.synsets.senses[0].synset
    places = phrase.content or range(len(phrase.words))
    single = [lemma for lemma in meaning.lemmas if " " not in lemma]
    features = {
        "listed": 1.0,
        "definition_length": math.log(len(meaning.definition)),
        **{name: float(meaning.field in fields) for name, fields in _FIELDS.items()},
        "one_word_synonym": float(any(lemma not in phrase.lemmas for lemma in single)),
    }
    words = {at: _kinship(query, at, meaning) for at in places}
    evidence = {"definition": meaning.definition} if query.settings.explain else {}
    if query.encoder is None:
        return Measurement({"gloss": _NO_ENCODER}, {}, features, words, evidence=evidence)

    texts = [meaning.definition, query.wording, *map(phrase.base, places)]
    definition, whole, *alone = query.encoder.encode(texts)
    for at, vector in zip(places, alone, strict=True):
        words[at]["cosine"] = float(definition @ vector)
    summed = np.sum(alone, axis=0)
    features["phrase_cosine"] = float(definition @ whole)
    features["sum_cosine"] = float(definition @ summed / np.linalg.norm(summed))
    parts = {phrase.words[at]: words[at]["cosine"] for at in places}
    value = fmean([features["phrase_cosine"], fmean(parts.values())])
    parts[texts[1]] = features["phrase_cosine"]
    return Measurement({"gloss": value}, {"gloss": parts}, features, words, evidence=evidence)


def _kinship(query: Query, at: int, meaning: Synset) -> dict[str, float]:
    """How WordNet ties the phrase's meaning to one of its words."""
    language, word = query.language, query.phrase.base(at)
    alike = [
        sense.synset for sense in language.wordnet.senses(query.phrase.lemmas[at], meaning.tag)
    ]
    above = language.wordnet.ancestors(meaning)
    forms = {form for tag in OPEN_CLASSES for form in language.morphology.forms(word, tag)}
    said = set(tokenised(meaning.definition))
    said |= {analysis.lemma for term in said for analysis in language.morphology.analyses(term)}
    features = {"repeated": float(not forms.isdisjoint(said))}
    if alike:
        features |= {
            "kind_of": float(any(sense.number in above for sense in alike)),
            "same_field": float(alike[0].field == meaning.field),
            "shared_ancestors": max(
                _overlap(above, language.wordnet.ancestors(sense)) * 0.9**rank
                for rank, sense in enumerate(alike[:5])
            ),
        }
    return features


def _overlap(left: set[int], right: set[int]) -> float:
    return 2 * len(left & right) / (len(left) + len(right))


METRICS = (
    Metric(
        "gloss",
        1,
        gloss,
        "How close WordNet's definition of the phrase is to its wording.",
        "mean of cos(definition, phrase) and the words' mean cos(definition, word), by the encoder",
        "-1 to 1",
        "this project",
    ),
)
FEATURES = Features(
    "gloss",
    gloss,
    "Whether WordNet lists it, and with a meaning near its words.",
    Basis(),
    dict.fromkeys(("cosine", "phrase_cosine", "sum_cosine"), Basis(needs=frozenset({"encoder"}))),
)
