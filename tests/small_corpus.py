"""A seeded corpus of a few topics, in which idioms stray from the topics of their words."""

import random

TOPICS = {
    "road": (
        "driver engine wheel road garage truck traffic motor speed vehicle highway fuel",
        [
            "The red car stood near the {0} and the {1}.",
            "A blue car passed the {0}.",
            "She drove the car along the {0} to a {1}.",
            "Red cars and green cars filled the {0}.",
            "The red truck needed a new {0}.",
            "His scarlet automobile had lost its {0}.",
            "The {0} was painted red, like the car.",
        ],
    ),
    "office": (
        "ministry permit regulation official government licence law agency tax rule delay",
        [
            "The {0} promised to cut red tape for every {1}.",
            "Red tape has held up the {0}.",
            "They blamed the {0} on red tape.",
            "The {0} wrote to the {1} about the {2}.",
            "As a rule of thumb, a {0} takes a year.",
            "The economic impact of the {0} has been small.",
        ],
    ),
    "workshop": (
        "glue paper scissors box parcel string ribbon plank hammer nail shelf",
        [
            "He sealed the {0} with tape.",
            "A roll of tape lay beside the {0} and the {1}.",
            "The wooden table held a {0}.",
            "A wooden chair stood by the table.",
            "She filled the bucket with water and washed the {0}.",
            "Yellow tape marked the {0}.",
        ],
    ),
    "family": (
        "funeral uncle widow will grave doctor illness heir priest sorrow",
        [
            "The old man kicked the bucket, said the {0}.",
            "Before you kick the bucket, see a {0}.",
            "The {0} sat with the {1} and read a book.",
            "Someone spilled the beans about the {0}.",
            "She reads books about the {0}.",
        ],
    ),
    "sport": (
        "goal match team player coach stadium referee league striker crowd",
        [
            "The {0} kicked the ball past the {1}.",
            "A hard kick won the {0}.",
            "They gave up after the {0} lost the {1}.",
            "The {0} wore a red shirt, and the {1} a blue shirt.",
        ],
    ),
}


def texts(documents=60, seed=7):
    chance = random.Random(seed)
    made = []
    for number in range(documents):
        nouns, sentences = list(TOPICS.values())[number % len(TOPICS)]
        chosen = chance.choices(sentences, k=chance.randint(5, 12))
        made.append(" ".join(s.format(*chance.sample(nouns.split(), 3)) for s in chosen))
    return made


TEXTS = texts()
