"""A folder of Mulan ARFF files as a data set."""

import re
from pathlib import Path

import numpy as np

from annotator.arrays import Floats
from annotator.errors import AnnotatorError
from annotator.evaluation.dataset import Dataset, held_out_quarter
from annotator.features.vectors import BlobFeatures, Features
from annotator.formats import arff
from annotator.formats.reading import about, load
from annotator.formats.text import decoded


def load_mulan(folder: Path, tables: list[Path]) -> Dataset:
    """Files with `train` and `test` in their names, or one file for both. Columns of counts are taken for blobs."""
    halves = [path for split in ("train", "test") for path in _one(tables, split)]
    if len(halves) != 2 and len(tables) != 1:
        raise AnnotatorError(f"{folder} must have one ARFF file, or one with `train` and one with `test` in its name.")
    lists = sorted(folder.glob("*.xml"))
    if len(lists) != 1:
        raise AnnotatorError(f"{folder} must have one XML file, which names the label attributes.")
    xml = load(lists[0])
    with about(str(lists[0])):
        keywords = arff.label_names(xml)
    (names, first), *others = map(_table, halves if len(halves) == 2 else tables)
    if any(other != names for other, _ in others):
        raise AnnotatorError(f"The ARFF files in {folder} have different attributes.")
    if unknown := [keyword for keyword in keywords if keyword not in names]:
        raise AnnotatorError(f"{lists[0]} names the label {unknown[0]!r}, which is no attribute of the ARFF files.")
    table = np.vstack([first, *(rows for _, rows in others)])
    columns = [*map(names.index, keywords)]
    values = np.delete(table, columns, axis=1)
    is_test = np.arange(len(table)) >= len(first) if others else held_out_quarter(len(table))
    are_counts = (values == np.abs(values.round())).all()
    features = BlobFeatures(values) if are_counts else Features(values)
    return Dataset(features, table[:, columns] > 0, keywords, np.flatnonzero(~is_test), np.flatnonzero(is_test))


def _one(tables: list[Path], split: str) -> list[Path]:
    """Mulan ships some data sets both dense and sparse; either will do."""
    return [path for path in tables if re.search(rf"(?<![a-z]){split}|{split}$", path.stem.lower())][:1]


def _table(path: Path) -> tuple[list[str], Floats]:
    data = load(path)
    with about(str(path)):
        return arff.read(decoded(data))
