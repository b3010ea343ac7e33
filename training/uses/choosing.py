"""Fitting the choice among an entry's readings, on the adapter's vectors."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from compositionality.annotation.inputs import Known, group_inputs, sense_inputs
from compositionality.annotation.readings import fits_of, senses_of
from compositionality.array_types import Floats
from compositionality.neural.choice import GROUPS, Centre, key_of, unit
from compositionality.neural.odds import log_odds
from compositionality.neural.uses import UseModel
from compositionality.text.language import Language
from training.uses.examples import FIGURATIVE, Example

_DIMENSIONS = 192
_WHITENING = 0.25
"""The power of each direction's variance by which it is divided; 0.5 would level them all."""
_HIDDEN = 12
_WEIGHTS = {"drawn": 1.0, "written": 1.0, "jargon": 1.0, "pairs": 0.7, "magpie": 1.0}
_FOLDS = 4
_SEEDS = 5


@dataclass(frozen=True)
class Rows:
    """The inputs of one network. Those of the senses are padded to one number."""

    inputs: Tensor
    answers: Tensor
    """For each row, which outputs are right."""
    present: Tensor
    examples: list[Example]

    def taken(self, chosen: Tensor) -> "Rows":
        examples = [each for each, kept in zip(self.examples, chosen, strict=True) if kept]
        return Rows(self.inputs[chosen], self.answers[chosen], self.present[chosen], examples)


class Centres:
    """The uses of each reading, so that a use can be left out of its own centre."""

    def __init__(self, examples: Sequence[Example], directions: Floats) -> None:
        self.directions, self._examples = directions, examples
        self.members: dict[tuple[str, str], list[int]] = defaultdict(list)
        for at, each in enumerate(examples):
            entry = each.case.entry
            is_ours = entry is not None and entry.literal_use is not None
            if is_ours and each.reading != FIGURATIVE:
                self.members[each.phrase, each.reading].append(at)

    def centre(self, members: Sequence[int]) -> Centre:
        drawn = sum(self._examples[at].source == "drawn" for at in members)
        direction = unit(self.directions[list(members)].sum(axis=0)) if members else None
        return Centre(direction, len(members), drawn)

    def known(self, at: int, examples_only: bool) -> Known:
        """What is known of this use's entry without it."""
        own = self._examples[at]

        def centre(reading: str) -> Centre:
            others = (each for each in self.members.get((own.phrase, reading), ()) if each != at)
            kept = ("dictionary",) if examples_only else (*_WEIGHTS, "dictionary")
            return self.centre([each for each in others if self._examples[each].source in kept])

        senses = [centre(sense.definition) for sense in senses_of(own.case.entry)]
        return Known(senses or [Centre()], centre("literal"), centre("apart"))


