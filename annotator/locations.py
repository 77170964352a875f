"""Where the program finds its own files and keeps the user's."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A checkout has app.py, pages/ and sample_data/ beside the package; a wheel carries them inside it.
BUNDLED = _PACKAGE.parent if (_PACKAGE.parent / "sample_data").is_dir() else _PACKAGE / "bundled"
STATIC = _PACKAGE / "ui" / "static"
SAMPLE_DATA = BUNDLED / "sample_data"


def user_cache() -> Path:
    """Encoders and the features of data sets. It may be deleted at any time."""
    return Path(os.environ.get("ANNOTATOR_CACHE") or platformdirs.user_cache_dir("clm-annotator"))


def default_project(folder: Path) -> Path:
    return folder / ".annotator"


def user_data() -> Path:
    return platformdirs.user_data_path("clm-annotator")


def demo_project() -> Path:
    return user_data() / "demo"
