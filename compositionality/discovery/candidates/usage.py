"""How the corpus uses a run of words, from a sample of its occurrences, in microseconds."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from compositionality.array_types import Bools, Flags, Ints
from compositionality.discovery.candidates.contexts import SAMPLE, Contexts, spread
from compositionality.discovery.candidates.shapes import LONGEST
from compositionality.discovery.candidates.stems import Stems
from compositionality.store.index import Index
from compositionality.store.kernels import kernel
from compositionality.text.tags import Tag
from compositionality.text.tokens import BREAK, CAPITAL, HYPHEN, SENTENCE

MOSTLY = 0.5
NEARLY_ALWAYS = 0.9
_SETTING = 3

# Unless described, a field is the share of the sampled occurrences of which its name is true.
USAGE = np.dtype(
    [
        ("count", "i8"),
        ("documents", "i8"),
        ("forms", "i8", LONGEST),  # The commonest term in each place.
        ("form_shares", "f4", LONGEST),
        ("capitalised", "f4"),  # Its last content word is.
        ("partly_capitalised", "f4"),
        ("hyphenated", "f4"),
        ("opens_clause", "f4"),
        ("same_before", "f4"),  # Has the commonest content word beside it, articles aside.
        ("same_after", "f4"),
        ("same_link_before", "f4"),  # The same for function words.
        ("same_link_after", "f4"),
        ("after_article", "f4"),
        ("before_article", "f4"),
        ("before_noun", "f4"),
        ("as_verb", "f4"),
        ("fresh", "f4"),  # Its surroundings are no copy of another occurrence's.
        ("foreign", "f4"),  # The share of words nearby that WordNet lacks, names aside.
        ("one_topic", "f4"),  # How alike the surroundings of its occurrences are.
        # For each content word, in this run and then in its other uses: how like its own vector
        # the contexts are, and how often it recurs nearby.
        ("likeness", "f4", LONGEST),
        ("usual_likeness", "f4", LONGEST),
        ("echo", "f4", LONGEST),
        ("usual_echo", "f4", LONGEST),
    ],
    align=True,
)


Usages: TypeAlias = NDArray[np.void]
"""Records of `USAGE`."""


class _Text(NamedTuple):
    tokens: Ints
    flags: Flags
    bounds: Ints
    stems: Ints
    tags: Ints
    verb_cues: Bools
    conjugated: Bools


class Observer:
    """Measures runs of stems in one index. It is safe to share between threads."""

    def __init__(self, index: Index, stems: Stems) -> None:
        corpus, tags = index.corpus, index.words.tags
        self.index, self.stems = index, stems
        cues = np.isin(tags, (Tag.PRONOUN, Tag.AUXILIARY))
        cues[index.vocabulary.known(index.language.corpus_words.verb_cues)] = True
        lemmas, own = index.words.lemmas, np.arange(len(tags))
        plural = (tags == Tag.NOUN) & (lemmas[Tag.NOUN] != own)
        conjugated = (lemmas[Tag.VERB] >= 0) & (lemmas[Tag.VERB] != own) & ~plural
        arrays = corpus.tokens, corpus.flags, corpus.bounds
        self._text = _Text(*arrays, stems.of_term, tags, cues, conjugated)
        self._contexts = Contexts(index, stems)

    def observe(self, starts: Ints, slices: Ints, length: int) -> Usages:
        """A `USAGE` for each (first, stop) in `starts`, but for the fields of `add_contexts`.

        Each of those stretches is sorted.
        """
        usages = np.zeros(len(slices), USAGE)
        _observe(self._text, starts, slices, length, usages)
        return usages

    def add_contexts(
        self, usages: Usages, starts: Ints, slices: Ints, length: int, wanted: Bools
    ) -> None:
        """Fill in the topic, likeness and echo of the wanted runs, which is most of the work."""
        self._contexts.measure(usages, starts, slices, length, wanted)

    def find(self, terms: Ints) -> Ints:
        """Where the run stands in any of its forms."""
        stems = self.stems
        return self.index.corpus.find([stems.terms(stem) for stem in stems.of_term[terms]])

    def count_pair(self, first: int, second: int) -> int:
        """How often two terms follow each other, in any of their forms."""
        forms = (self.stems.terms(self.stems.of_term[term]) for term in (first, second))
        return int(np.diff(self.index.corpus.pair_slices(*forms)).sum())


@kernel
def _observe(text: _Text, starts: Ints, slices: Ints, length: int, usages: Usages) -> None:
    for run in range(len(slices)):
        own, usage = starts[slices[run, 0] : slices[run, 1]], usages[run]
        own.sort()
        usage["count"], end = len(own), 0
        for start in own:
            if start >= end:
                usage["documents"] += 1
                end = text.bounds[np.searchsorted(text.bounds, start, side="right")]
        sample = spread(own, SAMPLE)
        _spelling(text, sample, length, usage)
        _edges(text, sample, length, usage)
        _settings(text, sample, length, usage)


@kernel
def _commonest(values: Ints) -> tuple[int, float]:
    """The commonest value that is not negative, and its share of all."""
    best, most = -1, 0
    for value in values:
        if value >= 0 and value != best:
            count = 0
            for other in values:
                count += other == value
            if count > most or (count == most and value < best):
                best, most = value, count
    return best, most / len(values)


@kernel
def _spelling(text: _Text, sample: Ints, length: int, usage: np.void) -> None:
    terms, share, last = np.empty(len(sample), np.int64), 1 / len(sample), length - 1
    for at in range(length):
        for row, start in enumerate(sample):
            terms[row] = text.tokens[start + at]
        usage["forms"][at], usage["form_shares"][at] = _commonest(terms)
    while last > 1 and text.tags[usage["forms"][last]] > Tag.NUMBER:
        last -= 1
    for start in sample:
        flags = 0 if text.flags[start] & SENTENCE else text.flags[start] & CAPITAL
        for at in range(1, length):
            flags |= text.flags[start + at]
        usage["capitalised"] += share * (text.flags[start + last] & CAPITAL != 0)
        usage["partly_capitalised"] += share * (flags & CAPITAL != 0)
        usage["hyphenated"] += share * (flags & HYPHEN != 0)


@kernel
def _is_article(tag: int) -> bool:
    return tag == Tag.DETERMINER or tag == Tag.POSSESSIVE


@kernel
def _is_nominal(tag: int) -> bool:
    return tag == Tag.NOUN or tag == Tag.ADJECTIVE or tag == Tag.UNKNOWN or tag == Tag.NUMBER


@kernel
def _edges(text: _Text, sample: Ints, length: int, usage: np.void) -> None:
    tokens, flags, tags, share = text.tokens, text.flags, text.tags, 1 / len(sample)
    before, after = np.full((2, len(sample)), -1), np.full((2, len(sample)), -1)
    for row, start in enumerate(sample):
        stop, first = start + length, tokens[start]
        as_verb = text.conjugated[first]
        if flags[start] & BREAK:
            usage["opens_clause"] += share
        else:
            term = tokens[start - 1]
            article = _is_article(tags[term])
            usage["after_article"] += share * article
            as_verb &= not (article or tags[term] == Tag.ADJECTIVE)
            as_verb |= text.verb_cues[term]
            if not (article and flags[start - 1] & BREAK):
                at = start - 1 - article
                before[int(tags[tokens[at]] > Tag.NUMBER), row] = _neighbour(text, at)
        usage["as_verb"] += share * as_verb
        if stop == len(tokens) or flags[stop] & BREAK:
            continue
        if _is_article(tags[tokens[stop]]):
            usage["before_article"] += share
        else:
            usage["before_noun"] += share * _is_nominal(tags[tokens[stop]])
            after[int(tags[tokens[stop]] > Tag.NUMBER), row] = _neighbour(text, stop)
    usage["same_before"], usage["same_link_before"] = _habit(before[0]), _habit(before[1])
    usage["same_after"], usage["same_link_after"] = _habit(after[0]), _habit(after[1])


@kernel
def _settings(text: _Text, sample: Ints, length: int, usage: np.void) -> None:
    """The few words on each side within the sentence: how they vary, and whether in English."""
    codes = np.zeros((2, len(sample)), np.int64)
    for row, start in enumerate(sample):
        for side in range(2):
            for step in range(_SETTING):
                at = start + length + step if side else start - 1 - step
                if not 0 <= at < len(text.tokens) or text.flags[at + 1 - side] & SENTENCE:
                    break
                term = text.tokens[at]
                # A template's copies differ in their names and figures.
                is_word = text.tags[term] != Tag.NUMBER and not text.flags[at] & CAPITAL
                if is_word and text.tags[term] == Tag.UNKNOWN:
                    usage["foreign"] += 1 / (2 * _SETTING * len(sample))
                codes[side, row] = codes[side, row] * 1_000_003 + 1 + (np.int64(term) + 1) * is_word
        # To open or to close a sentence is no sign of a copy.
        if (codes[0, row] == 0) != (codes[1, row] == 0):
            codes[int(codes[0, row] != 0), row] = -1 - row
    usage["fresh"] = min(_distinct(codes[0]), _distinct(codes[1])) / len(sample)


@kernel
def _neighbour(text: _Text, at: int) -> int:
    """A token's stem. All numbers count as one, which is no term's id."""
    term = text.tokens[at]
    return len(text.stems) if text.tags[term] == Tag.NUMBER else int(text.stems[term])


@kernel
def _habit(neighbours: Ints) -> float:
    """A neighbour met once is no habit, however few the occurrences."""
    return max(_commonest(neighbours)[1] - 0.5 / len(neighbours), 0)


@kernel
def _distinct(values: Ints) -> int:
    count = 0
    for at in range(len(values)):
        seen = False
        for other in range(at):
            seen |= values[other] == values[at]
        count += not seen
    return count
