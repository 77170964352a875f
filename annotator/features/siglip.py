"""google/siglip-base-patch16-224: photos and texts in one space."""

import contextlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from annotator.arrays import Floats, unit_rows
from annotator.errors import AnnotatorError
from annotator.features.cache import FeatureCache
from annotator.features.encoder import Encoder
from annotator.features.network import Network, Weights, download, pixels
from annotator.features.vectors import Features, TextFeatures

if TYPE_CHECKING:
    import onnx

    from annotator.features.transformer import Graph

SIDE, TOKENS, END_TOKEN = 224, 64, 1
_SOURCE = ("google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed")


class Siglip(Encoder):
    title = "SigLIP"
    description = "Makes all keywords better as a second encoder, and indexing about five times slower."
    version = "siglip-base-224-int8-1"
    download_megabytes = 775
    reads_text = True

    def __init__(self) -> None:
        self._photos = Network(self.version, *_SOURCE, _build_photo_side)
        self._texts = Network(f"{self.version}-text", *_SOURCE, _build_text_side)

    def prepare(self) -> None:
        self._photos.load()
        self.encode_text("")  # so that the first keyword waits for no download

    def encode(self, image: Image.Image) -> Floats:
        return unit_rows(self._photos(pixels(image, SIDE, mean=(0.5,), deviation=(0.5,)))[0])

    def encode_text(self, text: str) -> Floats:
        """The model was trained on texts padded to 64 tokens, and reads the last of them."""
        words = self._tokenizer.encode(text).ids[:-1][: TOKENS - 1]
        return unit_rows(self._texts(np.array([*words, *[END_TOKEN] * (TOKENS - len(words))], np.int64))[0])

    def features(self, vectors: Floats, cache: FeatureCache, scope: str) -> Features:
        known = cache.read(self._texts.name)

        def embed(texts: Sequence[str]) -> Floats:
            if lacking := sorted(set(texts) - known.keys()):
                with ThreadPoolExecutor(os.cpu_count()) as threads:
                    new = dict(zip(lacking, threads.map(self.encode_text, lacking), strict=True))
                known.update(new)
                with contextlib.suppress(AnnotatorError):  # a full disk only makes the next start slower
                    cache.write(self._texts.name, new)
            return np.array([known[text] for text in texts])

        return TextFeatures(vectors, embed)

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(download(*_SOURCE, "tokenizer.json"))).compile()


def _tower(graph: "Graph", tokens: str, side: str) -> str:
    from annotator.features.transformer import LayerNames

    query, key, value, output = (f"self_attn.{part}_proj" for part in ("q", "k", "v", "out"))
    names = LayerNames("layer_norm1", query, key, value, output, "layer_norm2")
    placed = graph.op("Add", tokens, graph.weights[f"{side}.embeddings.position_embedding.weight"])
    return graph.layers(placed, f"{side}.encoder.layers", names)


def _build_photo_side(weights: Weights) -> "onnx.ModelProto":
    from annotator.features.transformer import Graph

    head = "vision_model.head"
    for part in ("weight", "bias"):
        thirds = np.split(weights[f"{head}.attention.in_proj_{part}"], 3)
        weights |= {f"{head}.{name}.{part}": third for name, third in zip("qkv", thirds, strict=True)}
    graph = Graph(weights, heads=12, gelu="tanh", has_outliers=True)
    patches = graph.patches("input", "vision_model.embeddings.patch_embedding")
    tokens = graph.norm(_tower(graph, patches, "vision_model"), "vision_model.post_layernorm")
    # One learned query gathers the patches.
    query = graph.op(
        "Identity", weights[f"{head}.probe"][0] @ weights[f"{head}.q.weight"].T + weights[f"{head}.q.bias"]
    )
    gathered = graph.attend(query, graph.linear(tokens, f"{head}.k"), graph.linear(tokens, f"{head}.v"))
    pooled = graph.linear(gathered, f"{head}.attention.out_proj")
    output = graph.op("Add", pooled, graph.mlp(graph.norm(pooled, f"{head}.layernorm"), f"{head}.mlp"))
    return graph.model(np.zeros((1, 3, SIDE, SIDE), np.float32), output)


def _build_text_side(weights: Weights) -> "onnx.ModelProto":
    from annotator.features.transformer import Graph

    graph = Graph(weights, heads=12, gelu="tanh", has_outliers=True)
    words = graph.op("Gather", weights["text_model.embeddings.token_embedding.weight"], "input")
    last = graph.op("Gather", _tower(graph, words, "text_model"), np.array([TOKENS - 1]))
    output = graph.linear(graph.norm(last, "text_model.final_layer_norm"), "text_model.head")
    return graph.model(np.zeros(TOKENS, np.int64), output)
