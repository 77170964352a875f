"""Index 12-megapixel JPEG files, beside Pillow with transformers. Neither side's start-up is timed."""

import subprocess
import tempfile
import time

from annotator import Project
from annotator.features.kinds import ENCODERS
from annotator.workflow.indexing.scan import index
from benchmarks.perturbed import camera_photos
from benchmarks.places import PEER_PYTHON, PEERS

COUNT = 96


def main() -> None:
    folder = camera_photos(COUNT)
    # Reading them here spares whichever side goes first the disk.
    megabytes = sum(len(file.read_bytes()) for file in folder.iterdir()) / COUNT / 10**6
    ENCODERS["dinov2"].prepare()
    with tempfile.TemporaryDirectory() as scratch, Project(folder, scratch, create=True) as project:
        started = time.perf_counter()
        index(project, ["dinov2"])
        ours = time.perf_counter() - started
    theirs = float(subprocess.check_output([PEER_PYTHON, PEERS / "encoding.py", folder]))
    print(f"Index files of {megabytes:.1f} MB: {COUNT / ours:.1f} a second; transformers {COUNT / theirs:.1f}")
