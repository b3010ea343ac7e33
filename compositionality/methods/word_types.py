"""What kind of words the phrase has, by WordNet. This feeds the score, and is no metric."""

import math

from compositionality.methods.base import Measurement, Query
from compositionality.methods.declarations import Basis, Features
from compositionality.text.tags import Tag

# Names of things that can be seen and touched lend themselves to metaphor.
_FIELDS = {
    "made_thing": ("noun.artifact",),
    "natural_thing": ("noun.animal", "noun.plant", "noun.food", "noun.object", "noun.substance"),
    "body_part": ("noun.body",),
    "person": ("noun.person", "noun.group"),
    "action": ("noun.act", "noun.process", "noun.event"),
    "idea": ("noun.cognition", "noun.communication"),
    "physical_verb": ("verb.contact", "verb.motion", "verb.body", "verb.consumption"),
}


def word_types(query: Query) -> Measurement:
    phrase = query.phrase
    words = {}
    for at in phrase.content:
        words[at] = {"letters": math.log(len(phrase.lemmas[at]))}
        senses = query.language.wordnet.senses(phrase.lemmas[at])
        if alike := [sense for sense in senses if sense.synset.tag == phrase.tags[at]]:
            weights = [sense.count + 1 / (rank + 1) for rank, sense in enumerate(alike)]
            shares = [weight / sum(weights) for weight in weights]
            words[at] |= {
                "senses": math.log(len(senses)),
                "sense_entropy": -sum(share * math.log(share) for share in shares),
                "adjective": float(phrase.tags[at] == Tag.ADJECTIVE),
            }
            for name, fields in _FIELDS.items():
                words[at][name] = sum(
                    share
                    for share, sense in zip(shares, alike, strict=True)
                    if sense.synset.field in fields
                )
    return Measurement({}, word_features=words)


FEATURES = Features("word_types", word_types, "How plain or many-sided its words are.", Basis())
