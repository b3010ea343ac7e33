"""How the corpus uses a run of words, from a sample of its occurrences, in microseconds."""

from typing import NamedTuple

import numpy as np

from compositionality.discovery.candidates.shapes import LONGEST, Stems
from compositionality.english.grammar import Tag
from compositionality.kernels import Array, kernel
from compositionality.store.index import Index
from compositionality.text import BREAK, CAPITAL, DOCUMENT, HYPHEN, SENTENCE

_SAMPLE = 48
_WORD_SAMPLE = 192
_SETTING = 3
_WINDOW = 8
_ECHO_WINDOW = 100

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
        ("before_noun", "f4"),
        ("as_verb", "f4"),
        ("fresh", "f4"),  # Its surroundings are no copy of another occurrence's.
        ("foreign", "f4"),  # The share of words nearby that WordNet lacks, names aside.
        ("topical", "f4"),  # How alike the surroundings of its occurrences are.
        # For each content word, in this run and then in its other uses: how close the words
        # around it are to its meaning, and how often it recurs nearby.
        ("affinity", "f4", LONGEST),
        ("usual_affinity", "f4", LONGEST),
        ("echo", "f4", LONGEST),
        ("usual_echo", "f4", LONGEST),
    ],
    align=True,
)


class _Text(NamedTuple):
    tokens: Array
    flags: Array
    positions: Array
    offsets: Array
    stems: Array
    tags: Array
    verb_cues: Array
    conjugated: Array


class _Space(NamedTuple):
    rows: Array
    table: Array
    scales: Array
    weights: Array
    centre: Array


class Observer:
    """Measures runs of stems in one index. It is safe to share between threads."""

    def __init__(self, index: Index) -> None:
        corpus, vectors, tags = index.corpus, index.vectors, index.words.tags
        self.index, self.stems = index, Stems(index)
        cues = np.isin(tags, (Tag.PRONOUN, Tag.AUXILIARY))
        cues[index.vocabulary.known(["to", "not"])] = True
        lemmas, own = index.words.lemmas, np.arange(len(tags))
        plural = (tags == Tag.NOUN) & (lemmas[Tag.NOUN] != own)
        conjugated = (lemmas[Tag.VERB] >= 0) & (lemmas[Tag.VERB] != own) & ~plural
        arrays = (corpus.tokens, corpus.flags, corpus.positions, corpus.offsets)
        self._text = _Text(*arrays, self.stems.of_term, tags, cues, conjugated)
        self._space = _Space(
            vectors.rows, vectors.table, vectors.scales, vectors.weights, vectors.centre
        )
        self._usual = np.full((len(tags), 2), np.nan, np.float32)

    def observe(self, starts: Array, slices: Array, length: int) -> Array:
        """A `USAGE` for each (first, stop) in `starts`. Each of those stretches is sorted."""
        usages = np.zeros(len(slices), USAGE)
        bounds = self.index.corpus.bounds
        _observe(self._text, self._space, bounds, self._usual, starts, slices, length, usages)
        return usages

    def find(self, terms: Array) -> Array:
        """Where the run stands in any of its forms."""
        stems = self.stems
        return self.index.corpus.find([stems.terms(stem) for stem in stems.of_term[terms]])

    def count_pair(self, first: int, second: int) -> int:
        """How often two terms follow each other, in any of their forms."""
        forms = (self.stems.terms(self.stems.of_term[term]) for term in (first, second))
        return int(np.diff(self.index.corpus.pair_slices(*forms)).sum())


@kernel
def _observe(
    text: _Text,
    space: _Space,
    bounds: Array,
    usual: Array,
    starts: Array,
    slices: Array,
    length: int,
    usages: Array,
) -> None:
    for run in range(len(slices)):
        own, usage = starts[slices[run, 0] : slices[run, 1]], usages[run]
        own.sort()
        usage["count"], end = len(own), 0
        for start in own:
            if start >= end:
                usage["documents"] += 1
                end = bounds[np.searchsorted(bounds, start, side="right")]
        sample = _spread(own, _SAMPLE)
        _spelling(text, sample, length, usage)
        _edges(text, sample, length, usage)
        _settings(text, sample, length, usage)
        # A name's surroundings decide nothing, and they are most of the work.
        if usage["capitalised"] > 0.5:
            continue
        _company(text, space, usual, sample, length, usage)


