"""RoBERTa's upper layers with a low-rank adapter (Hu et al. 2021), as `neural.graph` runs them.

A batch's pieces stand in one row without padding, which only attention needs.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from compositionality.array_types import Floats
from compositionality.neural.graph import EPSILON, HEADS, PROJECTIONS, WIDTH, Pretrained


class Rows:
    """Which use each piece belongs to."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self.present = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        self.places = self.present.flatten().nonzero()[:, 0]

    def padded(self, flat: Tensor) -> Tensor:
        rows = flat.new_zeros(self.present.numel(), WIDTH).index_copy(0, self.places, flat)
        return rows.view(*self.present.shape, WIDTH)


class Projection(nn.Module):
    def __init__(self, pretrained: Pretrained, layer: int, name: str, rank: int) -> None:
        super().__init__()
        self.weight = torch.tensor(pretrained.of_layer(layer, f"{name}.weight"))
        self.bias = torch.tensor(pretrained.of_layer(layer, f"{name}.bias"))
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, states: Tensor) -> Tensor:
        output = functional.linear(states, self.weight, self.bias)
        return output.addmm_(states @ self.down.T, self.up.T)


class Layer(nn.Module):
    def __init__(self, pretrained: Pretrained, layer: int, rank: int) -> None:
        super().__init__()
        self.projections = nn.ModuleList(
            Projection(pretrained, layer, name, rank) for name in PROJECTIONS
        )
        self.norms = [
            [torch.tensor(pretrained.of_layer(layer, f"{name}.LayerNorm.{part}")) for part in parts]
            for name in ("attention.output", "output")
            for parts in [("weight", "bias")]
        ]

    def forward(self, states: Tensor, rows: Rows, wanted: Tensor, wanted_rows: Rows) -> Tensor:
        query, key, value, mix, widen, narrow = self.projections
        padded = wanted_rows.padded(query(wanted)), *map(rows.padded, (key(states), value(states)))
        parts = (part.unflatten(2, (HEADS, -1)).transpose(1, 2) for part in padded)
        heard = functional.scaled_dot_product_attention(*parts, rows.present[:, None, None])
        heard = heard.transpose(1, 2).reshape(-1, WIDTH)[wanted_rows.places]
        wanted = self._normalised(mix(heard) + wanted, 0)
        return self._normalised(narrow(functional.gelu(widen(wanted))) + wanted, 1)

    def _normalised(self, states: Tensor, which: int) -> Tensor:
        return functional.layer_norm(states, (WIDTH,), *self.norms[which], EPSILON)


class Network(nn.Module):
    """From the frozen layers' vectors to one vector for each use."""

    def __init__(self, pretrained: Pretrained, layers: range, rank: int) -> None:
        super().__init__()
        self.numbers = layers
        self.layers = nn.ModuleList(Layer(pretrained, layer, rank) for layer in layers)
        self.marker = nn.Parameter(torch.zeros(WIDTH))
        self.head = nn.Parameter(torch.zeros(WIDTH, 2))
        self.bias = nn.Parameter(torch.zeros(2))

    def forward(self, uses: Sequence[Tensor], own: Sequence[Tensor]) -> Tensor:
        """`own` has the places of each use's own pieces."""
        lengths, counts = list(map(len, uses)), list(map(len, own))
        rows, own_rows = Rows(lengths), Rows(counts)
        starts = np.cumsum([0, *lengths[:-1]]).tolist()
        places = torch.cat([each + start for each, start in zip(own, starts, strict=True)])
        states = torch.cat(list(uses)).float()
        states = states.index_add(0, places, self.marker.expand(len(places), -1))
        for layer in self.layers[:-1]:
            states = layer(states, rows, states, rows)
        last = self.layers[-1](states, rows, states[places], own_rows)
        return own_rows.padded(last).sum(1) / torch.tensor(counts)[:, None]

    def _named(self) -> dict[str, Tensor]:
        named = {name: getattr(self, name) for name in ("marker", "head", "bias")}
        for number, layer in zip(self.numbers, self.layers, strict=True):
            for name, projection in zip(PROJECTIONS, layer.projections, strict=True):
                for part, weights in projection.named_parameters():
                    named[f"{number}.{name}.{part}"] = weights
        return named

    @torch.no_grad()
    def resume(self, adapter: Mapping[str, Floats]) -> None:
        for name, weights in self._named().items():
            weights.copy_(torch.tensor(adapter[name]))

    def adapter(self) -> dict[str, Floats]:
        """The arrays that `UseModel` reads."""
        named = self._named().items()
        arrays = {n: (w.half() if "." in n else w).detach().numpy() for n, w in named}
        return arrays | {"layers": np.array(self.numbers.stop)}
