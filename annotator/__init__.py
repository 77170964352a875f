"""Put keywords on a photo collection. The names in `__all__` are public; see docs/reference/python.md."""

# ruff: noqa: F405
import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from annotator._public import *  # noqa: F403

# onnxruntime and the Hugging Face client report to their makers unless told not to, and read that when they are
# imported. Every process that runs our code passes here first, Dask's and joblib's workers too.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

__all__ = [
    "MODELS",
    "STRATEGIES",
    "AnnotatorError",
    "Dataset",
    "Features",
    "Pool",
    "Project",
    "Protocol",
    "Step",
    "annotate",
    "load_dataset",
    "load_model",
    "simulate",
]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `annotator --help` does not wait for numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'annotator' has no attribute {name!r}")
    return getattr(importlib.import_module("annotator._public"), name)
