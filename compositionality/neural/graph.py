"""RoBERTa's lower layers and our adapter as one ONNX graph, with weights of 8 bits.

The hub has RoBERTa as safetensors only, so the graph is made once on the user's machine.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, load_model_from_string, numpy_helper, save_model
from safetensors import safe_open

from compositionality.array_types import Floats

WIDTH = 768
HEADS = 12
EPSILON = 1e-5
PROJECTIONS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
_FIRST_POSITION = 2
# On processors without VNNI, the products of full 8-bit weights overflow.
_LARGEST_WEIGHT = 63
_CONTRIB = "com.microsoft"


class Pretrained:
    """RoBERTa's weights, read one at a time."""

    def __init__(self, folder: Path) -> None:
        self._file: Any = safe_open(folder / "model.safetensors", "numpy")

    def __getitem__(self, name: str) -> Floats:
        weights: Floats = self._file.get_tensor(f"roberta.{name}")
        return weights

    def of_layer(self, layer: int, name: str) -> Floats:
        return self[f"encoder.layer.{layer}.{name}"]

    def embeddings(self) -> Floats:
        """Each piece's vector. The caller looks them up, so that they stay on disk."""
        return self["embeddings.word_embeddings.weight"].astype(np.float16)


def build_graph(
    pretrained: Pretrained, layers: int, adapter: Mapping[str, Floats] | None = None
) -> bytes:
    """From `embedded` pieces, with the phrase's at `own`, to the last layer's vectors at `own`.

    The adapter has a low-rank change to each projection of the upper layers, and a `marker` that is
    added to the phrase's pieces below those layers.
    """
    graph = _Graph(pretrained, adapter or {})
    states = graph.embed()
    adapted = [layer for layer in range(layers) if f"{layer}.{PROJECTIONS[0]}.up" in graph.adapter]
    for layer in range(layers):
        if adapted and layer == adapted[0]:
            marker = graph.node("Mul", "marks", graph.constant(graph.adapter["marker"]))
            states = graph.node("Add", states, marker)
        # No one reads the last layer's other vectors.
        wanted = graph.node("Gather", states, "own", axis=1) if layer == layers - 1 else states
        states = graph.layer(layer, states, wanted)
    return graph.serialised(states)


def write_graph(graph: bytes, file: Path) -> None:
    """The weights go to a file beside it, which onnxruntime maps instead of parsing."""
    model = load_model_from_string(graph)
    save_model(model, file, save_as_external_data=True, location=f"{file.name}_data")


class _Graph:
    def __init__(self, pretrained: Pretrained, adapter: Mapping[str, Floats]) -> None:
        self.pretrained, self.adapter = pretrained, adapter
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, values: Any, kind: type[np.generic] = np.float32) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(values, kind), name))
        return name

    def embed(self) -> str:
        weights = self.pretrained
        places = weights["embeddings.position_embeddings.weight"][_FIRST_POSITION:]
        places = places + weights["embeddings.token_type_embeddings.weight"][0]
        length = self.node("Shape", "embedded", start=1, end=2)
        start, axis = self.constant([0], np.int64), self.constant([1], np.int64)
        used = self.node("Slice", self.constant(places[None]), start, length, axis)
        return self._normalised("embedded", used, "embeddings")

    def layer(self, layer: int, states: str, wanted: str) -> str:
        query, key, value, mix, widen, narrow = PROJECTIONS
        asked = self._project(wanted, layer, query)
        offered = (self._project(states, layer, name) for name in (key, value))
        heard = self.node("MultiHeadAttention", asked, *offered, num_heads=HEADS, domain=_CONTRIB)
        prefix = f"encoder.layer.{layer}"
        mixed = self._project(heard, layer, mix)
        states = self._normalised(mixed, wanted, f"{prefix}.attention.output")
        wide = self.node("Gelu", self._project(states, layer, widen), domain=_CONTRIB)
        return self._normalised(self._project(wide, layer, narrow), states, f"{prefix}.output")

    def _normalised(self, change: str, states: str, prefix: str) -> str:
        names = (f"{prefix}.LayerNorm.{part}" for part in ("weight", "bias"))
        scales = (self.constant(self.pretrained[name]) for name in names)
        total = self.node("Add", change, states)
        return self.node("LayerNormalization", total, *scales, epsilon=EPSILON)

    def _project(self, states: str, layer: int, name: str) -> str:
        weights = self.pretrained.of_layer(layer, f"{name}.weight")
        if f"{layer}.{name}.up" in self.adapter:
            up, down = (self.adapter[f"{layer}.{name}.{part}"] for part in ("up", "down"))
            weights = weights + up.astype(np.float32) @ down.astype(np.float32)
        scales = np.abs(weights).max(axis=1) / _LARGEST_WEIGHT
        return self.node(
            "DynamicQuantizeMatMul",
            states,
            self.constant(np.rint(weights / scales[:, None]).T, np.int8),
            self.constant(scales),
            "",
            self.constant(self.pretrained.of_layer(layer, f"{name}.bias")),
            domain=_CONTRIB,
        )

    def serialised(self, output: str) -> bytes:
        declare = helper.make_tensor_value_info
        inputs = [
            declare("embedded", TensorProto.FLOAT, [1, "pieces", WIDTH]),
            declare("marks", TensorProto.FLOAT, [1, "pieces", 1]),
            declare("own", TensorProto.INT64, ["own"]),
        ]
        outputs = [declare(output, TensorProto.FLOAT, [1, "own", WIDTH])]
        graph = helper.make_graph(self._nodes, "uses", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        model: bytes = helper.make_model(
            graph, opset_imports=opsets, ir_version=8
        ).SerializeToString()
        return model
