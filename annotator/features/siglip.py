"""Google's SigLIP and SigLIP 2, which share a network: photos and texts in one space."""

import contextlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from PIL import Image

from annotator.arrays import Floats, unit_rows
from annotator.errors import AnnotatorError
from annotator.features.cache import FeatureCache
from annotator.features.centred import Centred
from annotator.features.common_keywords import common_vectors
from annotator.features.download import HubFile
from annotator.features.encoder import Encoded, Encoder
from annotator.features.network import Network, pixels
from annotator.features.vectors import Features, TextFeatures
from annotator.features.weights import Weights
from annotator.features.word_pieces import WordPieces

if TYPE_CHECKING:
    import onnx

    from annotator.features.transformer import Graph

SIDE = 224
GRID = 14
_STARTS_BY_SIDE = {4: (0, 3, 7, 10), 6: (0, 4, 8), 7: (0, 7)}
WINDOWS = [(top, left, side) for side, starts in _STARTS_BY_SIDE.items() for top in starts for left in starts]
"""The squares of patches that get a vector of their own."""
TOKENS = 64
END_TOKEN = 1
_MOST_CHARACTERS = 4096
"""Far more than fit in the tokens."""


class Siglip(Encoder):
    """The first generation. It reads English only."""

    title = "SigLIP"
    description = "The forerunner of SigLIP 2, which reads English only."
    version = "siglip-base-224-int8-1"
    text_version = "siglip-base-224-int8-1-text"
    """Names the cached vectors of texts."""
    download_megabytes = 815
    reads_text = True
    is_superseded = True
    window_boxes = np.array([(left, top, left + side, top + side) for top, left, side in WINDOWS]) / GRID
    padding_token = END_TOKEN
    weights = HubFile(
        "google/siglip-base-patch16-224",
        revision="7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
        name="model.safetensors",
        size=812_672_320,
        sha256="2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
    )
    words = replace(
        weights,
        name="tokenizer.json",
        size=2_399_357,
        sha256="c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920",
    )

    def __init__(self) -> None:
        self._photos = Network(f"{self.version}-windows-{len(WINDOWS)}", self.weights, _build_photo_side)
        self._texts = Network(f"{self.version}-text", self.weights, _build_text_side, is_brief=True)

    @property
    def is_downloaded(self) -> bool:
        return self._texts.is_downloaded  # the side that `prepare` makes last

    def prepare(self) -> None:
        self._photos.prepare()
        if not self.is_downloaded:  # so that the first keyword waits for no download
            self.tokens("")
            self._texts.prepare()

    def release(self) -> None:
        self._photos.release()

    def encode(self, image: Image.Image) -> Floats:
        return self.encode_with_windows(image).vector

    def encode_with_windows(self, image: Image.Image) -> Encoded:
        values = pixels(image, SIDE, mean=(0.5,), deviation=(0.5,))
        vectors = unit_rows(self._photos(values))
        return Encoded(vectors[0], vectors[1:])

    def encode_text(self, text: str) -> Floats:
        """The text's unit vector."""
        return unit_rows(self._texts(np.array(self.tokens(text), np.int64))[0])

    def tokens(self, text: str) -> list[int]:
        """The text as the model was trained on it: in lower case, with one end token, and padded to 64."""
        start = text[:_MOST_CHARACTERS].lower()
        tokens: list[int] = self._tokenizer_for(start).encode(start).ids
        words = tokens[: tokens.index(END_TOKEN)][: TOKENS - 1]
        return [*words, END_TOKEN] + [self.padding_token] * (TOKENS - 1 - len(words))

    def features(self, vectors: Floats | Centred, cache: FeatureCache, scope: str) -> Features:
        known: dict[str, Floats] = {}
        common = common_vectors(self.version)
        unread = np.zeros_like(common[0])

        def embed(texts: Sequence[str]) -> Floats:
            if unasked := set(texts) - known.keys():
                known.update(self._text_vectors(unasked, cache))
            return np.array([known.get(text, unread) for text in texts])

        return TextFeatures(vectors, embed, common)

    def _text_vectors(self, texts: set[str], cache: FeatureCache) -> dict[str, Floats]:
        """Those of the texts' vectors that can be had without a download, which a typed word must not start."""
        cached = cache.some(self.text_version, texts)
        lacking = sorted(texts - cached.keys())
        if not (lacking and self.is_downloaded):
            return cached
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            new = dict(zip(lacking, threads.map(self.encode_text, lacking), strict=True))
        self._texts.release()
        with contextlib.suppress(AnnotatorError):  # a full disk only makes the next start slower
            cache.write(self.text_version, new)
        return cached | new

    def _tokenizer_for(self, text: str) -> Any:
        return self._tokenizer

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self.words.download())).compile()


