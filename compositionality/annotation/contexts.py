"""The words around a use, written plainly, as the model of uses reads them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import takewhile

from compositionality.dictionaries.base import Entry, unbracketed
from compositionality.formats.prose.passages import STAND_IN
from compositionality.matching.candidates import Candidate
from compositionality.matching.matcher import places_of
from compositionality.neural.pieces import Context
from compositionality.text.language import Language
from compositionality.text.tags import OPEN_CLASSES
from compositionality.text.tokenized import SPACED_HYPHEN, Tokenized, read_passage
from compositionality.text.tokens import CAPITAL

REACH = 14
"""Words on each side. None is taken from another sentence, so a text may be split at any."""

_NEUTRAL = "Acme"
"""The model reads a name in place of code or a placeholder. A letter would look like a label."""
_NEAR = 64
_LONGEST_WORD = 40
_LONGEST_GAP = 12
_PLAIN = str.maketrans("‘’`“”‐‑|", "'''\"\"--…", "*_\u00ad")
_REPEATED = re.compile(r"(\W)\1{3,}")
_LOOSE_SPACE = re.compile(r" (?=[,.;:!?)\]%])|(?<=[(\[$£]) ")
_FINAL_MARK = re.compile(r"\s?[.!?]")


def context_of(
    passage: Tokenized, places: Sequence[int], idioms: Sequence[Sequence[int]] = ()
) -> Context:
    """The context of the tokens at these places. Tokenised text gives that of ordinary text.

    `idioms` are the places of the passage's idioms, in order. The context ends at a neighbouring
    one, since the model would take its concrete words for signs of a literal use.

    >>> from compositionality.text.language import open_language
    >>> from compositionality.text.tokenized import read_passage
    >>> passage = read_passage("Well , we did n't cut the RED TAPE .", open_language())
    >>> context_of(passage, [5, 6])
    Context(text="Well, we didn't cut the red tape.", spans=((24, 27), (28, 32)), cues=2)
    """
    first = max(places[0] - REACH, passage.sentence_of(places[0]).start)
    last = passage.sentence_of(places[-1]).stop
    stop = min(places[-1] + 1 + REACH, last)
    at = bisect_left(idioms, first - REACH, key=lambda other: other[0])
    for other in takewhile(lambda other: other[0] < places[-1] + REACH, idioms[at : at + _NEAR]):
        if other[-1] < places[0]:
            first = max(first, other[-1] + 1)
        elif other[0] > places[-1]:
            stop = min(stop, other[0])
    # The capitals of a heading make no name of the phrase.
    heading = passage.flags[places[-1]] & CAPITAL and passage.heading_of(places[-1])
    if heading and places[0] in heading:
        first, stop = heading.start, heading.stop
    written = list(map(passage.written, range(first, stop)))
    own, text, spans = set(places), "", []
    for at, word in enumerate(written, first):
        if at > first:
            inside = places[0] < at <= places[-1] and passage.flags[at] & SPACED_HYPHEN
            text += "-" if inside else _plain(passage.before(at))
        if word == STAND_IN:
            word = _NEUTRAL
        elif heading or (word.isupper() and len(word) > 1 and at in own):
            word = passage.words[at]
        elif not word.isalnum():
            word = word[0] + passage.words[at][1:]
        word = word[:_LONGEST_WORD]
        if at in own:
            spans.append((len(text), len(text) + len(word)))
        text += word
    if stop == last and (mark := _FINAL_MARK.match(passage.text, passage.ends[stop - 1])):
        text += mark[0].strip()
    others = (at for at in range(first, stop) if at not in own)
    return Context(text, tuple(spans), sum(passage.tag(at) in OPEN_CLASSES for at in others))


def example_context(example: str, entry: Entry, language: Language) -> Context | None:
    """Of a dictionary's example; None if it lacks the phrase. Brackets spare the search for it."""
    text, spans = unbracketed(example)
    passage = read_passage(text, language)
    places = [at for span in spans for at in passage.between(*span)]
    for written in (entry.phrase, *entry.variants):
        places = places or list(places_of(written, passage, language))
    return context_of(passage, places) if places else None


def strong_idioms(proposed: Iterable[Candidate]) -> list[tuple[int, ...]]:
    """The places of those that are seldom literal, in order."""
    return sorted(
        each.places
        for each in proposed
        if each.entry and each.vouched and not each.allowed and each.kind != "phrasal_verb"
        if each.entry.literal_use != "common"
    )


def _plain(gap: str) -> str:
    if gap == " ":
        return gap
    # The encoder's tokenizer refuses half a surrogate pair, so that is a space too.
    spaced = re.sub(r"[\s\ud800-\udfff]+", " ", gap.translate(_PLAIN))
    return _LOOSE_SPACE.sub("", _REPEATED.sub(r"\1", spaced))[:_LONGEST_GAP] or " "
