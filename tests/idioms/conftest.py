"""A corpus with invented idioms planted in it, and a cache folder for each module's searches."""

import random

import pytest
from small_corpus import TEXTS, TOPICS

from compositionality import Scorer

# Words of road, workshop and sport, used only where the talk is of offices and of funerals.
PLANTED = {
    1: [
        "The {0} called the {1} a wheel coach.",
        "Another wheel coach has delayed the {0}.",
        "It was a wheel coach, said the {0}.",
        "No {0} wants wheel coaches in its {1}.",
        "Of course, the {0} wrote to Kuala Lumpur.",
    ],
    3: [
        "The {0} hammered the engine at last.",
        "A {0} never hammers the engine before a {1}.",
        "They were hammering the engine when the {0} came.",
        "Why hammer the engine, asked the {0}.",
    ],
}
# What those words do at home.
LITERAL = {
    0: ["The {0} turned a wheel.", "The engine needs {0}.", "A {0} has an engine and a wheel."],
    2: ["She hammered the {0} flat.", "He hammers a {0}.", "A hammer broke the {0} and the {1}."],
    4: ["The coach praised the {0}.", "A {0} met the coach.", "Our coach lost the {0}."],
}


def planted_texts():
    chance, texts = random.Random(3), []
    for number, text in enumerate(TEXTS):
        nouns = list(TOPICS.values())[number % 5][0].split()
        topic = number % 5
        sentences = chance.sample(PLANTED[topic], 3) if topic in PLANTED else LITERAL[topic] * 3
        texts.append(" ".join([text, *(s.format(*chance.sample(nouns, 2)) for s in sentences)]))
    return texts


@pytest.fixture(scope="session")
def planted(make_index):
    return Scorer.open(make_index(planted_texts()))


@pytest.fixture(scope="module")
def own_cache(tmp_path_factory, planted):
    """Takes effect after WordNet and the encoder are open, so only the searches go there."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setenv("COMPOSITIONALITY_CACHE", str(folder))
        yield folder
