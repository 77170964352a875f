"""Write a transformer as an int8 ONNX graph from its publisher's weights, so that running it needs no torch."""

import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from annotator.features.weights import Weights

_LARGEST_INLINE_BYTES = 1024
_ALIGNMENT_BYTES = 64
_LARGEST_WEIGHT = 64
"""Seven bits: with eight, a processor without VNNI overflows when it adds two products."""


class LayerNames(NamedTuple):
    """What a publisher calls the weights of one layer."""

    attention_norm: str
    query: str
    key: str
    value: str
    attention_output: str
    mlp_norm: str
    attention_scale: str | None = None
    mlp_scale: str | None = None


class Graph:
    """An ONNX graph under construction. Each method adds nodes and returns the name of their output.

    Values are (tokens, width): one input at a time, because int8 scales are shared within a batch and a photo's vector
    must not depend on its neighbours. Large constants are written to `data` at once, a file that goes beside the graph.
    """

    def __init__(self, weights: Weights, data: BinaryIO, heads: int, gelu: str, has_outliers: bool = False) -> None:
        self.weights = weights
        self._data = data
        self.heads = heads
        self.gelu = gelu
        self.has_outliers = has_outliers
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._names = (f"v{number}" for number in itertools.count())

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = next(self._names)
        self._nodes.append(helper.make_node(kind, names, [output], name=output, **attributes))
        return output

    def linear(self, x: str, name: str) -> str:
        return self.op("Add", self._product(x, name), self.weights[f"{name}.bias"])

    def rows(self, indices: str, name: str) -> str:
        """Rows of a table, which is stored in half precision."""
        halves = (block.astype(np.float16) for block in self.weights.in_blocks(name))
        table = self._stored(halves, np.dtype(np.float16), self.weights.shape(name))
        return self.op("Cast", self.op("Gather", table, indices), to=onnx.TensorProto.FLOAT)

    def norm(self, x: str, name: str) -> str:
        scale = self.weights[f"{name}.weight"]
        shift = self.weights[f"{name}.bias"]
        return self.op("LayerNormalization", x, scale, shift, epsilon=1e-6)

    def patches(self, pixels: str, name: str) -> str:
        """A token for each patch of the photo, (1, 3, side, side) -> (patches, width)."""
        kernel = self.weights[f"{name}.weight"]
        grid = self.op("Conv", pixels, kernel, self.weights[f"{name}.bias"], strides=kernel.shape[2:])
        return self.op("Transpose", self.op("Reshape", grid, np.array([len(kernel), -1])))

    def attend(self, query: str, key: str, value: str, mask: NDArray[Any] | None = None) -> str:
        """With a mask (n_outputs, n_tokens) of 0 and -inf, a single query gives one output for each of its rows."""

        def by_head(x: str, order: list[int]) -> str:
            return self.op("Transpose", self.op("Reshape", x, np.array([0, self.heads, -1])), perm=order)

        scores = self.op("MatMul", by_head(query, [1, 0, 2]), by_head(key, [1, 2, 0]))
        scaled = self.op("Mul", scores, np.array(64**-0.5, np.float32))  # heads are 64 wide
        attention = self.op("Softmax", scaled if mask is None else self.op("Add", scaled, mask))
        mixed = self.op("MatMul", attention, by_head(value, [1, 0, 2]))
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), np.array([0, -1]))

    def mlp(self, x: str, name: str) -> str:
        hidden = self.op("Gelu", self.linear(x, f"{name}.fc1"), approximate=self.gelu)
        if not self.has_outliers:
            return self.linear(hidden, f"{name}.fc2")
        # One huge token would set the int8 scale of them all, so each is brought to a peak of 1 and back.
        peak = self.op("Max", self.op("ReduceMax", hidden, np.array([-1])), np.array(0.2, np.float32))
        product = self._product(self.op("Div", hidden, peak), f"{name}.fc2")
        return self.op("Add", self.op("Mul", product, peak), self.weights[f"{name}.fc2.bias"])

    def layers(self, x: str, prefix: str, names: LayerNames, count: int = 12) -> str:
        for number in range(count):
            layer = f"{prefix}.{number}."
            normed = self.norm(x, layer + names.attention_norm)
            query = self.linear(normed, layer + names.query)
            key = self.linear(normed, layer + names.key)
            value = self.linear(normed, layer + names.value)
            attended = self.linear(self.attend(query, key, value), layer + names.attention_output)
            x = self._residual(x, attended, layer, names.attention_scale)
            normed = self.norm(x, layer + names.mlp_norm)
            x = self._residual(x, self.mlp(normed, layer + "mlp"), layer, names.mlp_scale)
        return x

    def model(self, example: NDArray[Any], output: str) -> onnx.ModelProto:
        """The graph from the value called "input", shaped like `example`, to `output`."""
        source = helper.make_tensor_value_info("input", helper.np_dtype_to_tensor_dtype(example.dtype), example.shape)
        result = helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "encoder", [source], [result], self._constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)

    def _residual(self, x: str, branch: str, layer: str, scale: str | None) -> str:
        if scale:
            branch = self.op("Mul", branch, self.weights[layer + scale])
        return self.op("Add", x, branch)

    def _product(self, x: str, name: str) -> str:
        """x times a weight matrix, in the nodes of onnxruntime's dynamic quantisation, which it runs as one."""
        matrix = self.weights[f"{name}.weight"].T
        peaks = np.abs(matrix).max(axis=0)
        scales = np.where(peaks > 0, peaks / _LARGEST_WEIGHT, 1).astype(np.float32)
        levels = np.round(matrix / scales).astype(np.int8)
        x_levels, x_scale, x_zero = itertools.islice(self._names, 3)
        self._nodes.append(helper.make_node("DynamicQuantizeLinear", [x], [x_levels, x_scale, x_zero], name=x_levels))
        product = self.op("MatMulInteger", x_levels, levels, x_zero, np.zeros(len(scales), np.int8))
        return self.op("Mul", self.op("Cast", product, to=onnx.TensorProto.FLOAT), self.op("Mul", x_scale, scales))

    def _constant(self, value: NDArray[Any]) -> str:
        if value.nbytes > _LARGEST_INLINE_BYTES:
            return self._stored([value], value.dtype, value.shape)
        name = next(self._names)
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def _stored(self, blocks: Iterable[NDArray[Any]], dtype: np.dtype[Any], shape: Sequence[int]) -> str:
        self._data.write(bytes(-self._data.tell() % _ALIGNMENT_BYTES))
        start = self._data.tell()
        self._data.writelines(block.tobytes() for block in blocks)
        tensor = onnx.TensorProto(name=next(self._names), data_type=helper.np_dtype_to_tensor_dtype(dtype), dims=shape)
        tensor.data_location = onnx.TensorProto.EXTERNAL
        place = {"location": Path(self._data.name).name, "offset": start, "length": self._data.tell() - start}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return tensor.name
