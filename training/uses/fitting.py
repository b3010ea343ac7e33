"""The loop that fits the adapter."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from compositionality.neural.graph import Pretrained, build_graph
from compositionality.neural.pieces import Context, Cutter, Pieces
from compositionality.neural.session import Session
from training.uses.examples import Example
from training.uses.network import Network

_BATCH = 32
_WARM_UP = 0.04
_SMOOTHING = 0.01


@dataclass(frozen=True)
class Plan:
    frozen: int = 6
    layers: int = 11
    rank: int = 16
    epochs: int = 3
    rate: float = 6e-4


class FrozenLayers:
    """Their vectors never change, so each use is run once, with the product's 8-bit weights."""

    def __init__(self, folder: Path, layers: int) -> None:
        pretrained = Pretrained(folder)
        self._session = Session(build_graph(pretrained, layers))
        self._embeddings, self._cutter = pretrained.embeddings(), Cutter(folder)
        self.known: dict[Context, tuple[Tensor, Tensor]] = {}

    def __getitem__(self, context: Context) -> tuple[Tensor, Tensor]:
        """Each piece's vector, and which pieces are the phrase's."""
        if context not in self.known:
            pieces = self._cutter.cut(context)
            every = Pieces(pieces.ids, np.arange(len(pieces.ids)))
            states = self._session.run(every.feed(self._embeddings))[0]
            self.known[context] = torch.tensor(states).half(), torch.tensor(pieces.own)
        return self.known[context]


def logits(network: Network, frozen: FrozenLayers, batch: Sequence[Example]) -> Tensor:
    states, own = zip(*(frozen[example.context] for example in batch), strict=True)
    present = [torch.ones(len(each), dtype=torch.bool) for each in states]
    counted = [torch.ones(len(each)) for each in own]
    padded, *rest = (pad_sequence(list(part), True) for part in (states, present, own, counted))
    output: Tensor = network(padded.float(), *rest)
    return output


def _batches(examples: Sequence[Example], chance: random.Random) -> list[list[Example]]:
    """Uses of like length share a batch, since padding costs as much as words do."""
    ordered = sorted(examples, key=lambda e: len(e.context.text) * chance.uniform(0.93, 1.07))
    batches = [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
    return chance.sample(batches, len(batches))


def fit(
    network: Network, frozen: FrozenLayers, epochs: Sequence[Sequence[Example]], rate: float
) -> Iterator[float]:
    """Yields each epoch's mean loss."""
    chance = random.Random(0)
    batched = [_batches(examples, chance) for examples in epochs]
    steps = sum(map(len, batched))
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    for batches in batched:
        network.train()
        losses = []
        for batch in batches:
            targets = torch.tensor([example.target for example in batch])
            targets = targets.clamp(_SMOOTHING, 1 - _SMOOTHING)
            output = logits(network, frozen, batch)
            loss = functional.binary_cross_entropy_with_logits(output, targets)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            losses.append(loss.item())
        yield float(np.mean(losses))


@torch.no_grad()
def accuracy(network: Network, frozen: FrozenLayers, examples: Sequence[Example]) -> float:
    network.eval()
    right = 0
    for batch in _batches(examples, random.Random(0)):
        literal = torch.tensor([example.target > 0.5 for example in batch])
        right += int(((logits(network, frozen, batch) > 0) == literal).sum())
    return right / len(examples)
