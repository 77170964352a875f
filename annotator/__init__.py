"""Put keywords on a photo collection. The names in `__all__` are public; docs/python.md shows them at work."""

# ruff: noqa: F405
import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from annotator._public import *  # noqa: F403

__all__ = [
    "MODELS",
    "STRATEGIES",
    "AnnotatorError",
    "Dataset",
    "Features",
    "Pool",
    "Project",
    "Protocol",
    "annotate",
    "load_dataset",
    "simulate",
]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `annotator --help` does not wait for numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'annotator' has no attribute {name!r}")
    return getattr(importlib.import_module("annotator._public"), name)
