"""RoBERTa's upper layers with a low-rank adapter (Hu et al. 2021), as `neural.graph` runs them."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from compositionality.array_types import Floats
from compositionality.neural.graph import EPSILON, HEADS, PROJECTIONS, WIDTH, Pretrained

_DROPOUT = 0.1


class Projection(nn.Module):
    def __init__(self, pretrained: Pretrained, layer: int, name: str, rank: int) -> None:
        super().__init__()
        self.weight = torch.tensor(pretrained.of_layer(layer, f"{name}.weight")).bfloat16()
        self.bias = torch.tensor(pretrained.of_layer(layer, f"{name}.bias")).bfloat16()
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, states: Tensor) -> Tensor:
        flat = states.bfloat16().flatten(0, 1)
        low = flat @ self.down.bfloat16().T
        output = functional.linear(flat, self.weight, self.bias).addmm_(low, self.up.bfloat16().T)
        return output.unflatten(0, states.shape[:2])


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

    def forward(self, states: Tensor, wanted: Tensor, present: Tensor) -> Tensor:
        query, key, value, mix, widen, narrow = self.projections
        parts = (
            part.unflatten(2, (HEADS, -1)).transpose(1, 2).float()
            for part in (query(wanted), key(states), value(states))
        )
        heard = functional.scaled_dot_product_attention(*parts, present[:, None, None])
        wanted = self._normalised(mix(heard.transpose(1, 2).flatten(2)), wanted, 0)
        return self._normalised(narrow(functional.gelu(widen(wanted))), wanted, 1)

    def _normalised(self, change: Tensor, states: Tensor, which: int) -> Tensor:
        total = states + functional.dropout(change, _DROPOUT, self.training)
        return functional.layer_norm(total, (WIDTH,), *self.norms[which], EPSILON)


class Network(nn.Module):
    """From the frozen layers' vectors to the logit of a literal use."""

    def __init__(self, pretrained: Pretrained, layers: range, rank: int) -> None:
        super().__init__()
        self.numbers = layers
        self.layers = nn.ModuleList(Layer(pretrained, layer, rank) for layer in layers)
        self.marker = nn.Parameter(torch.zeros(WIDTH))
        self.head = nn.Parameter(torch.zeros(WIDTH))
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, states: Tensor, present: Tensor, own: Tensor, counted: Tensor) -> Tensor:
        """`present` tells pieces from padding, and `counted` does so for the places in `own`."""
        marks = torch.zeros(present.shape).scatter_add_(1, own, counted)
        states = states + marks[..., None] * self.marker
        for layer in self.layers[:-1]:
            states = layer(states, states, present)
        wanted = states.gather(1, own[..., None].expand(-1, -1, WIDTH))
        last = self.layers[-1](states, wanted, present)
        mean = (last * counted[..., None]).sum(1) / counted.sum(1, keepdim=True)
        return mean @ self.head + self.bias

    def adapter(self) -> dict[str, Floats]:
        """The arrays that `UseModel` reads."""
        arrays = {name: getattr(self, name).detach().numpy() for name in ("marker", "head", "bias")}
        for number, layer in zip(self.numbers, self.layers, strict=True):
            for name, projection in zip(PROJECTIONS, layer.projections, strict=True):
                for part, weights in projection.named_parameters():
                    arrays[f"{number}.{name}.{part}"] = weights.detach().half().numpy()
        return arrays | {"layers": np.array(self.numbers.stop)}
