"""The loop that fits the adapter."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from compositionality import cores
from compositionality.neural.graph import Pretrained, build_graph
from compositionality.neural.pieces import Context, Cutter, Pieces
from compositionality.neural.session import Session
from training.uses.examples import Example
from training.uses.network import Network

_BATCH = 32
_OF_ONE_PHRASE = 12
_WARM_UP = 0.04
_SMOOTHING = 0.01
_SHARPNESS = 8.0
_FOR_SENSES = 0.5


@dataclass(frozen=True)
class Plan:
    frozen: int = 6
    layers: int = 11
    rank: int = 16
    epochs: int = 1
    rate: float = 6e-4


class FrozenLayers:
    """Their vectors never change, so each use is run once, with the product's 8-bit weights."""

    def __init__(self, folder: Path, layers: int) -> None:
        pretrained = Pretrained(folder)
        self._session = Session(build_graph(pretrained, layers))
        self._embeddings, self._cutter = pretrained.embeddings(), Cutter(folder)
        self._known: dict[Context, tuple[Tensor, Tensor]] = {}

    def __call__(self, batch: Sequence[Example]) -> list[tuple[Tensor, Tensor]]:
        """For each use, its pieces' vectors, and which pieces are the phrase's."""
        with ThreadPoolExecutor(cores.threads()) as pool:
            return list(pool.map(self._run, (example.case.context for example in batch)))

    def _run(self, context: Context) -> tuple[Tensor, Tensor]:
        if context not in self._known:
            pieces = self._cutter.cut(context)
            every = Pieces(pieces.ids, np.arange(len(pieces.ids)))
            states = self._session.run(every.feed(self._embeddings))[0]
            self._known[context] = torch.tensor(states).half(), torch.tensor(pieces.own)
        return self._known[context]


def _batches(examples: Sequence[Example], chance: random.Random) -> list[list[Example]]:
    """A phrase's uses share a batch, so that those of one reading can be drawn together."""
    by_phrase: dict[str, list[Example]] = defaultdict(list)
    for example in chance.sample(examples, len(examples)):
        by_phrase[example.phrase].append(example)
    runs = [
        uses[start :: -(-len(uses) // _OF_ONE_PHRASE)]
        for uses in by_phrase.values()
        for start in range(-(-len(uses) // _OF_ONE_PHRASE))
    ]
    batches: list[list[Example]] = [[]]
    for run in chance.sample(runs, len(runs)):
        if len(batches[-1]) >= _BATCH:
            batches.append([])
        batches[-1] += run
    return batches


def _loss(network: Network, vectors: Tensor, batch: Sequence[Example]) -> Tensor:
    groups = torch.tensor([example.group for example in batch])
    odds, plain = vectors @ network.head + network.bias, groups > 0
    targets = torch.stack([plain, groups == 2], 1).float().clamp(_SMOOTHING, 1 - _SMOOTHING)
    losses = functional.binary_cross_entropy_with_logits(odds, targets, reduction="none")
    # Only where chance meetings were told from literal uses is there a lesson about them.
    told = plain & torch.tensor([example.tells_apart for example in batch])
    total = losses[:, 0].sum() + 0.5 * losses[told, 1].sum()
    return (total + _FOR_SENSES * _sense_loss(vectors, batch)) / _BATCH


def _sense_loss(vectors: Tensor, batch: Sequence[Example]) -> Tensor:
    """Among the uses of its phrase, one should be most like those of its own reading."""
    rivals = torch.tensor([[a is not b and a.is_rival(b) for b in batch] for a in batch])
    alike = rivals & torch.tensor([[a.reading == b.reading for b in batch] for a in batch])
    taught = alike.any(1) & (rivals & ~alike).any(1)
    fixed = vectors.detach()
    directions = functional.normalize((vectors - fixed.mean(0)) / (fixed.std(0) + 0.1), dim=1)
    likeness = _SHARPNESS * directions[taught] @ directions.T
    among, own = (likeness.masked_fill(~m[taught], -1e4).logsumexp(1) for m in (rivals, alike))
    return (among - own).sum()


def fit(
    network: Network, frozen: FrozenLayers, epochs: Sequence[Sequence[Example]], rate: float
) -> Iterator[tuple[float, float]]:
    """Yields after each batch how much is done, and the batch's loss."""
    chance = random.Random(0)
    batches = [batch for examples in epochs for batch in _batches(examples, chance)]
    steps = len(batches)
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    for done, batch in enumerate(batches, 1):
        loss = _loss(network, network(*zip(*frozen(batch), strict=True)), batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        yield done / steps, loss.item()
