"""The corpus of the release's index, and the answers that must never change."""

import dataclasses
import json

from small_corpus import texts

TEXTS = [
    *texts(250, seed=11),
    "“Red-tape,” said the Minister. It’s ＲＥＤ tape at the café, and ﬁne red tapes too.",
    "A red car 🚗 stood there. The ele-\nphant did n't mind the red, tape or no tape.",
]
PHRASES = [
    "red tape",
    "red car",
    "blue car",
    "red truck",
    "kick the bucket",
    "read a book",
    "rule of thumb",
    "wooden table",
    "green ministry",
]
RANKED_LISTS = [
    "rank_distance",
    "chebyshev",
    "cosrank",
    "hamming",
    "hausdorff",
    "pearson",
    "ap_correlation",
]


def answers(scorer):
    """All but `score`, whose model is refitted from time to time."""
    found = {"info": dataclasses.asdict(scorer.info)}
    for phrase in PHRASES:
        result = scorer.score(phrase, metrics=["lin"], explain=True)
        evidence = dataclasses.asdict(result.evidence)
        found[phrase] = {
            "frequency": result.frequency,
            "documents": result.documents,
            "forms": evidence["forms"],
            "examples": evidence["examples"],
            "lin": result.metrics["lin"].value,
            "lin evidence": evidence["lin"],
        }
        for preset in ("first_sense", "paper"):
            result = scorer.score(phrase, metrics=RANKED_LISTS, preset=preset)
            found[phrase][preset] = {
                "perturbations": [perturbation.phrase for perturbation in result.perturbations],
                **{name: result.metrics[name].value for name in RANKED_LISTS},
            }
    return json.loads(json.dumps(found))
