"""Quantise a pretrained network once, and run it on onnxruntime."""

import contextlib
import ctypes
import shutil
import sqlite3
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from annotator.arrays import Floats
from annotator.features.download import DownloadError, HubFile
from annotator.features.weights import Weights
from annotator.locations import user_cache

if TYPE_CHECKING:
    import onnx

Build = Callable[[Weights, BinaryIO], "onnx.ModelProto"]
_LARGEST_BARE_GRAPH_BYTES = 10**7


class Network:
    """A pretrained network, loaded on first use. Its weights are mapped from a file, so only those in use take memory.

    Each call runs on one core, so that callers decode and encode many photos side by side.
    One that `is_brief` loads in a quarter of the time, and runs a tenth slower.
    """

    def __init__(self, name: str, source: HubFile, build: Build, is_brief: bool = False) -> None:
        self.name = name
        self._source = source
        self._build = build
        self._is_brief = is_brief
        self._session: Any = None
        self._lock = threading.Lock()

    def __call__(self, values: NDArray[Any]) -> Floats:
        return self._loaded().run(None, {"input": values})[0]

    @property
    def is_downloaded(self) -> bool:
        return self._graph.exists() and (self._weights.exists() or self._graph_holds_weights)

    def prepare(self) -> None:
        """Make its files, without loading them."""
        with self._lock:
            if not self.is_downloaded:
                self._write()

    def release(self) -> None:
        """Give its memory back. Calls that are running end undisturbed, and the next one loads it again."""
        with self._lock:
            self._session = None
        _trim_heap()

    @property
    def _graph(self) -> Path:
        return encoder_file(f"{self.name}.onnx")

    @property
    def _weights(self) -> Path:
        return encoder_file(f"{self.name}.weights")

    @property
    def _graph_holds_weights(self) -> bool:
        return self._graph.stat().st_size > _LARGEST_BARE_GRAPH_BYTES

    def _loaded(self) -> Any:
        with self._lock:
            if self._session is None:
                try:
                    self._session = self._open()
                except Exception:  # missing or damaged; onnxruntime's errors share no base class
                    self._write()
                    self._session = self._open()
            return self._session

    def _open(self) -> Any:
        import onnxruntime

        if self._graph_holds_weights:
            with contextlib.suppress(DownloadError):  # on a full or read-only disk it still runs, in more memory
                self._move_weights_out()
            _trim_heap()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.add_session_config_entry("session.disable_prepacking", str(int(self._is_brief)))
        return onnxruntime.InferenceSession(self._graph, options, ["CPUExecutionProvider"])

    def _write(self) -> None:
        published = Weights(self._source.download())
        with drafts_beside(self._graph) as drafts:
            self._graph.unlink(missing_ok=True)  # it would read the wrong places of the new weights
            with (drafts / self._weights.name).open("wb") as data:
                model = self._build(published, data)
            (drafts / self._graph.name).write_bytes(model.SerializeToString())
            self._take(drafts)

    def _move_weights_out(self) -> None:
        """Earlier releases kept them in the graph's file, from which onnxruntime copies them all."""
        import onnx

        model = onnx.load(self._graph)
        with drafts_beside(self._graph) as drafts:
            onnx.save(model, drafts / self._graph.name, save_as_external_data=True, location=self._weights.name)
            shutil.copymode(self._graph, drafts / self._weights.name)
            self._take(drafts)

    def _take(self, drafts: Path) -> None:
        for path in (self._weights, self._graph):  # the graph last, so that it is never without its weights
            (drafts / path.name).replace(path)


def encoder_file(name: str) -> Path:
    return user_cache() / "encoders" / name


@contextlib.contextmanager
def drafts_beside(path: Path) -> Iterator[Path]:
    """A folder in which an encoder's files grow until they are whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as drafts:
            yield Path(drafts)
    except (OSError, sqlite3.OperationalError) as error:
        raise DownloadError(
            f"Could not store the encoder in {path.parent}: {getattr(error, 'strerror', None) or error}. "
            "Free some space there, or name another folder in ANNOTATOR_CACHE."
        ) from error


def _trim_heap() -> None:
    """glibc keeps freed memory for the thread that took it, unless it is asked to return it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def pixels(image: Image.Image, side: int, mean: tuple[float, ...], deviation: tuple[float, ...]) -> Floats:
    """The whole photo squeezed to a square, (1, 3, side, side)."""
    values = np.asarray(image.resize((side, side), Image.Resampling.BICUBIC), np.float32) / 255
    standardised = ((values - mean) / deviation).astype(np.float32)
    return standardised.transpose(2, 0, 1)[None]