class Small(nn.Module):
    """As `Choice` runs it."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.direct = nn.Parameter(torch.zeros(inputs, outputs))
        self.inner = nn.Parameter(torch.randn(inputs, _HIDDEN) / inputs**0.5)
        self.inner_bias = nn.Parameter(torch.zeros(_HIDDEN))
        self.outer = nn.Parameter(torch.randn(_HIDDEN, outputs) / 10)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, rows: Rows) -> Tensor:
        hidden = torch.tanh(rows.inputs @ self.inner + self.inner_bias)
        odds = (rows.inputs @ self.direct + hidden @ self.outer + self.bias).flatten(1)
        return functional.log_softmax(odds.masked_fill(~rows.present, -1e4), 1)


def _weights(examples: Sequence[Example]) -> Tensor:
    """A writer who is asked for a literal use finds one even of an idiom that seldom has any.

    Those count so little that they are as rare as such uses are in running text.
    """

    def cell(each: Example) -> tuple[bool, bool]:
        return each.source in ("written", "pairs"), each.group > 0

    counts = Counter(cell(each) for each in examples if each.case.is_strong)
    natural, written = (counts[is_ours, True] / counts[is_ours, False] for is_ours in (False, True))
    less = natural / written if written else 1
    is_contrived = (each.case.is_strong and all(cell(each)) for each in examples)
    pairs = zip(examples, is_contrived, strict=True)
    return torch.tensor([_WEIGHTS[each.source] * (less if flag else 1) for each, flag in pairs])


def _fitted(rows: Rows, outputs: int, seed: int = 0) -> Small:
    torch.manual_seed(seed)
    network = Small(rows.inputs.shape[-1], outputs)
    weights = _weights(rows.examples)
    optimiser = torch.optim.LBFGS(network.parameters(), max_iter=120, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        right = network(rows).masked_fill(~rows.answers, -1e4).logsumexp(1)
        size = network.inner.square().sum() + network.outer.square().sum()
        total = (2 * size + 0.5 * network.direct.square().sum() - right @ weights) / len(weights)
        total.backward()
        return total

    optimiser.step(loss)
    return network


def _averaged(networks: Sequence[Small]) -> dict[str, Floats]:
    """One network with the mean of their odds. A single fit depends too much on where it starts."""

    def parts(name: str) -> list[Floats]:
        return [getattr(network, name).detach().numpy() for network in networks]

    return {
        "direct": np.mean(parts("direct"), axis=0),
        "inner": np.hstack(parts("inner")),
        "inner_bias": np.hstack(parts("inner_bias")),
        "outer": np.vstack(parts("outer")) / len(networks),
        "bias": np.mean(parts("bias"), axis=0),
    }


def _rows(
    examples: Sequence[Example], odds: Floats, centres: Centres, language: Language
) -> tuple[Rows, Rows]:
    """A held-back use is also seen with less known, as an entry without drawn uses has it."""
    groups, senses, encoder, chance = [], [], language.encoder(), random.Random(0)
    for at, each in enumerate(examples):
        if not each.held_back or each.source == "dictionary":
            continue
        listed, direction = senses_of(each.case.entry), centres.directions[at]
        meanings = [sense.definition for sense in listed]
        views = [(each.case, centres.known(at, only)) for only in (False, True)]
        if each.case.entry and chance.random() < 0.15:
            views.append((each.case, Known([Centre()] * max(len(listed), 1))))
        elif each.source in ("magpie", "pairs") and chance.random() < 0.15:
            views.append((replace(each.case, entries=()), Known([Centre()])))
        is_right = [g == each.group or (g * each.group and not each.tells_apart) for g in range(3)]
        for case, known in views:
            groups.append((group_inputs(case, odds[at], direction, known), is_right, each))
            if case.entry and len(meanings) > 1 and each.reading in meanings:
                objects = list(map(language.grammar.takes_object, listed))
                inputs = sense_inputs(case, direction, known, objects, fits_of(case, encoder))
                senses.append((inputs, [each.reading == said for said in meanings], each))
    return _stacked(groups), _stacked(senses)


def _stacked(rows: Sequence[tuple[Floats, Sequence[object], Example]]) -> Rows:
    def padded(parts: Iterator[object]) -> Tensor:
        return nn.utils.rnn.pad_sequence([torch.tensor(part) for part in parts], True)

    return Rows(
        padded(row[0] for row in rows),
        padded(list(map(bool, row[1])) for row in rows),
        padded([True] * len(row[1]) for row in rows),
        [row[2] for row in rows],
    )


def _out_of_fold(rows: Rows, outputs: int) -> str:
    folds = torch.tensor([key_of(each.phrase, "") % _FOLDS for each in rows.examples])
    right: dict[str, list[bool]] = defaultdict(list)
    for fold in range(_FOLDS):
        unseen = rows.taken(folds == fold)
        chances = _fitted(rows.taken(folds != fold), outputs)(unseen).exp()
        for each, shares, answers in zip(unseen.examples, chances, unseen.answers, strict=True):
            if outputs > 1:
                name = f"{each.source} {'plain' if each.group else 'figurative'}"
                right[name].append(bool((shares[0] > 0.5) == answers[0]))
            else:
                right[each.source].append(bool(answers[shares.argmax()]))
    return ", ".join(
        f"{name} {np.mean(of):.3f} ({len(of):,})" for name, of in sorted(right.items())
    )


def jargon_correction(examples: Sequence[Example]) -> Floats:
    """Our jargon is literal far more often than a team's, which we take to be as an idiom is.

    It is a change to the weights of the one input that says that a phrase is jargon.
    """
    natural = [
        e.group > 0 for e in examples if e.case.is_strong and e.source in ("drawn", "magpie")
    ]
    jargon = [each for each in examples if each.source == "jargon"]
    shift = log_odds(fmean(natural)) - log_odds(fmean(each.group > 0 for each in jargon))
    case, zeros = jargon[0].case, np.zeros(2, np.float32)
    with_entry, without = (
        group_inputs(replace(case, entries=entries), zeros, zeros, Known())
        for entries in (case.entries, (replace(case.entries[0], literal_use="common"),))
    )
    return np.outer(with_entry > without, [0, shift, shift]).astype(np.float32)


def fit_choice(
    examples: Sequence[Example], vectors: Floats, model: UseModel, language: Language
) -> tuple[dict[str, Floats], list[str]]:
    """The arrays that `Choice` reads, and the share of right answers on phrases left out."""
    mean = vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov((vectors - mean).T))
    projection = (axes / np.maximum(variances, 1e-9) ** _WHITENING)[:, -_DIMENSIONS:]
    projection = projection.astype(np.float32)
    centres = Centres(examples, unit((vectors - mean) @ projection))
    keyed = sorted((key_of(*name), centres.centre(at)) for name, at in centres.members.items())
    directions = np.array([centre.direction for _, centre in keyed])
    arrays = {
        "mean": mean,
        "projection": projection,
        "keys": np.array([key for key, _ in keyed], np.int64),
        "centres": np.rint(127 * directions / abs(directions).max(1, keepdims=True)).astype(
            np.int8
        ),
        "counts": np.array([(centre.known, centre.drawn) for _, centre in keyed], np.int16),
    }
    report, rows = [], _rows(examples, model.odds_of(vectors), centres, language)
    for name, of, outputs in zip(("groups", "senses"), rows, (len(GROUPS), 1), strict=True):
        report.append(f"{name}: {_out_of_fold(of, outputs)}")
        networks = [_fitted(of, outputs, seed) for seed in range(_SEEDS)]
        arrays |= {f"{name}.{part}": mean for part, mean in _averaged(networks).items()}
    arrays["groups.direct"] += jargon_correction(rows[0].examples)
    return arrays, report
