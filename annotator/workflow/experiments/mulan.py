"""A folder of Mulan ARFF files as a data set."""

import re
from pathlib import Path

import numpy as np

from annotator.arrays import Bools, Floats
from annotator.errors import AnnotatorError
from annotator.evaluation.dataset import Dataset, held_out_quarter
from annotator.features.vectors import BlobFeatures, Features
from annotator.formats import arff
from annotator.formats.reading import about, load
from annotator.formats.text import decode


def load_mulan(folder: Path, tables: list[Path]) -> Dataset:
    """The data set in a folder's ARFF `tables`. Columns of counts are taken for blobs."""
    files = _files_to_read(folder, tables)
    label_file = _label_file(folder)
    xml = load(label_file)
    with about(str(label_file)):
        keywords = arff.label_names(xml)
    attributes, parts = _read_alike(folder, files)
    if unknown := [keyword for keyword in keywords if keyword not in attributes]:
        raise AnnotatorError(f"{label_file} names the label {unknown[0]!r}, which is no attribute of the ARFF files.")
    table = np.vstack(parts)
    label_columns = [attributes.index(keyword) for keyword in keywords]
    labels = table[:, label_columns] > 0
    values = np.delete(table, label_columns, axis=1)
    are_counts = (values == np.abs(values.round())).all()
    features = BlobFeatures(values) if are_counts else Features(values)
    is_test = _test_rows(parts)
    return Dataset(features, labels, keywords, np.flatnonzero(~is_test), np.flatnonzero(is_test))


def _files_to_read(folder: Path, tables: list[Path]) -> list[Path]:
    """The training file and the test file, or the one file for both.

    Mulan ships some data sets both dense and sparse; either will do.
    """
    train = _named_for(tables, "train")
    test = _named_for(tables, "test")
    if train and test:
        return [train[0], test[0]]
    if len(tables) != 1:
        raise AnnotatorError(f"{folder} must have one ARFF file, or one with `train` and one with `test` in its name.")
    return tables


def _named_for(tables: list[Path], split: str) -> list[Path]:
    """The files in whose name `split` starts a word or comes last."""
    return [path for path in tables if re.search(rf"(?<![a-z]){split}|{split}$", path.stem.lower())]


def _label_file(folder: Path) -> Path:
    files = list(folder.glob("*.xml"))
    if len(files) != 1:
        raise AnnotatorError(f"{folder} must have one XML file, which names the label attributes.")
    return files[0]


def _read_alike(folder: Path, files: list[Path]) -> tuple[list[str], list[Floats]]:
    """The attributes, which the files must share, and each file's rows."""
    tables = [_table(path) for path in files]
    attributes, _ = tables[0]
    if any(names != attributes for names, _ in tables):
        raise AnnotatorError(f"The ARFF files in {folder} have different attributes.")
    return attributes, [rows for _, rows in tables]


def _test_rows(parts: list[Floats]) -> Bools:
    """True at the rows to test on: those of the second file, or a quarter of the only one."""
    count = sum(len(rows) for rows in parts)
    if len(parts) == 1:
        return held_out_quarter(count)
    return np.arange(count) >= len(parts[0])


def _table(path: Path) -> tuple[list[str], Floats]:
    """The attribute names and the rows of an ARFF file."""
    data = load(path)
    with about(str(path)):
        return arff.read(decode(data))
