"""A corpus in which one collocation strays, and Lin's tables in a form to compare."""

import random

from indexing.corpora import generation

from compositionality.store.collocations import RELATIONS, unpack

TOPICS = (
    ("painted washed repaired", "red blue green yellow", "car truck door boat wall fence bicycle"),
    ("signed approved rejected", "new formal secret", "contract treaty budget proposal law"),
    ("cut bought", "sticky long thin", "tape ribbon rope"),
)


def _texts():
    """Words that keep to their topic nine times in ten, and "red tape", which strays."""
    chance = random.Random(1)

    def word(topic, slot):
        topic = topic if chance.random() < 0.9 else chance.choice(TOPICS)
        return chance.choice(topic[slot].split())

    sentences = ["They rejected the red tape."] * 300
    for _ in range(1900):
        topic = chance.choice(TOPICS)
        sentences.append(f"They {word(topic, 0)} the {word(topic, 1)} {word(topic, 2)}.")
    sentences += ["The farmer sold a wooden spoon."] * 3 + ["She washed the garden gate."] * 9
    sentences += ["They picked up a piece of cake and bread.", "The crow's nest fell into a lake."]
    chance.shuffle(sentences)
    return [" ".join(sentences[at : at + 40]) for at in range(0, len(sentences), 40)]


TEXTS = _texts()


def spelled(vocabulary, keys):
    heads, relations, modifiers = unpack(keys)
    return [
        (vocabulary[head], RELATIONS[relation].name, vocabulary[modifier])
        for head, relation, modifier in zip(heads, relations, modifiers, strict=True)
    ]


def database(index):
    return {
        triple: count
        for relation in range(len(RELATIONS))
        for keys, counts in index.collocations.triples.blocks(relation)
        for triple, count in zip(spelled(index.vocabulary, keys), counts.tolist(), strict=True)
    }


def tables(folder):
    starts = ("collocation", "marginal", "thesaurus", "similar")
    return {p.name: p.read_bytes() for p in folder.iterdir() if p.name.startswith(starts)}


def without_tables(index, folder):
    """A copy of an index's generation, for making Lin's tables again."""
    folder.mkdir()
    left_out = tables(generation(index))
    for path in generation(index).iterdir():
        if path.name not in left_out:
            (folder / path.name).symlink_to(path)
    return folder
