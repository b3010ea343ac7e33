"""A run's merit: how much it looks like an idiom before it is scored."""

import numpy as np

from compositionality.candidates.reading import Reading
from compositionality.candidates.shapes import LETTERS
from compositionality.candidates.usage import Observer
from compositionality.grammar import Tag
from compositionality.kernels import Array
from compositionality.lexicon import Lexicon

_CONCRETE = ("animal", "artifact", "body", "food", "object", "plant", "substance")


def association(observer: Observer, run: Array, counts: Array) -> Array:
    """The log of how much commoner than chance each run of stems is, for each word that it adds.

    Function words count only beside a lone content word, and articles never do.
    """
    stems, size = observer.stems, len(observer.index.corpus)
    letters = stems.letters[run]
    content = letters == LETTERS.index("w")
    several = content.sum(axis=1, keepdims=True) > 1
    telling = np.where(several, content, letters != LETTERS.index("d"))
    excess = np.log(counts / size) - (np.log(stems.counts[run] / size) * telling).sum(axis=1)
    return np.asarray(excess / np.maximum(telling.sum(axis=1) - 1, 1))


def promise(observer: Observer, usages: Array, length: int) -> Array:
    """The part of each run's merit that follows from its use alone."""
    run = observer.stems.of_term[usages["forms"][:, :length]]
    content = observer.stems.letters[run] == LETTERS.index("w")

    def kept(name: str, floor: float) -> Array:
        """How much of what the words have on their own they still have in the run."""
        usual = np.maximum(usages[f"usual_{name}"].sum(axis=1), 0)
        return np.asarray(np.clip((usages[name].sum(axis=1) + floor) / (usual + floor), 0, 1.2))

    def over(name: str, normal: float) -> Array:
        return np.asarray(np.maximum(usages[name] - normal, 0))

    documents, named = usages["documents"], usages["capitalised"] > 0.5
    drift = np.clip((usages["usual_affinity"] - usages["affinity"]).max(axis=1), 0, 0.12)
    estranged = 2.5 * (1 - kept("affinity", 0.01)) + 2.5 * (1 - kept("echo", 0.04)) + 12 * drift
    unknown = (content & (observer.index.words.tags[run] == Tag.UNKNOWN)).sum(axis=1)
    return np.asarray(
        # Idiomatic: the words have left their usual company.
        estranged * documents / (documents + 4) * ~named
        # Established: tightly bound, and used by many writers on any subject.
        + 0.45 * np.clip(association(observer, run, usages["count"]), 0, 7)
        + 0.35 * np.log(np.minimum(documents, 300))
        - 10 * over("topical", 0.04)
        - 2 * np.maximum(1 - documents / usages["count"], 0.15)
        # No boilerplate, and no piece of a longer phrase.
        - 4 * np.maximum(0.85 - usages["fresh"], 0)
        - 4 * (over("same_before", 0.25) + over("same_after", 0.25))
        # No name, hyphenated word or foreign text.
        - 3 * usages["partly_capitalised"] * ~named
        - 2 * over("hyphenated", 0.3)
        - (15 * over("foreign", 0.03) + 1.5 * unknown) * ~named
    )


def merit(
    observer: Observer, lexicon: Lexicon, usage: np.void, reading: Reading, promised: float
) -> float:
    """The promise, and what the run's reading adds to it."""
    return promised + sum(_terms(observer, lexicon, usage, reading).values())


def _terms(
    observer: Observer, lexicon: Lexicon, usage: np.void, reading: Reading
) -> dict[str, float]:
    shape, letters = reading.shape, reading.letters

    def over(name: str, normal: float) -> float:
        return max(float(usage[name]) - normal, 0)

    cut = 0.0
    if shape != "phrasal":
        cut += over("before_noun", 0.25)
    if shape in ("prepositional", "phrasal", "linked"):
        cut += over("same_link_after", 0.4)
    if shape in ("compound", "linked", "binomial"):
        cut += over("same_link_before", 0.45)
    return {
        "cut": -3 * cut,
        "listed": 1.5 * reading.listed,
        "padded": -6 * max(0.5 - _share_of_core(observer, usage, letters), 0),
        "concrete": 1.0 * _is_concrete(lexicon, reading),
        "shape": -2.0 * (shape == "phrasal" and letters[1] == "t"),
    }


def _share_of_core(observer: Observer, usage: np.void, letters: str) -> float:
    """The run's share of its commonest inner pair: "cut red tape" has little of "red tape"."""
    stems, counts = observer.stems, [int(usage["count"])]
    for at in range(len(letters) - 1 if len(letters) > 2 else 0):
        if letters[at : at + 2] == "ww" or (at == 0 and letters[:2] == "wp"):
            pair = (stems.terms(stem) for stem in stems.of_term[usage["forms"][at : at + 2]])
            counts.append(int(np.diff(observer.index.corpus.pair_slices(*pair)).sum()))
    return counts[0] / max(counts)


def _is_concrete(lexicon: Lexicon, reading: Reading) -> bool:
    """Figures of speech are made of things that one can see."""
    first = int(reading.shape in ("verbal", "phrasal"))
    for word, letter in list(zip(reading.phrase.split(), reading.letters, strict=True))[first:]:
        lemma = lexicon.lemma(word, Tag.NOUN) if letter == "w" else None
        sense = lexicon.first_sense(lemma, Tag.NOUN) if lemma else None
        if sense and sense.field.removeprefix("noun.") in _CONCRETE:
            return True
    return False
