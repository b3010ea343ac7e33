"""A run's merit: how much it looks like an idiom before it is scored.

The weights are set by hand, in units to which only `least_merit` gives a meaning.
"""

import math

import numpy as np

from compositionality.discovery.candidates.reading import Reading
from compositionality.discovery.candidates.shapes import LETTERS
from compositionality.discovery.candidates.usage import Observer
from compositionality.english.grammar import Tag
from compositionality.english.lexicon import Lexicon
from compositionality.kernels import Array

LEAST_ASSOCIATION = 1.0

_LEAST_MERIT = {100_000: 1.0, 1_000_000: 5.0, 10_000_000: 6.0, 100_000_000: 6.4}
_MINIMAL = ("ww", "wp", "wdw", "wsw")
_CONCRETE = {f"noun.{field}" for field in ("animal", "artifact", "body", "food", "object", "plant")}
_SPECIES = {"noun.animal", "noun.plant"}


def least_merit(tokens: int) -> float:
    """The merit that earns a score. A smaller corpus gives less evidence and fewer runs to score.

    >>> least_merit(5_000), least_merit(10**6), least_merit(10**10)
    (-inf, 5.0, 6.4)
    """
    sizes, merits = np.log(list(_LEAST_MERIT)), list(_LEAST_MERIT.values())
    return float(np.interp(math.log(tokens), sizes, merits, left=-math.inf))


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


def estrangement(usages: Array) -> Array:
    """How far each run's words have left their usual company: 0 is not at all, 7 is wholly."""

    def lost(name: str, floor: float) -> Array:
        """The share of what the words have on their own that they lack in the run."""
        usual = np.maximum(usages[f"usual_{name}"].sum(axis=1), 0)
        return np.asarray(1 - np.clip((usages[name].sum(axis=1) + floor) / (usual + floor), 0, 1.2))

    drift = np.clip((usages["usual_affinity"] - usages["affinity"]).max(axis=1), 0, 0.12)
    trust = usages["documents"] / (usages["documents"] + 3)
    return np.asarray(trust * (3.5 * lost("affinity", 0.01) + 3 * lost("echo", 0.04) + 10 * drift))


def promise(observer: Observer, usages: Array, length: int) -> Array:
    """The part of each run's merit that follows from its use alone."""
    run = observer.stems.of_term[usages["forms"][:, :length]]

    def over(name: str, normal: float) -> Array:
        return np.asarray(np.maximum(usages[name] - normal, 0))

    documents, common = usages["documents"], usages["capitalised"] <= 0.5
    unknown = (observer.index.words.tags[run] == Tag.UNKNOWN).sum(axis=1)
    return np.asarray(
        estrangement(usages) * common
        # Established: tightly bound, and used by many writers on any subject.
        + 0.4 * np.clip(association(observer, run, usages["count"]), 0, 7)
        + 0.3 * np.log(np.minimum(documents, 100))
        - 10 * over("topical", 0.04)
        - 2 * np.maximum(1 - documents / usages["count"], 0.15)
        # No boilerplate, and no piece of a longer phrase.
        - 4 * np.maximum(0.85 - usages["fresh"], 0)
        - 4 * (over("same_before", 0.25) + over("same_after", 0.25))
        # No name, hyphenated word or foreign text.
        - 3 * over("hyphenated", 0.4)
        - (3 * usages["partly_capitalised"] + 15 * over("foreign", 0.03) + 1.5 * unknown) * common
    )


