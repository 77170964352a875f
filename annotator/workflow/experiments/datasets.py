"""Load a data set folder for experiments. Nothing is written into it."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path

import numpy as np

from annotator.arrays import Bools, keyword_matrix
from annotator.errors import AnnotatorError
from annotator.evaluation.dataset import Dataset
from annotator.features.cache import FeatureCache
from annotator.features.kinds import ENCODERS, encoded_contents, features_of, is_file, joined, read_vectors, resolved
from annotator.features.vectors import Features
from annotator.formats.reading import load, read_records
from annotator.formats.record import Record
from annotator.images.decode import known_content
from annotator.images.find import photos_in
from annotator.images.matching import Matcher
from annotator.keywords import distinct, key
from annotator.locations import SAMPLE_DATA, user_cache
from annotator.models.names import prompt
from annotator.workflow.experiments.class_folders import class_records
from annotator.workflow.experiments.mulan import load_mulan
from annotator.workflow.experiments.shipped import seed_with_sample_vectors
from annotator.workflow.indexing.encoding import examine_all
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.transfer.importing.record_import import split_of


def load_dataset(
    folder: str | PathLike[str] = SAMPLE_DATA,
    features: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
    *,
    reference: str | PathLike[str] | None = None,
    cache: str | PathLike[str] | None = None,
    report: Report = quietly,
) -> Dataset:
    """A folder with photos and a reference.csv (by default the sample photos), class folders, or Mulan ARFF files.

    `features` default to dinov2. They are kept in the folder `cache`, by default the user's.
    """
    folder = Path(folder)
    if isinstance(features, str | PathLike):
        features = [features]
    kinds = [str(kind) for kind in features]
    table = Path(reference or folder / "reference.csv")
    has_table = bool(reference) or table.is_file()
    arff_files = sorted(path for path in folder.glob("*") if path.suffix.lower() == ".arff")
    if arff_files and not has_table:
        return _load_arff(folder, arff_files, kinds)
    files = sorted(photos_in(folder).files) if has_table or folder.is_dir() else []
    by_file = _reference(table, files) if has_table else class_records(folder, files)
    if len(set(split_of(by_file).values())) < 2:
        raise AnnotatorError(f"{table if has_table else folder} needs both train and test photos.")
    dataset = _load_photos(
        folder, files, by_file, kinds or ["dinov2"], FeatureCache(Path(cache or user_cache())), report
    )
    return dataset if has_table else replace(dataset, groups=[list(range(len(dataset.keywords)))])


def _load_arff(folder: Path, tables: list[Path], kinds: list[str]) -> Dataset:
    if set(kinds) - {"blobs"}:
        raise AnnotatorError(
            f"{folder} has ARFF files, which bring their own features.",
            in_terminal="Leave out --features.",
        )
    return load_mulan(folder, tables)


def _load_photos(
    folder: Path,
    files: list[str],
    by_file: dict[int, list[Record]],
    kinds: list[str],
    cache: FeatureCache,
    report: Report,
) -> Dataset:
    """The photos that have records, with those records' keywords and split."""
    paths = [files[number] for number in by_file]
    split_by_file = split_of(by_file)
    splits = np.array([split_by_file.get(number) for number in by_file])
    keywords, labels = _labels(by_file)
    parts = {kind: _features(folder, paths, kind, cache, report) for kind in resolved(kinds)}
    for kind, part in parts.items():
        # A result must not depend on whether the text side happens to be on this machine.
        if part.text and not part.text.embed([prompt(keyword) for keyword in keywords]).any(axis=1).all():
            ENCODERS[kind].prepare()
    train = np.flatnonzero(splits == "train")
    test = np.flatnonzero(splits == "test")
    return Dataset(joined(parts), labels, keywords, train, test, paths)


def _labels(by_file: dict[int, list[Record]]) -> tuple[list[str], Bools]:
    """The sorted keywords, and which photo has which, (n_photos, n_keywords). Spellings with one key count as one."""
    names_by_photo = []
    for records in by_file.values():
        names_by_photo.append(list(chain.from_iterable(record.keywords for record in records)))
    keywords = sorted(distinct(chain.from_iterable(names_by_photo)))
    keys_by_photo = [map(key, names) for names in names_by_photo]
    return keywords, keyword_matrix(keys_by_photo, [key(keyword) for keyword in keywords])


def _reference(path: Path, files: list[str]) -> dict[int, list[Record]]:
    """The rows of a reference table by their photo's place in `files`, in that order. A model's rows are left out."""
    records = [record for record in read_records(str(path), load(path)) if record.source != "model"]
    matcher = Matcher({file: number for number, file in enumerate(files)})
    matches = matcher.match_all(record.image for record in records)
    by_file = defaultdict(list)
    for record in records:
        match = matches[record.image]
        if match.photo is None:
            raise AnnotatorError(f"Row {record.row} of {path} names {record.image!r}, but {match.problem}.")
        by_file[match.photo].append(record)
    return dict(sorted(by_file.items()))


def _features(folder: Path, paths: list[str], kind: str, cache: FeatureCache, report: Report) -> Features:
    """One kind of features for the photos, from an .npz file or an encoder."""
    if is_file(kind):
        return _stored_features(paths, kind)
    return _encoded_features(folder, paths, kind, cache, report)


def _stored_features(paths: list[str], file: str) -> Features:
    """The vectors of an .npz file, in the order of `paths`."""
    names, vectors = read_vectors(Path(file))
    matcher = Matcher({path: row for row, path in enumerate(paths)})
    matches = matcher.match_all(names)
    by_row = {matches[name].photo: vector for name, vector in zip(names, vectors, strict=True)}
    if missing := [path for row, path in enumerate(paths) if row not in by_row]:
        raise AnnotatorError(f"{file} has no vector for {len(missing):,} of the photos, such as {missing[0]}.")
    return Features([by_row[row] for row in range(len(paths))])


def _encoded_features(folder: Path, paths: list[str], kind: str, cache: FeatureCache, report: Report) -> Features:
    """An encoder's features. Only the photos that the cache lacks are encoded."""
    contents = {path: known_content(folder / path) for path in paths}
    seed_with_sample_vectors(cache, [kind])
    cached = cache.read(ENCODERS[kind].version)
    complete = encoded_contents(kind, cache)
    lacking = {path: content for path, content in contents.items() if content not in complete}
    # Workers outlive a call, and keep the working directory that they started in.
    for batch in examine_all(folder.absolute(), lacking, [kind], cache, report):
        for item in batch:
            if not item.content:
                raise AnnotatorError(f"Cannot use {folder / item.path}. {item.problem}")
            cached[item.content] = item.encoded[kind].vector
    scope = hashlib.sha256(str(list(contents.values())).encode()).hexdigest()
    in_order = [content or "" for content in contents.values()]
    vectors = np.array([cached[content] for content in in_order])
    return features_of(kind, vectors, in_order, cache, scope)
