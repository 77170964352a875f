"""Index 12-megapixel JPEG files, beside Pillow with transformers. No side's start-up is timed."""

import subprocess
import sys
from pathlib import Path

from benchmarks.camera_files import camera_photos, with_previews
from benchmarks.places import PEER_PYTHON, PEERS, ROOT

COUNT = 96
_TIMED_INDEXING = """
import sys, tempfile, time
from PIL import Image
from annotator import Project
from annotator.features.kinds import ENCODERS
from annotator.workflow.indexing.scan import index

ENCODERS[sys.argv[2]].encode(Image.new("RGB", (1, 1)))
with tempfile.TemporaryDirectory() as scratch, Project(sys.argv[1], scratch, create=True) as project:
    started = time.perf_counter(), time.process_time()
    index(project, sys.argv[2:])
    print(time.perf_counter() - started[0], time.process_time() - started[1])
"""


def measured(command: list[str | Path]) -> tuple[float, float]:
    """Photos a second, and milliseconds of processor time a photo, from the two times that a command prints."""
    printed = subprocess.check_output(command, cwd=ROOT)
    seconds, processor_seconds = map(float, printed.split())
    return COUNT / seconds, 1000 * processor_seconds / COUNT


def compare(title: str, folder: Path) -> None:
    # Reading them here spares whichever side goes first the disk.
    megabytes = sum(len(file.read_bytes()) for file in folder.iterdir()) / COUNT / 10**6
    peer = measured([PEER_PYTHON, PEERS / "encoding.py", folder])
    sides = {
        "Annotator": measured([sys.executable, "-c", _TIMED_INDEXING, folder, "dinov2"]),
        "transformers": peer,
        "Annotator, siglip2": measured([sys.executable, "-c", _TIMED_INDEXING, folder, "siglip2"]),
    }
    print(f"Index {title}, of {megabytes:.1f} MB")
    for name, (rate, milliseconds) in sides.items():
        print(f"  {name:20}{rate:5.1f} a second, {rate / peer[0]:.1f} times the peer; CPU {milliseconds:.0f} ms each")


def main() -> None:
    plain = camera_photos(COUNT)
    compare("plain files", plain)
    compare("files with a camera's preview", with_previews(plain))
