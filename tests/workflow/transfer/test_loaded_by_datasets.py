"""The exports for Hugging Face, loaded by the `datasets` library itself."""

import json
import os
import subprocess
import sys

from annotator.workflow.indexing.scan import index
from tests.conftest import NAMES, SHARED
from tests.support.helpers import label

LOAD = """
import json, sys, datasets
for arguments in json.loads(sys.argv[1]):
    rows = [row for split in datasets.load_dataset(**arguments).values() for row in split]
    print(json.dumps([row["keywords"] for row in rows if row["image"].size]))
"""


def test_every_labelled_photo_that_datasets_can_open_is_loaded_whatever_its_name(project, cli, shared, tmp_path):
    (project.folder / NAMES[0]).rename(project.folder / "train_station.jpg")
    (project.folder / "test").mkdir()
    (project.folder / NAMES[1]).rename(project.folder / "test" / "a.jpg")
    (project.folder / "phone.heic").write_bytes(min(SHARED.glob("photo-files/**/*.heic")).read_bytes())
    index(project, ["dinov2"])
    for name in ["train_station.jpg", "test/a.jpg", "phone.heic", NAMES[2]]:
        label(project, name, "sky")
    told = cli("export", project.folder, "--format", "huggingface", "--output", project.folder).stderr
    files = f"{project.folder.as_posix()}/**"
    assert f'load_dataset("imagefolder", data_files="{files}")' in told
    cli("export", project.folder, "--format", "dataset", "--output", tmp_path / "set")
    calls = json.dumps([{"path": "imagefolder", "data_files": files}, {"path": str(tmp_path / "set")}])
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub")}
    loaded = subprocess.run([sys.executable, "-c", LOAD, calls], env=offline, capture_output=True, check=True).stdout
    assert list(map(json.loads, loaded.splitlines())) == [[["sky"]] * 3, ["sky"] * 4]
