"""A run's merit: how much it looks like an idiom before it is scored.

This file names the features. Their weights stand in weights.json, in units to which only
`least_merit` gives a meaning.
"""

import numpy as np

from compositionality.array_types import Floats, Ints
from compositionality.discovery import weights
from compositionality.discovery.candidates.analysis import Analysis
from compositionality.discovery.candidates.shapes import LETTERS
from compositionality.discovery.candidates.usage import MOSTLY, Observer, Usages
from compositionality.discovery.weights import Features, weigh
from compositionality.text.language import Language
from compositionality.text.tags import Tag

LEAST_ASSOCIATION = 1.0

_MINIMAL = ("ww", "wp", "wdw", "wsw")
_CONCRETE = {f"noun.{field}" for field in ("animal", "artifact", "body", "food", "object", "plant")}
_SPECIES = {"noun.animal", "noun.plant"}
_FLOORS = {"likeness": 0.02, "echo": 0.05}
"""Added to both sides of a ratio, so that a word with little of either to lose loses little."""
_MOST_KEPT = 1.2
_HALF_TRUSTED = 3
"""With so many documents, half of the measured divergence counts."""
_LEAST_CORE = 0.3
_LEAST_CORE_AFTER_LINK = 0.5
"""Any compound follows some preposition much of the time."""
_MODIFIERS = 5
"""Many modifiers share the place in "play a ... role", so even the commonest has a small part."""
_TEMPLATE_EDGE = 0.6


def association(observer: Observer, run: Ints, counts: Ints) -> Floats:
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


def context_divergence(usages: Usages) -> Floats:
    """How far each run's words have left their usual contexts: 0 is not at all, 7 is wholly."""

    def lost(name: str) -> Floats:
        """The share of what the words have on their own that they lack in the run."""
        usual = np.maximum(usages[f"usual_{name}"].sum(axis=1), 0) + _FLOORS[name]
        kept = (usages[name].sum(axis=1) + _FLOORS[name]) / usual
        return np.asarray(1 - np.clip(kept, 0, _MOST_KEPT))

    features = {
        "lost_likeness": lost("likeness"),
        "lost_echo": lost("echo"),
        "widest_drift": (usages["usual_likeness"] - usages["likeness"]).max(axis=1),
    }
    trust = usages["documents"] / (usages["documents"] + _HALF_TRUSTED)
    return np.asarray(trust * weigh(weights.CONTEXT_DIVERGENCE, features))


def promise(observer: Observer, usages: Usages, length: int) -> Floats:
    """The part of each run's merit that follows from its use alone."""
    run = observer.stems.of_term[usages["forms"][:, :length]]
    documents, common = usages["documents"], usages["capitalised"] <= MOSTLY
    features = {
        "context_divergence": context_divergence(usages) * common,
        # Established: tightly bound, and used by many writers on any subject.
        "association": association(observer, run, usages["count"]),
        "log_documents": np.log(documents),
        "one_topic": usages["one_topic"],
        "bursts": 1 - documents / usages["count"],
        # No boilerplate, and no piece of a longer phrase.
        "copied": 1 - usages["fresh"],
        "same_word_before": usages["same_before"],
        "same_word_after": usages["same_after"],
        # No name, hyphenated word or foreign text.
        "hyphenated": usages["hyphenated"],
        "partly_capitalised": usages["partly_capitalised"] * common,
        "foreign_neighbours": usages["foreign"] * common,
        "unknown_words": (observer.index.words.tags[run] == Tag.UNKNOWN).sum(axis=1) * common,
    }
    return weigh(weights.MERIT, features)


def merit(
    observer: Observer, language: Language, usage: np.void, analysis: Analysis, promised: float
) -> float | None:
    """The promise, and what the run's analysis adds to it. None for a run that is only debris."""
    shape, letters = analysis.shape, analysis.letters
    core = _share_of_core(observer, usage, letters)
    after_link = letters[0] != "w" and letters[1:] == "ww"
    padded = core < (_LEAST_CORE_AFTER_LINK if after_link else _LEAST_CORE)
    if not analysis.senses and (padded or _is_cut_from_template(usage, letters)):
        return None
    features = {
        **_listing(analysis),
        # Figures of speech are made of short, plain words that have little to do with each other.
        "concrete_noun": shape != "compound" and _is_concrete(language, analysis),
        "longest_word": max(map(len, analysis.phrase.split())),
        "related_words": _kinship(observer, usage, letters),
        # The phrase starts and ends where the run does.
        **_loose_ends(usage, analysis),
        "padding": 1 - core,
        # Most verbs that govern a preposition, as "depend on" does, are no phrasal verbs.
        "governed_preposition": shape == "phrasal" and letters[1] == "t",
    }
    return promised + float(weigh(weights.MERIT, features))


def _is_cut_from_template(usage: np.void, letters: str) -> bool:
    """Copied text does not show where a phrase ends, so only the shortest are taken from it."""
    edges = ("same_before", "same_after", "same_link_before", "same_link_after")
    copied = usage["fresh"] <= MOSTLY and max(usage[edge] for edge in edges) > _TEMPLATE_EDGE
    return bool(copied) and letters not in _MINIMAL


def _listing(analysis: Analysis) -> Features:
    """Most of WordNet's compounds are terms, whereas its other phrases are there as idioms."""
    if not analysis.senses:
        return {}
    if all(sense.synset.field in _SPECIES for sense in analysis.senses):
        return {"wordnet_species": 1}
    return {"wordnet_compound" if analysis.shape == "compound" else "wordnet_other": 1}


def _loose_ends(usage: np.void, analysis: Analysis) -> Features:
    """How often the run leans on what stands beside it, as "in the wake" does on "of"."""
    telling = {
        "before_noun": analysis.shape != "phrasal",
        "same_link_after": analysis.shape in ("prepositional", "phrasal", "linked"),
        "same_link_before": analysis.shape in ("compound", "linked", "binomial"),
    }
    return {name: float(usage[name]) for name in telling if telling[name]}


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
            counts.append(_MODIFIERS * len(observer.find(np.delete(terms, at))))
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


def _is_concrete(language: Language, analysis: Analysis) -> bool:
    for at in analysis.variants.content[analysis.is_verbal :]:
        lemma = language.morphology.lemma(analysis.variants.words[at], Tag.NOUN)
        sense = language.wordnet.first_sense(lemma, Tag.NOUN) if lemma else None
        if sense and sense.field in _CONCRETE:
            return True
    return False
