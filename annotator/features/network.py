"""Quantise a pretrained network once, and run it on onnxruntime."""

import logging
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from annotator.arrays import Floats
from annotator.features.download import DownloadError, HubFile
from annotator.locations import user_cache

if TYPE_CHECKING:
    import onnx

Weights = dict[str, NDArray[Any]]


class Network:
    """A pretrained network, loaded on first use.

    Each call runs on one core, so that callers decode and encode many photos side by side.
    """

    def __init__(self, name: str, source: HubFile, build: Callable[[Weights], "onnx.ModelProto"]) -> None:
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

        weights_file = self._source.download()
        model = self._build(load_file(weights_file))
        logging.disable(logging.WARNING)  # the quantiser advises steps that this graph does not need
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                draft = Path(scratch) / path.name
                quantize_dynamic(model, draft, ["MatMul"], per_channel=True, reduce_range=True)
                draft.replace(path)
        except OSError as error:
            raise DownloadError(
                f"Could not store the encoder in {path.parent}: {error.strerror or error}. "
                "Free some space there, or name another folder in ANNOTATOR_CACHE."
            ) from error
        finally:
            logging.disable(logging.NOTSET)


def pixels(image: Image.Image, side: int, mean: tuple[float, ...], deviation: tuple[float, ...]) -> Floats:
    """The whole photo squeezed to a square, (1, 3, side, side)."""
    values = np.asarray(image.resize((side, side), Image.Resampling.BICUBIC), np.float32) / 255
    standardised = ((values - mean) / deviation).astype(np.float32)
    return standardised.transpose(2, 0, 1)[None]
