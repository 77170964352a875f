"""Index 12-megapixel JPEG files, beside the last release and Pillow with transformers. No side's start-up is timed."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.camera_files import camera_photos, with_previews
from benchmarks.places import PEER_PYTHON, PEERS, RELEASE, ROOT

COUNT = 96
_TIMED_INDEXING = """
import sys, tempfile, time
from annotator import Project
from annotator.features.kinds import ENCODERS
from {module} import index

ENCODERS["dinov2"].prepare()
with tempfile.TemporaryDirectory() as scratch, Project(sys.argv[1], scratch, create=True) as project:
    started = time.perf_counter(), time.process_time()
    index(project, ["dinov2"])
    print(time.perf_counter() - started[0], time.process_time() - started[1])
"""


def measured(command: list[str | Path], source: Path = ROOT) -> tuple[float, float]:
    """Photos a second, and milliseconds of processor time a photo, from the two times that a command prints."""
    printed = subprocess.check_output(command, cwd=source, env=os.environ | {"PYTHONPATH": str(source)})
    seconds, processor_seconds = map(float, printed.split())
    return COUNT / seconds, 1000 * processor_seconds / COUNT


def compare(title: str, folder: Path) -> None:
    # Reading them here spares whichever side goes first the disk.
    megabytes = sum(len(file.read_bytes()) for file in folder.iterdir()) / COUNT / 10**6
    ours = _TIMED_INDEXING.format(module="annotator.workflow.indexing.scan")
    released = _TIMED_INDEXING.format(module="annotator.workflow.indexing")
    peer = measured([PEER_PYTHON, PEERS / "encoding.py", folder])
    sides = {
        "this version": measured([sys.executable, "-c", ours, folder]),
        "the last release": measured([sys.executable, "-c", released, folder], RELEASE),
        "transformers": peer,
    }
    print(f"Index {title}, of {megabytes:.1f} MB")
    for name, (rate, milliseconds) in sides.items():
        print(f"  {name:18}{rate:5.1f} a second, {rate / peer[0]:.1f} times the peer; CPU {milliseconds:.0f} ms each")


def main() -> None:
    plain = camera_photos(COUNT)
    compare("plain files", plain)
    compare("files with a camera's preview", with_previews(plain))
