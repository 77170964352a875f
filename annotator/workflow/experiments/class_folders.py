"""A data set whose photos lie in a folder for each class, with or without train/ and test/ above those."""

import logging
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.formats.record import Record, Split
from annotator.images.layouts import means_unlabelled, split_named
from annotator.keywords import distinct
from annotator.wording import counted


def class_records(folder: Path, files: list[str]) -> dict[int, list[Record]]:
    """What the folders say of each photo, by its place in `files`. Deeper folders belong to the class above them."""
    tops = {file.split("/")[0] for file in files if "/" in file}
    named = {top: split_named(top) for top in tops}
    scored = "test" if "test" in named.values() else "validation"
    parts = {"train": Split.TRAIN, scored: Split.TEST}
    splits = {top: parts[name] for top, name in named.items() if name in parts}
    is_split = len(set(splits.values())) == 2
    if not is_split and any(file.count("/") > 1 and file.split("/")[0] in splits for file in files):
        raise AnnotatorError(
            f"{folder} needs both a train and a test folder (or val) above its class folders, or neither."
        )
    by_file = {}
    for number, file in enumerate(files):
        folders = file.split("/")[:-1]
        split = splits.get(folders.pop(0), "") if is_split and folders else ""
        if folders and (split or not is_split) and not means_unlabelled(folders[0]):
            by_file[number] = [Record(file, distinct(folders[:1]), split=split)]
    if len(distinct(keyword for (record,) in by_file.values() for keyword in record.keywords)) < 2:
        raise AnnotatorError(
            f"{folder} is not a data set: it has neither a reference.csv nor ARFF files, "
            "nor photos in two or more class folders."
        )
    if left_out := [file for number, file in enumerate(files) if number not in by_file]:
        where = "of train or test" if is_split else f"of {folder}"
        amount = counted(len(left_out), "photo")
        logging.getLogger(__name__).warning(
            "Left out %s in no class folder %s, such as %s.", amount, where, left_out[0]
        )
    return by_file