@kernel
def _company(
    text: _Text, space: _Space, usual: Array, sample: Array, length: int, usage: Array
) -> None:
    """`usual` remembers each term's affinity and echo over the whole corpus."""
    context, usage["topical"] = _context(text, space, sample, length)
    for at in range(length):
        term = usage["forms"][at]
        if text.tags[term] >= Tag.NUMBER:
            continue
        everywhere = text.positions[text.offsets[term] : text.offsets[term + 1]]
        if np.isnan(usual[term, 0]) or np.isnan(usual[term, 1]):
            places = _spread(everywhere, _WORD_SAMPLE)
            usual[term, 0] = _affinity(space, _context(text, space, places, 1)[0], term)
            usual[term, 1] = _echo(text, places, 1, 0)
        affinity, echo = _affinity(space, context, term), _echo(text, sample, length, at)
        usage["affinity"][at] = usage["usual_affinity"][at] = affinity
        usage["echo"][at] = usage["usual_echo"][at] = echo
        # The run's own part is taken out of the mean. A word with no life outside it loses nothing.
        inside = usage["count"] * usage["form_shares"][at] / len(everywhere)
        if inside < 0.95:
            usage["usual_affinity"][at] += (usual[term, 0] - affinity) / max(1 - inside, 0.3)
            usage["usual_echo"][at] = usual[term, 1]


@kernel
def _spread(positions: Array, most: int) -> Array:
    picked = np.empty(min(len(positions), most), np.int64)
    for at in range(len(picked)):
        picked[at] = positions[(2 * at + 1) * len(positions) // (2 * len(picked))]
    return picked


@kernel
def _commonest(values: Array) -> tuple[int, float]:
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
def _spelling(text: _Text, sample: Array, length: int, usage: Array) -> None:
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
def _edges(text: _Text, sample: Array, length: int, usage: Array) -> None:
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
        if stop < len(tokens) and not flags[stop] & BREAK and not _is_article(tags[tokens[stop]]):
            usage["before_noun"] += share * _is_nominal(tags[tokens[stop]])
            after[int(tags[tokens[stop]] > Tag.NUMBER), row] = _neighbour(text, stop)
    usage["same_before"], usage["same_link_before"] = _habit(before[0]), _habit(before[1])
    usage["same_after"], usage["same_link_after"] = _habit(after[0]), _habit(after[1])


@kernel
def _settings(text: _Text, sample: Array, length: int, usage: Array) -> None:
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
def _habit(neighbours: Array) -> float:
    """A neighbour met once is no habit, however few the occurrences."""
    return max(_commonest(neighbours)[1] - 0.5 / len(neighbours), 0)


@kernel
def _distinct(values: Array) -> int:
    count = 0
    for at in range(len(values)):
        seen = False
        for other in range(at):
            seen |= values[other] == values[at]
        count += not seen
    return count


@kernel
def _window(text: _Text, start: int, stop: int, reach: int) -> tuple[int, int]:
    """So many tokens on each side, but none of another document."""
    left, right = start, stop
    while left > max(start - reach, 0) and not text.flags[left] & DOCUMENT:
        left -= 1
    while right < min(stop + reach, len(text.flags)) and not text.flags[right] & DOCUMENT:
        right += 1
    return left, right


@kernel
def _context(text: _Text, space: _Space, sample: Array, length: int) -> tuple[Array, float]:
    """The mean of the centred vectors around the run, and the mean cosine between occurrences."""
    size = space.table.shape[1]
    total, directions = np.zeros(size, np.float32), np.zeros(size, np.float32)
    one, weight_sum, used = np.empty(size, np.float32), 0.0, 0
    for start in sample:
        one[:], weights = 0, np.float32(0)
        left, right = _window(text, start, start + length, _WINDOW)
        for at in range(left, right):
            row = space.rows[text.tokens[at]]
            if row >= 0 and not start <= at < start + length:
                weights += space.weights[row]
                scale, vector = space.weights[row] * space.scales[row], space.table[row]
                for dimension in range(size):
                    one[dimension] += scale * np.float32(vector[dimension])
        if weights:
            square = np.float32(1e-12)
            for dimension in range(size):
                one[dimension] -= weights * space.centre[dimension]
                square += one[dimension] * one[dimension]
            scale = np.float32(1) / np.sqrt(square)
            for dimension in range(size):
                total[dimension] += one[dimension]
                directions[dimension] += one[dimension] * scale
            weight_sum, used = weight_sum + float(weights), used + 1
    alike = ((directions * directions).sum() - used) / (used * (used - 1)) if used > 1 else 0.0
    return total / np.float32(max(weight_sum, 1e-9)), alike


@kernel
def _affinity(space: _Space, context: Array, term: int) -> float:
    row, product = space.rows[term], 0.0
    if row >= 0:
        for dimension in range(len(context)):
            own = space.table[row, dimension] * space.scales[row] - space.centre[dimension]
            product += own * context[dimension]
    return product


@kernel
def _echo(text: _Text, sample: Array, length: int, place: int) -> float:
    """The share of occurrences near which one of the run's words stands without the rest."""
    tokens, stems, count = text.tokens, text.stems, 0
    side = 1 if place == 0 else -1
    for start in sample:
        stem = stems[tokens[start + place]]
        partner = stems[tokens[start + place + side]] if length > 1 else -1
        left, right = _window(text, start, start + length, _ECHO_WINDOW)
        for at in range(max(left, 1), min(right, len(tokens) - 1)):
            if stems[tokens[at]] != stem or start <= at < start + length:
                continue
            if stems[tokens[at + side]] != partner:
                count += 1
                break
    return count / len(sample)
