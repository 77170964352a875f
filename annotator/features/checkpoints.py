"""Arrays that take long to work out, kept in the cache. One that is stale, damaged or gone is simply not there."""

import contextlib
import json
import logging
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import xxhash

from annotator.arrays import Arrays

_LONGEST_HEADER = 10_000_000
_SPARE_BYTES = 200_000_000
"""A checkpoint never takes the last room on a disk, which the labels need."""


@dataclass(frozen=True)
class Checkpoint:
    """A file with a line of JSON, and then each array in numpy's format.

    `key` names all that the arrays were worked out from. A checksum shows damage, and a write that did not end.
    """

    path: Path
    key: str

    def exists(self) -> bool:
        """Whether there is a file for this key. It may yet turn out to be damaged."""
        with contextlib.suppress(OSError, ValueError), self.path.open("rb") as file:
            return bool(self._header(file))
        return False

    def load(self) -> Arrays | None:
        try:
            with self.path.open("rb") as file:
                header = self._header(file)
                if not header:
                    return None
                arrays = {name: np.lib.format.read_array(file) for name in header["names"]}
            return arrays if digest(arrays) == header["checksum"] else None
        except Exception:  # numpy's parser meets a damaged header with errors of many kinds
            return None

    def store(self, arrays: Arrays) -> None:
        header = {"key": self._full_key(), "names": list(arrays), "checksum": digest(arrays)}
        size = sum(values.nbytes for values in arrays.values())
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.unlink(missing_ok=True)
            if shutil.disk_usage(self.path.parent).free < size + _SPARE_BYTES:
                return
            with self.path.open("wb") as file:
                file.write(json.dumps(header).encode() + b"\n")
                for values in arrays.values():
                    np.lib.format.write_array(file, values, allow_pickle=False)
        except OSError as error:  # the next start is only slower
            logging.getLogger(__name__).info("Cannot write %s: %s", self.path, error)

    def _header(self, file: BinaryIO) -> dict[str, Any] | None:
        header = json.loads(file.readline(_LONGEST_HEADER))
        return header if isinstance(header, dict) and header.get("key") == self._full_key() else None

    def _full_key(self) -> str:
        return f"{_code_digest()} {self.key}"


def digest(arrays: Arrays) -> str:
    """A checksum of the arrays' names, shapes, types and values."""
    checksum = xxhash.xxh3_128()
    for name, values in arrays.items():
        checksum.update(f"{name} {values.shape} {values.dtype}".encode())
        checksum.update(np.ascontiguousarray(values).reshape(-1).view(np.uint8).data)
    return checksum.hexdigest()


@cache
def _code_digest() -> str:
    """Stands for the code that makes and reads checkpoints, so that another release's are never used."""
    package = Path(__file__).parents[1]
    files = sorted([*package.glob("features/*.py"), *package.glob("models/*.py"), package / "arrays.py"])
    return xxhash.xxh3_64_hexdigest(b"".join(file.read_bytes() for file in files))
