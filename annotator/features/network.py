"""Fetch a pretrained network once, quantise it, and run it on onnxruntime."""

import logging
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from annotator.arrays import Floats
from annotator.errors import AnnotatorError
from annotator.locations import user_cache

if TYPE_CHECKING:
    import onnx

Weights = dict[str, NDArray[Any]]


class DownloadError(AnnotatorError):
    """An encoder's files could not be fetched."""


@dataclass(frozen=True)
class Source:
    """A model on the Hugging Face hub, pinned to one revision."""

    repository: str
    revision: str

    def download(self, file: str) -> Path:
        """The local copy of one of its files, fetched if need be."""
        from huggingface_hub import hf_hub_download

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        try:
            return Path(hf_hub_download(self.repository, file, revision=self.revision))
        except Exception as error:  # the client passes on the errors of its HTTP library, the hub and the disk
            raise DownloadError(
                f"Could not download the encoder {self.repository} from huggingface.co ({_first_sentence(error)}). "
                "Check the connection and the free disk space, then try again."
            ) from error


def _first_sentence(error: Exception) -> str:
    first_line = str(error).strip().split("\n")[0]
    return first_line.split(". ")[0].rstrip(".") or type(error).__name__


class Network:
    """A pretrained network, loaded on first use.

    Each call runs on one core, so that callers decode and encode many photos side by side.
    """

    def __init__(self, name: str, source: Source, build: Callable[[Weights], "onnx.ModelProto"]) -> None:
        self.name = name
        self._source = source
        self._build = build
        self._session: Any = None
        self._lock = threading.Lock()

    def __call__(self, values: NDArray[Any]) -> Floats:
        self.load()
        return self._session.run(None, {"input": values})[0]

    @property
    def is_downloaded(self) -> bool:
        return self._path.exists()

    @property
    def _path(self) -> Path:
        return user_cache() / "encoders" / f"{self.name}.onnx"

    def load(self) -> None:
        with self._lock:
            if self._session is not None:
                return
            import onnxruntime

            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            path = self._path
            try:
                self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            except Exception:  # missing or damaged; onnxruntime's errors share no base class
                self._write(path)
                self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def _write(self, path: Path) -> None:
        from onnxruntime.quantization import quantize_dynamic
        from safetensors.numpy import load_file

        weights_file = self._source.download("model.safetensors")
        model = self._build(load_file(weights_file))
        path.parent.mkdir(parents=True, exist_ok=True)
        logging.disable(logging.WARNING)  # the quantiser advises steps that this graph does not need
        try:
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                draft = Path(scratch) / path.name
                quantize_dynamic(model, draft, ["MatMul"], per_channel=True, reduce_range=True)
                draft.replace(path)
        finally:
            logging.disable(logging.NOTSET)


def pixels(image: Image.Image, side: int, mean: tuple[float, ...], deviation: tuple[float, ...]) -> Floats:
    """The whole photo squeezed to a square, (1, 3, side, side)."""
    values = np.asarray(image.resize((side, side), Image.Resampling.BICUBIC), np.float32) / 255
    standardised = ((values - mean) / deviation).astype(np.float32)
    return standardised.transpose(2, 0, 1)[None]
