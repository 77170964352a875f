"""Arrays that take long to work out, kept in the cache. One that is stale, damaged or gone is simply not there."""

import contextlib
import logging
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import xxhash
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from annotator.arrays import Arrays

_SPARE_BYTES = 200_000_000
"""A checkpoint never takes the last room on a disk, which the labels need."""
_TEXT = ":text"
"""Ends the name of an array of strings. Safetensors has none, so it holds their code points along a further axis."""


@dataclass(frozen=True)
class Checkpoint:
    """A safetensors file, with its key and a checksum in the metadata.

    `key` names all that the arrays were worked out from. The checksum shows damage, and a write that did not end.
    """

    path: Path
    key: str

    def exists(self) -> bool:
        """Whether there is a file for this key. It may yet turn out to be damaged."""
        with contextlib.suppress(OSError, SafetensorError), safe_open(self.path, "numpy") as file:
            return self._is_own(file.metadata())
        return False

    def load(self) -> Arrays | None:
        # A damaged header may name a type that numpy lacks.
        with contextlib.suppress(OSError, SafetensorError, TypeError), safe_open(self.path, "numpy") as file:
            if self._is_own(file.metadata()):
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
                return _with_strings(arrays) if digest(arrays) == file.metadata().get("checksum") else None
        return None

    def store(self, arrays: Arrays) -> None:
        tensors = _as_tensors(arrays)
        size = sum(values.nbytes for values in tensors.values())
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.unlink(missing_ok=True)
            if shutil.disk_usage(self.path.parent).free >= size + _SPARE_BYTES:
                save_file(tensors, self.path, {"key": self._full_key(), "checksum": digest(tensors)})
        except (OSError, SafetensorError) as error:  # the next start is only slower
            logging.getLogger(__name__).info("Cannot write %s: %s", self.path, error)

    def _is_own(self, metadata: dict[str, str] | None) -> bool:
        return metadata is not None and metadata.get("key") == self._full_key()

    def _full_key(self) -> str:
        return f"{_code_digest()} {self.key}"


def digest(arrays: Arrays) -> str:
    """A checksum of the arrays' names, shapes, types and values, whatever their order."""
    checksum = xxhash.xxh3_128()
    for name in sorted(arrays):
        values = arrays[name]
        checksum.update(f"{name} {values.shape} {values.dtype}".encode())
        checksum.update(np.ascontiguousarray(values).reshape(-1).view(np.uint8).data)
    return checksum.hexdigest()


def _as_tensors(arrays: Arrays) -> Arrays:
    tensors: Arrays = {}
    for name, values in arrays.items():
        if values.dtype.kind == "U":
            tensors[name + _TEXT] = np.ascontiguousarray(values[..., None]).view(np.uint32)
        else:
            tensors[name] = np.asarray(values, order="C")
    return tensors


def _with_strings(tensors: Arrays) -> Arrays:
    return {
        name.removesuffix(_TEXT): values.view(f"U{values.shape[-1]}")[..., 0] if name.endswith(_TEXT) else values
        for name, values in tensors.items()
    }


@cache
def _code_digest() -> str:
    """Stands for the code that makes and reads checkpoints, so that another release's are never used."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return xxhash.xxh3_64_hexdigest(b"".join(file.read_bytes() for file in files))
