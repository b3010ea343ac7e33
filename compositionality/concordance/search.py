"""One request for a concordance, in steps short enough for a service to stop between them."""

from collections.abc import Hashable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from compositionality.annotation.contexts import REACH
from compositionality.annotation.readings import label_of
from compositionality.concordance.records import Concordance, ConcordanceLine
from compositionality.concordance.selecting import (
    Side,
    drawn,
    in_form,
    in_steps,
    sorted_stretch,
    taken,
)
from compositionality.errors import ResourceError
from compositionality.neural.uses import NO_USE_MODEL, UseModel
from compositionality.options import JUDGED, ConcordanceOptions
from compositionality.results import Notice
from compositionality.store.java import refuse_forked_child
from compositionality.store.matching import Matches
from compositionality.store.uses import judged
from compositionality.text import tokens as text

if TYPE_CHECKING:
    from compositionality.concordance.concordancer import Concordancer

JUDGED_A_STEP = 10
QUOTED_A_STEP = 100
STRETCH = 10_000
"""So many lines are put in the order of their context at once."""

_ABSENT = Notice("phrase_not_in_corpus", "The corpus lacks this phrase.")
_NO_SUCH_FORM = Notice("form_not_in_corpus", "No use has this form. Choose one of `forms`.")
_ONE_WORD = Notice(
    "one_word", "The model of uses was fitted to phrases. It is untested on single words."
)


