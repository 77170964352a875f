"""facebook/dinov2-small: the class token and the mean patch of a photo squeezed to 168 pixels."""

from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from PIL import Image

from annotator.arrays import Floats, unit_rows
from annotator.features.download import HubFile
from annotator.features.encoder import Encoder
from annotator.features.network import Network, pixels
from annotator.features.weights import Weights

if TYPE_CHECKING:
    import onnx

SIDE = 168
PATCH = 14
_TRAINED_GRID = 37
_SOURCE = HubFile(
    "facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    name="model.safetensors",
    size=88_249_960,
    sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)


class Dinov2(Encoder):
    title = "DINOv2"
    description = "A small pretrained network that is quick and tells well which photos look alike."
    version = "dinov2-small-168-int8-1"
    download_megabytes = 88

    def __init__(self) -> None:
        self._network = Network(self.version, _SOURCE, _build)

    @property
    def is_downloaded(self) -> bool:
        return self._network.is_downloaded

    def prepare(self) -> None:
        self._network.prepare()

    def release(self) -> None:
        self._network.release()

    def encode(self, image: Image.Image) -> Floats:
        tokens = self._network(pixels(image, SIDE, mean=(0.485, 0.456, 0.406), deviation=(0.229, 0.224, 0.225)))
        class_token = tokens[0]
        mean_patch = tokens[1:].mean(axis=0)
        halves = unit_rows(np.stack([class_token, mean_patch]))
        return unit_rows(halves.ravel())


def _build(weights: Weights, data: BinaryIO) -> "onnx.ModelProto":
    from annotator.features.transformer import Graph, LayerNames

    graph = Graph(weights, data, heads=6, gelu="none")
    patches = graph.patches("input", "embeddings.patch_embeddings.projection")
    tokens = graph.op("Concat", weights["embeddings.cls_token"][0], patches, axis=0)
    tokens = graph.op("Add", tokens, _positions(weights["embeddings.position_embeddings"][0]))
    names = LayerNames(
        attention_norm="norm1",
        query="attention.attention.query",
        key="attention.attention.key",
        value="attention.attention.value",
        attention_output="attention.output.dense",
        mlp_norm="norm2",
        attention_scale="layer_scale1.lambda1",
        mlp_scale="layer_scale2.lambda1",
    )
    tokens = graph.layers(tokens, "encoder.layer", names)
    output = graph.norm(tokens, "layernorm")
    return graph.model(np.zeros((1, 3, SIDE, SIDE), np.float32), output)


def _positions(trained: Floats) -> Floats:
    """The position embeddings, resampled to our grid with the publisher's bicubic kernel (a = -0.75, no antialiasing).

    The first row belongs to the class token, and stays as it is.
    """
    old = _TRAINED_GRID
    new = SIDE // PATCH
    centres = (np.arange(new) + 0.5) * old / new - 0.5
    distance = np.abs(centres[:, None] - np.arange(old))
    near = (1.25 * distance - 2.25) * distance**2 + 1
    far = -0.75 * (distance - 1) * (distance - 2) ** 2
    kernel = np.select([distance <= 1, distance < 2], [near, far])
    grid = np.einsum("ai,bj,ijd->abd", kernel, kernel, trained[1:].reshape(old, old, -1), optimize=True)
    return np.vstack([trained[:1], grid.reshape(new * new, -1)]).astype(np.float32)
