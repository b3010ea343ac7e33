"""Noun phrases ranked by termhood: keyness against a reference index, cohesion and spread.

The shapes are those of noun phrases: adjectives and nouns before a noun, or two linked by "of".
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from compositionality.discovery import runs
from compositionality.discovery.candidate import Prospect, candidate, query_for
from compositionality.discovery.candidates.analysis import Role
from compositionality.discovery.candidates.merit import association
from compositionality.discovery.candidates.shapes import LETTERS
from compositionality.discovery.candidates.stems import plurals
from compositionality.discovery.candidates.usage import MOSTLY, NEARLY_ALWAYS, USAGE, Observer
from compositionality.discovery.runs import Records
from compositionality.discovery.terms.prose import in_prose
from compositionality.discovery.terms.spelling import spellings
from compositionality.discovery.weights import TERMHOOD, weigh
from compositionality.matching.wordings import Pattern
from compositionality.scoring.scorer import Scorer
from compositionality.store.index import Index
from compositionality.text.language import Language
from compositionality.text.tags import Tag

MOST_TERMS = 2000
_LONGEST = 4
_SHAPE = re.compile("w{2,4}|w{1,2}ow{1,2}|w[pt]w{1,2}")
"""The last is for hyphenated modifiers: "built-in function"."""
_COMPARED = 20_000
"""The runs of most promise that are compared with the reference."""
_SPELLED = 3000
"""The best of those, whose spelling is looked up in the documents."""
_SAMPLE = 8
_MOST_CODE = 0.7
_LEAST_FRESH = 0.15
"""A run with less variety around it belongs to a sentence that is copied."""
_RUN = np.dtype(
    [("usage", USAGE), ("length", "i8"), ("sample", "i8", _SAMPLE), ("promise", "f8")], align=True
)


class _Term(NamedTuple):
    termhood: float
    phrase: str
    run: np.void


def find_terms(scorer: Scorer, reference: Index, least: int, progress: bool) -> list[Prospect]:
    """The best terms that running prose has so often, the best first."""
    index, language = scorer.index, scorer.language
    observer = Observer(index, plurals(index, language.morphology))
    best = runs.best_of(
        observer,
        lambda firsts: _promising(observer, firsts, least),
        lambda rows: rows[np.argsort(-rows["promise"], kind="stable")[:_COMPARED]],
        _RUN,
        progress,
    )
    terms = []
    for run in best:
        if words := _wording(observer, language, run["usage"], int(run["length"])):
            key = keyness(words, index, reference, language, int(run["usage"]["count"]))
            termhood = run["promise"] + weigh(TERMHOOD, {"keyness": key})
            terms.append(_Term(float(termhood), " ".join(words), run))
    terms = sorted(terms, key=lambda term: (-term.termhood, term.phrase))[:_SPELLED]
    samples = [np.unique(term.run["sample"]) for term in terms]
    written = spellings(index, samples, [term.phrase for term in terms])
    found = []
    for term, phrase, code, title in zip(
        terms, written.phrases, written.code, written.title, strict=True
    ):
        if code < _MOST_CODE:
            senses = language.wordnet.senses(term.phrase)
            # In lower-cased text, only WordNet shows a name.
            is_name = title > MOSTLY or (bool(senses) and all(sense.proper for sense in senses))
            termhood = term.termhood + float(weigh(TERMHOOD, {"code": code}))
            found.append((termhood, phrase, is_name))
    candidates = []
    for termhood, phrase, is_name in sorted(found, key=lambda row: -row[0])[:MOST_TERMS]:
        query = query_for(scorer, phrase)
        role: Role = "name" if is_name else "plain"
        each = candidate(phrase, query, role, termhood, listed=bool(query.entries))
        candidates.append(replace(each, pattern=_pattern(query.phrase.words, language)))
    return candidates


def _pattern(words: Sequence[str], language: Language) -> Pattern:
    """A term is a noun phrase, even where its words alone read as a verb's: "write-ahead log"."""
    if len(words) > 2:
        return "noun-phrase"
    first = language.grammar.variants(words, False).tags[0]
    is_participle = first == Tag.VERB and words[0].endswith(
        language.corpus_words.participle_endings
    )
    return "adjective-noun" if first == Tag.ADJECTIVE or is_participle else "noun-noun"


