"""An ONNX graph that is ready to run."""

from collections.abc import Mapping
from pathlib import Path

from compositionality.array_types import Floats, Ints


class Session:
    """Thread-safe. It raises whatever onnxruntime raises, for its owner to explain."""

    def __init__(self, graph: Path | bytes) -> None:
        import onnxruntime

        # For a host program that imported it before this package could turn its telemetry off.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Callers run side by side, which uses the cores better than splitting one input, and a
        # result then cannot depend on the number of threads.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]

    def run(self, feed: Mapping[str, Floats | Ints]) -> Floats:
        """The graph's first output. Inputs that the graph lacks are ignored."""
        output: Floats = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return output
