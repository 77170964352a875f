"""The built-in list of everyday keywords. Their vectors are shipped, so that nobody waits for them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from annotator.arrays import Floats, unit_rows

LIST = Path(__file__).with_suffix(".txt")


@dataclass(frozen=True)
class CommonKeyword:
    name: str
    heading: str
    """Where it stands in the list, such as `Animals|Birds`."""
    meaning: str
    """Which sense of the word is meant. Empty where it has only one."""

    @property
    def text(self) -> str:
        """What the encoder reads."""
        return f"a photo of {self.meaning or self.name}"


@cache
def common_keywords() -> tuple[CommonKeyword, ...]:
    keywords = []
    heading = ""
    for line in LIST.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            for entry in line.split("; "):
                name, _, meaning = entry.removesuffix(")").partition(" (")
                keywords.append(CommonKeyword(name, heading, meaning))
    return tuple(keywords)


def vectors_file(version: str) -> Path:
    return LIST.with_suffix(f".{version}.npz")


@cache
def common_vectors(version: str) -> Floats:
    """One encoder's unit row for each of `common_keywords`, (n_keywords, width). Read-only, as it is shared."""
    with np.load(vectors_file(version)) as shipped:
        vectors = unit_rows(shipped["vectors"].astype(np.float32))
    vectors.flags.writeable = False
    return vectors