def keyness(
    words: list[str], index: Index, reference: Index, language: Language, count: int
) -> float:
    """The log of the ratio of the phrase's two rates, with one occurrence added to the reference.

    A corpus that is its own reference gives no evidence.
    """
    if reference.info.fingerprint == index.info.fingerprint:
        return 0.0
    slots = list(map(reference.vocabulary.known, language.grammar.variants(words, False).forms))
    elsewhere = len(reference.corpus.find(slots)) + 1
    return math.log(count / len(index.corpus) * len(reference.corpus) / elsewhere)


def _promising(observer: Observer, firsts: range, least: int) -> Iterator[Records]:
    """The runs of a term's shape, with the termhood that follows from their use in prose."""
    for recurring in runs.recurring(observer, firsts, least, _LONGEST):
        shaped = runs.are_shaped(observer, recurring, lambda row: bool(_SHAPE.fullmatch(row)))
        kept = in_prose(observer.index, recurring.only(shaped))
        kept = kept.only(kept.counts >= least)
        usages = observer.observe(kept.starts, kept.slices, kept.length)
        features = {
            "cohesion": association(observer, kept.stems, kept.counts),
            "log_count": np.log(kept.counts),
            "log_documents": np.log(usages["documents"]),
            # No sentence that every document repeats, and no piece of a longer term.
            "copied": 1 - usages["fresh"],
            "same_word_before": usages["same_before"],
            "same_word_after": usages["same_after"],
            "before_noun": usages["before_noun"],
            # No subject with its verb, and no verb with its object.
            "before_article": usages["before_article"],
            "as_verb": usages["as_verb"] - 2 * usages["after_article"],
            "linked": (observer.stems.letters[kept.stems] == LETTERS.index("o")).any(axis=1),
        }
        rows = np.zeros(len(usages), _RUN)
        rows["usage"], rows["length"], rows["promise"] = (
            usages,
            kept.length,
            weigh(TERMHOOD, features),
        )
        places = (2 * np.arange(_SAMPLE) + 1) * kept.counts[:, None] // (2 * _SAMPLE)
        rows["sample"] = kept.starts[kept.slices[:, :1] + places]
        yield rows


def _wording(
    observer: Observer, language: Language, usage: np.void, length: int
) -> list[str] | None:
    """The term in its dictionary form, or None if the words cannot make a noun phrase."""
    terms, vocabulary = usage["forms"][:length], observer.index.vocabulary
    words, letters = [vocabulary[term] for term in terms], observer.stems.spell(terms)
    hyphenated, cues = usage["hyphenated"] > MOSTLY, language.corpus_words
    is_piece = max(usage["same_before"], usage["same_after"]) > NEARLY_ALWAYS
    if is_piece or usage["fresh"] < _LEAST_FRESH:
        return None
    if not hyphenated and (words[0] in cues.unspecific_modifiers or letters[1] in "pt"):
        return None
    # "Sub-class" is one word, and the "x" of "x axis" is more often a variable.
    if (length == 2 and words[0] in cues.prefixes) or len(words[-1]) < 2:
        return None
    head = letters.index("o") - 1 if "o" in letters else length - 1
    for at, word in enumerate(words):
        if word not in language.words.closed and not (hyphenated and at < head):
            is_noun = at in (head, length - 1)
            if not (_is_noun(word, language) if is_noun else _can_modify(word, language)):
                return None
    if usage["form_shares"][head] < NEARLY_ALWAYS:
        words[head] = vocabulary[observer.stems.of_term[terms[head]]]
    return words


def _is_noun(word: str, language: Language) -> bool:
    """A field makes nouns of verbs ("a commit"), but seldom of adjectives or adverbs."""
    analyses = language.morphology.analyses(word)
    if not analyses:
        return "'" not in word
    if language.morphology.lemma(word, Tag.NOUN):
        return analyses[0].tag != Tag.ADVERB
    first, gerunds = analyses[0], language.corpus_words.gerund_endings
    return first.tag == Tag.VERB and (word == first.lemma or word.endswith(gerunds))


def _can_modify(word: str, language: Language) -> bool:
    """Anything but an adverb, a possessive, a lone letter, or a verb in the third person."""
    analyses = language.morphology.analyses(word)
    if not analyses or len(word) < 2:
        return "'" not in word and len(word) > 1
    first = analyses[0]
    conjugated = word != first.lemma and word.endswith(language.corpus_words.third_person_endings)
    return first.tag != Tag.ADVERB and not (first.tag == Tag.VERB and conjugated)
