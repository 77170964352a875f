"""A publisher's weights, read a piece at a time: SigLIP 2's would take 1.5 GB at once."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import safe_open

_ROWS_AT_ONCE = 8192


class Weights(dict[str, NDArray[Any]]):
    """The arrays of a safetensors file by name, and any that are put in."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __missing__(self, name: str) -> NDArray[Any]:
        with safe_open(self._path, "numpy") as file:
            array: NDArray[Any] = file.get_tensor(name)
        return array

    def shape(self, name: str) -> list[int]:
        with safe_open(self._path, "numpy") as file:
            return list(file.get_slice(name).get_shape())

    def in_blocks(self, name: str) -> Iterator[NDArray[Any]]:
        rows = self.shape(name)[0]
        for start in range(0, rows, _ROWS_AT_ONCE):
            with safe_open(self._path, "numpy") as file:  # closing it lets go of the pages that were read
                yield file.get_slice(name)[start : min(start + _ROWS_AT_ONCE, rows)]