class Search:
    """`page` gives the whole answer. `judging` and `pieces` do the same work a step at a time."""

    def __init__(self, source: "Concordancer", phrase: str, options: ConcordanceOptions) -> None:
        refuse_forked_child()
        self._source, self._phrase, self.options = source, phrase, options
        self._corpus = source.index.corpus
        book = source.phrasebook.chosen(options.dictionaries)
        self._found = found = source.find(phrase)
        self._values: dict[int, float] = {}
        """The literalness of the uses judged so far, by their starts."""
        self._entries = book.look_up(" ".join(found.phrase.words)) if options.judges else []
        self.warnings = [] if len(found.uses) else [_ABSENT]
        if options.judges:
            self._model()
            if len(found.phrase.words) == 1:
                self.warnings.append(_ONE_WORD)
        self._key, self._pool = self._choose()

    @property
    def total(self) -> int:
        """The lines on all pages."""
        return len(self._listed)

    @property
    def rows(self) -> range:
        """Which of those lines stand on the page."""
        return range(self.total)[self.options.offset :][: self.options.limit]

    def judging(self) -> Iterator[int]:
        """Judges the uses that the sort or the filter needs, and yields how many each step took."""
        if self.options.selects_by_literalness:
            yield from map(self._judge, in_steps(self._unjudged(self._pool), JUDGED_A_STEP))

    def pieces(self) -> Iterator[list[ConcordanceLine]]:
        """The page's lines, a few at a time."""
        options, rows = self.options, self.rows
        slow = options.literalness and not options.selects_by_literalness
        size = JUDGED_A_STEP if slow else QUOTED_A_STEP
        for at in range(0, len(rows), size):
            uses = self._uses_in(rows[at : at + size])
            lines = [each.line() for each in self._source.quoter.quote(uses, options.context)]
            if options.judges:
                self._judge(self._unjudged(uses))
                values = (self._values[start] for start in uses.starts.tolist())
                lines = [
                    replace(line, literalness=value, label=label_of(value))
                    for line, value in zip(lines, values, strict=True)
                ]
            yield lines

    def page(self, signature: str, lines: list[ConcordanceLine] | None = None) -> Concordance:
        """The answer. `lines` are those of `pieces`, where the caller has gathered them."""
        options = self.options
        return Concordance(
            signature=signature,
            phrase=self._phrase,
            frequency=len(self._found.uses),
            total=self.total,
            judged=len(self._pool) if options.selects_by_literalness else 0,
            offset=options.offset,
            limit=options.limit,
            results=[line for piece in self.pieces() for line in piece] if lines is None else lines,
            warnings=self.warnings,
            # A copy, since the caller may change its lists.
            **vars(deepcopy(self._source.summary(self._found))),
        )

    def _choose(self) -> tuple[Hashable, Matches]:
        """The uses that the form and the sample leave, and a key that names them."""
        options, kept = self.options, self._source.selections
        key, uses, size = self._found.key, self._found.uses, options.sample
        if options.form:
            words = text.words(options.form)
            key = (key, "form", *words)
            uses = kept.get_or_make(key, lambda: in_form(self._corpus, self._found.uses, words))
            if len(self._found.uses) and not len(uses):
                self.warnings.append(_NO_SUCH_FORM)
        if size is None and options.selects_by_literalness and len(uses) > JUDGED:
            size = JUDGED
            message = (
                f"Only a random sample of {JUDGED} of the {len(uses):,} uses was judged, and the "
                "lines come from it. Give a larger sample to judge more, or another seed."
            )
            self.warnings.append(Notice("judged_sample", message))
        if size is None or size >= len(uses):
            return key, uses
        key = (key, "sample", size, options.seed)
        return key, kept.get_or_make(key, lambda: drawn(uses, size, options.seed))

    @cached_property
    def _listed(self) -> Matches:
        """The uses on all pages, in the corpus's order unless they are sorted by literalness."""
        options, uses = self.options, self._pool
        if not options.selects_by_literalness:
            return uses
        for _ in self.judging():
            pass
        values = [self._values[start] for start in uses.starts.tolist()]
        places = [at for at, value in enumerate(values) if options.label in (None, label_of(value))]
        if options.sort == "literalness":
            places.sort(key=values.__getitem__)
        return taken(uses, np.array(places, np.int64))

    def _uses_in(self, rows: range) -> Matches:
        places, sort = np.arange(rows.start, rows.stop), self.options.sort
        if self.options.reverse:
            places = self.total - 1 - places
        if sort in ("document", "literalness"):
            return taken(self._listed, places)
        first, last = int(places.min()) // STRETCH, int(places.max()) // STRETCH
        side: Side = "left" if sort == "left" else "right"
        stretches = [self._stretch(side, number * STRETCH) for number in range(first, last + 1)]
        starts = np.concatenate([stretch.starts for stretch in stretches])
        lengths = np.concatenate([stretch.lengths for stretch in stretches])
        return taken(Matches(starts, lengths), places - first * STRETCH)

    def _stretch(self, side: Side, start: int) -> Matches:
        source = self._source
        return source.selections.get_or_make(
            (self._key, self.options.label, self._prior, side, start),
            lambda: sorted_stretch(
                self._corpus, source.alphabet, self._listed, side, start, start + STRETCH
            ),
        )

    @cached_property
    def _prior(self) -> Hashable:
        """What a judgement depends on besides the use."""
        return hash(tuple(self._entries))

    def _model(self) -> UseModel:
        if self._source.use_model is None:
            raise ResourceError(f"{NO_USE_MODEL.message} `compositionality doctor` says why.")
        return self._source.use_model

    def _unjudged(self, uses: Matches) -> Matches:
        """Takes over what earlier searches have judged, and gives the rest."""
        starts = uses.starts.tolist()
        for start, stop in zip(starts, uses.stops.tolist(), strict=True):
            if (value := self._source.judgements.get((start, stop, self._prior))) is not None:
                self._values[start] = value
        return taken(uses, np.array([start not in self._values for start in starts], bool))

    def _judge(self, uses: Matches) -> int:
        source = self._source
        # More than the model reads, so that a cut never passes for the end of a sentence.
        examples = [each.example for each in source.quoter.quote(uses, 2 * REACH)]
        examples = judged(examples, self._entries, self._model(), source.language)
        spans = zip(uses.starts.tolist(), uses.stops.tolist(), strict=True)
        for (start, stop), example in zip(spans, examples, strict=True):
            assert example.literalness is not None
            key = (start, stop, self._prior)
            self._values[start] = source.judgements.put(key, example.literalness)
        return len(uses)
