import shutil

import pytest

from annotator import load_dataset
from annotator.evaluation.leaks import leaks
from tests.conftest import SAMPLE_PHOTOS


def lay_out(root, photos_by_folder):
    for folder, photos in photos_by_folder.items():
        (root / folder).mkdir(parents=True, exist_ok=True)
        for photo in SAMPLE_PHOTOS[photos]:
            shutil.copy(photo, root / folder)
    return root


def test_class_folders_are_a_group_with_a_quarter_for_testing(tmp_path, caplog):
    folders = {"first": slice(0, 6), "first/more": slice(6, 8), "last": slice(-8, None), ".": slice(99, 100)}
    data = load_dataset(lay_out(tmp_path, folders))
    assert (data.keywords, data.groups) == (["first", "last"], [[0, 1]])
    assert data.labels.tolist() == [[path.startswith("first/"), path.startswith("last/")] for path in data.paths]
    assert (len(data.train), len(data.test)) == (12, 4)
    assert "Left out 1 photo " in caplog.text


def test_train_and_test_folders_give_the_split_and_a_photo_in_both_is_reported(tmp_path, cli):
    folders = {"train/a": slice(0, 6), "train/b": slice(-6, None), "Test/a": slice(5, 8), "Test/b": slice(-9, -6)}
    data = load_dataset(lay_out(tmp_path, folders | {"validation/a": slice(8, 9)}))
    assert [data.paths[photo][:4] for photo in [*data.train, *data.test]] == ["trai"] * 12 + ["Test"] * 6
    name = SAMPLE_PHOTOS[5].name
    pair = (f"Test/a/{name}", f"train/a/{name}")
    assert [(data.paths[test], data.paths[train]) for test, train in leaks(data).items()] == [pair]
    assert "1 of 6, such as {} and {}".format(*pair) in cli("evaluate", tmp_path).stderr


@pytest.mark.parametrize(
    ("folders", "cause"),
    [(["only"], "two or more class folders"), (["train/a", "other/b"], "both a train and a test folder")],
)
def test_folders_that_are_no_data_set_are_refused(tmp_path, cli, folders, cause):
    assert cause in cli.error("evaluate", lay_out(tmp_path, dict.fromkeys(folders, slice(0, 2))))


def test_val_is_scored_where_there_is_no_test_folder(tmp_path):
    folders = {"train/a": slice(0, 3), "train/b": slice(-3, None), "val/a": slice(3, 4), "val/b": slice(-4, -3)}
    data = load_dataset(lay_out(tmp_path, folders))
    assert (data.keywords, [data.paths[photo][:5] for photo in data.test]) == (["a", "b"], ["val/a", "val/b"])
