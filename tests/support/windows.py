"""Windows' rule that an open file can be neither deleted nor replaced, on any system.

To hold other tests to it: pytest -p tests.support.windows
"""

import inspect
import os
import sys
from pathlib import Path

import psutil
import pytest

import annotator


class SharingViolation(PermissionError):
    winerror = 32


def refuse_open_files(monkeypatch):
    """Make the product's renames and deletions fail on a file that this process has open or mapped."""

    def guarded(function):
        def call(*paths, **options):
            if _is_called_by_the_product():
                process = psutil.Process()
                held = {file.path for file in process.open_files()}
                if sys.platform == "linux":
                    held |= {mapped.path for mapped in process.memory_maps()}
                for path in held.intersection(map(os.path.realpath, paths)):
                    raise SharingViolation(13, "The file is being used by another process", path)
            return function(*paths, **options)

        return call

    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))


def _is_called_by_the_product():
    """A test may still play the part of another program, or of a failing disk."""
    ours = (Path(annotator.__file__).parent, Path(__file__).parents[1])
    files = (Path(frame.filename) for frame in inspect.stack(0) if frame.filename != __file__)
    nearest = next((file for file in files if any(map(file.is_relative_to, ours))), None)
    return nearest is not None and nearest.is_relative_to(ours[0])


@pytest.fixture(autouse=True)
def _as_on_windows(monkeypatch):
    refuse_open_files(monkeypatch)