class Siglip2(Siglip):
    title = "SigLIP 2"
    description = "Makes all keywords better as a second encoder, and indexing about five times slower."
    version = "siglip2-base-224-int8-1"
    text_version = "siglip2-base-224-int8-text-1"
    download_megabytes = 1535
    is_superseded = False
    padding_token = 0
    weights = HubFile(
        "google/siglip2-base-patch16-224",
        revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
        name="model.safetensors",
        size=1_500_800_904,
        sha256="612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
    )
    words = replace(
        weights,
        name="tokenizer.json",
        size=34_363_039,
        sha256="cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
    )
    _pieces = WordPieces(f"{version}-pieces", words)

    def _tokenizer_for(self, text: str) -> Any:
        return self._pieces.tokenizer_for(text)


def _tower(graph: "Graph", tokens: str, side: str) -> str:
    """The layers of one side, "vision_model" or "text_model", on top of its position embeddings."""
    from annotator.features.transformer import LayerNames

    names = LayerNames(
        attention_norm="layer_norm1",
        query="self_attn.q_proj",
        key="self_attn.k_proj",
        value="self_attn.v_proj",
        attention_output="self_attn.out_proj",
        mlp_norm="layer_norm2",
    )
    placed = graph.op("Add", tokens, graph.weights[f"{side}.embeddings.position_embedding.weight"])
    return graph.layers(placed, f"{side}.encoder.layers", names)


def _build_photo_side(weights: Weights, data: BinaryIO) -> "onnx.ModelProto":
    from annotator.features.transformer import Graph

    head = "vision_model.head"
    for part in ("weight", "bias"):
        thirds = np.split(weights[f"{head}.attention.in_proj_{part}"], 3)
        weights |= {f"{head}.{name}.{part}": third for name, third in zip("qkv", thirds, strict=True)}
    graph = Graph(weights, data, heads=12, gelu="tanh", has_outliers=True)
    patches = graph.patches("input", "vision_model.embeddings.patch_embedding")
    tokens = graph.norm(_tower(graph, patches, "vision_model"), "vision_model.post_layernorm")
    # One learned query gathers the patches.
    probe = weights[f"{head}.probe"][0] @ weights[f"{head}.q.weight"].T + weights[f"{head}.q.bias"]
    query = graph.op("Identity", probe)
    key = graph.linear(tokens, f"{head}.k")
    value = graph.linear(tokens, f"{head}.v")

    def pooled(mask: Floats | None) -> str:
        gathered = graph.linear(graph.attend(query, key, value, mask), f"{head}.attention.out_proj")
        return graph.op("Add", gathered, graph.mlp(graph.norm(gathered, f"{head}.layernorm"), f"{head}.mlp"))

    # The whole photo is pooled by itself: int8 scales are shared within a batch, and would move its vector.
    output = graph.op("Concat", pooled(None), pooled(_window_masks()), axis=0)
    return graph.model(np.zeros((1, 3, SIDE, SIDE), np.float32), output)


def _window_masks() -> Floats:
    """For each window, 0 on its patches and -inf elsewhere, (n_windows, n_patches)."""
    masks = np.full((len(WINDOWS), GRID, GRID), -np.inf, np.float32)
    for mask, (top, left, side) in zip(masks, WINDOWS, strict=True):
        mask[top : top + side, left : left + side] = 0
    return masks.reshape(len(WINDOWS), -1)


def _build_text_side(weights: Weights, data: BinaryIO) -> "onnx.ModelProto":
    from annotator.features.transformer import Graph

    graph = Graph(weights, data, heads=12, gelu="tanh", has_outliers=True)
    words = graph.rows("input", "text_model.embeddings.token_embedding.weight")
    last = graph.op("Gather", _tower(graph, words, "text_model"), np.array([TOKENS - 1]))
    output = graph.linear(graph.norm(last, "text_model.final_layer_norm"), "text_model.head")
    return graph.model(np.zeros(TOKENS, np.int64), output)