def merit(
    observer: Observer, lexicon: Lexicon, usage: np.void, reading: Reading, promised: float
) -> float | None:
    """The promise, and what the run's reading adds to it. None for a run that is only debris."""
    shape, letters = reading.shape, reading.letters
    core = _share_of_core(observer, usage, letters)
    # Any compound follows some preposition much of the time.
    least_core = 0.5 if letters[0] != "w" and letters[1:] == "ww" else 0.3
    if not reading.listed and (core < least_core or _is_cut_from_template(usage, letters)):
        return None
    longest = max(map(len, reading.phrase.split()))
    return (
        promised
        + _listing(lexicon, reading)
        # Figures of speech are made of short, plain words that have little to do with each other.
        + 1.0 * (shape != "compound" and _is_concrete(lexicon, reading))
        - 0.35 * min(max(longest - 6, 0), 5)
        - 3 * max(_kinship(observer, usage, letters) - 0.2, 0)
        # The phrase starts and ends where the run does.
        - 3 * _loose_ends(usage, reading)
        - 6 * max(0.5 - core, 0)
        # Most verbs that govern a preposition, as "depend on" does, are no phrasal verbs.
        - 1.5 * (shape == "phrasal" and letters[1] == "t")
    )


def _is_cut_from_template(usage: np.void, letters: str) -> bool:
    """Copied text does not show where a phrase ends, so only the shortest are taken from it."""
    edges = ("same_before", "same_after", "same_link_before", "same_link_after")
    copied = usage["fresh"] <= 0.5 and max(usage[edge] for edge in edges) > 0.6
    return bool(copied) and letters not in _MINIMAL


def _listing(lexicon: Lexicon, reading: Reading) -> float:
    """Most of WordNet's compounds are terms, whereas its other phrases are there as idioms."""
    if not reading.listed:
        return 0
    if all(sense.synset.field in _SPECIES for sense in lexicon.wordnet.senses(reading.phrase)):
        return -1
    return 1.0 if reading.shape == "compound" else 2.5


def _loose_ends(usage: np.void, reading: Reading) -> float:
    """How unusually often the run leans on what stands beside it, as "in the wake" does on "of"."""
    normal = {}
    if reading.shape != "phrasal":
        normal["before_noun"] = 0.25
    if reading.shape in ("prepositional", "phrasal", "linked"):
        normal["same_link_after"] = 0.4
    if reading.shape in ("compound", "linked", "binomial"):
        normal["same_link_before"] = 0.45
    return sum(max(float(usage[name]) - share, 0) for name, share in normal.items())


def _share_of_core(observer: Observer, usage: np.void, letters: str) -> float:
    """The run's share of the commonest phrase that it only pads out.

    "Cut red tape" has little of "red tape", and "play a key role" little of "play a role".
    """
    terms, counts = usage["forms"][: len(letters)], [int(usage["count"])]
    for at in range(len(letters) - 1 if len(letters) > 2 else 0):
        pair = letters[at : at + 2]
        if pair == "ww" or (at == 0 and pair == "wp"):
            counts.append(observer.count_pair(terms[at], terms[at + 1]))
        if pair == "ww" and at:
            # Many modifiers share that place, so even the commonest has a small part.
            counts.append(5 * len(observer.find(np.delete(terms, at))))
    return counts[0] / max(counts)


def _kinship(observer: Observer, usage: np.void, letters: str) -> float:
    """The cosine of the first and the last content word."""
    vectors = observer.index.vectors
    rows = [row for row in vectors.rows[usage["forms"][: len(letters)]] if row >= 0]
    # "Hand in hand" repeats its word, which is no sign of being literal.
    if not rows or rows[0] == rows[-1]:
        return 0
    first, last = (vectors.table[row] * vectors.scales[row] for row in (rows[0], rows[-1]))
    return float(first @ last)


def _is_concrete(lexicon: Lexicon, reading: Reading) -> bool:
    verbs = int(reading.shape in ("verbal", "phrasal"))
    for word, letter in list(zip(reading.phrase.split(), reading.letters, strict=True))[verbs:]:
        lemma = lexicon.morphology.lemma(word, Tag.NOUN) if letter == "w" else None
        sense = lexicon.wordnet.first_sense(lemma, Tag.NOUN) if lemma else None
        if sense and sense.field in _CONCRETE:
            return True
    return False
