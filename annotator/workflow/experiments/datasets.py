"""Load a data set folder for experiments. Nothing is written into it."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from annotator.arrays import keyword_matrix
from annotator.errors import AnnotatorError
from annotator.evaluation.dataset import Dataset
from annotator.features.cache import FeatureCache
from annotator.features.kinds import ENCODERS, features_of, is_file, read_vectors, resolved
from annotator.features.vectors import Features, join
from annotator.formats.reading import load, read_records
from annotator.formats.record import Record
from annotator.images.matching import Matcher
from annotator.keywords import distinct, key
from annotator.locations import SAMPLE_DATA, user_cache
from annotator.workflow.experiments.mulan import load_mulan
from annotator.workflow.indexing.encoding import examine_all, known_content
from annotator.workflow.indexing.scan import photos_in
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.transfer.importing import split_of


def load_dataset(
    folder: str | PathLike[str] = SAMPLE_DATA,
    features: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
    *,
    reference: str | PathLike[str] | None = None,
    cache: str | PathLike[str] | None = None,
    report: Report = quietly,
) -> Dataset:
    """A folder with photos and a reference.csv (by default the sample photos), or one of Mulan ARFF files.

    `features` default to dinov2. They are kept in the folder `cache`, by default the user's.
    """
    folder = Path(folder)
    if isinstance(features, str | PathLike):
        features = [features]
    kinds = [str(kind) for kind in features]
    table = Path(reference or folder / "reference.csv")
    if not table.is_file() and not reference:
        tables = sorted(path for path in folder.glob("*") if path.suffix.lower() == ".arff")
        if not tables:
            raise AnnotatorError(f"{folder} is not a data set: it has neither a reference.csv nor ARFF files.")
        if set(kinds) - {"blobs"}:
            raise AnnotatorError(f"{folder} has ARFF files, which bring their own features. Leave out --features.")
        return load_mulan(folder, tables)
    files = sorted(photos_in(folder).files)
    by_file = _reference(table, files)
    paths = [files[number] for number in by_file]
    splits = np.array([*map(split_of(by_file).get, by_file)])
    if len(set(splits)) < 2:
        raise AnnotatorError(f"{table} needs both train and test photos.")
    names = [[name for record in records for name in record.keywords] for records in by_file.values()]
    keywords = sorted(distinct(name for label in names for name in label))
    labels = keyword_matrix([map(key, label) for label in names], [*map(key, keywords)])
    store = FeatureCache(Path(cache or user_cache()))
    parts = [_features(folder, paths, kind, store, report) for kind in resolved(kinds or ["dinov2"])]
    train = np.flatnonzero(splits == "train")
    test = np.flatnonzero(splits == "test")
    return Dataset(join(parts), labels, keywords, train, test, paths)


def seed_with_sample_vectors(cache: FeatureCache) -> None:
    """The sample photos ship with their dinov2 vectors, so that they need no download."""
    with np.load(SAMPLE_DATA / "dinov2.npz") as shipped:
        version = str(shipped["version"])
        contents = shipped["contents"].tolist()
        if not cache.contents(version).issuperset(contents):
            cache.write(version, dict(zip(contents, shipped["vectors"], strict=True)))


def _reference(path: Path, files: list[str]) -> dict[int, list[Record]]:
    records = [record for record in read_records(str(path), load(path)) if record.source != "model"]
    matches = Matcher({file: number for number, file in enumerate(files)}).match_all(item.image for item in records)
    by_file = defaultdict(list)
    for record in records:
        match = matches[record.image]
        if match.photo is None:
            raise AnnotatorError(f"Row {record.row} of {path} names {record.image!r}, but {match.problem}.")
        by_file[match.photo].append(record)
    return dict(sorted(by_file.items()))


def _features(folder: Path, paths: list[str], kind: str, cache: FeatureCache, report: Report) -> Features:
    if is_file(kind):
        names, vectors = read_vectors(Path(kind))
        matches = Matcher({path: row for row, path in enumerate(paths)}).match_all(names)
        by_row = {matches[name].photo: vector for name, vector in zip(names, vectors, strict=True)}
        if missing := [path for row, path in enumerate(paths) if row not in by_row]:
            raise AnnotatorError(f"{kind} has no vector for {len(missing):,} of the photos, such as {missing[0]}.")
        return Features([by_row[row] for row in range(len(paths))])
    contents = {path: known_content(folder / path) for path in paths}
    seed_with_sample_vectors(cache)
    cached = cache.read(ENCODERS[kind].version)
    lacking = {path: content for path, content in contents.items() if content not in cached}
    for batch in examine_all(folder, lacking, [kind], cache, report):
        for item in batch:
            if not item.content:
                raise AnnotatorError(f"Cannot use {folder / item.path}. {item.problem}")
            cached[item.content] = item.vectors[kind]
    scope = hashlib.sha256(str(list(contents.values())).encode()).hexdigest()
    return features_of(kind, np.array([cached[content or ""] for content in contents.values()]), cache, scope)
