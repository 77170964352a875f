"""Strategies and models from the user's own code, named as `file.py:name` or `module:name`.

Only a command's options reach `add_strategy` and `add_model`. A name in a project's settings or from a browser is
merely looked up, so it cannot run any code.
"""

import functools
import importlib
import importlib.util
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from annotator.errors import AnnotatorError, member
from annotator.file_names import typed_path

_added: set[tuple[str, str]] = set()
"""The kind and the name of all that this process has loaded."""


def add_strategy(name: str) -> None:
    """Make sure that STRATEGIES has this name."""
    from annotator.selection import STRATEGIES

    if is_missing("strategy", name):
        strategy = _load(name)
        if inspect.isclass(strategy) or not _takes(strategy, 3):
            raise AnnotatorError(f"{name} is not a strategy: that is a function of (pool, count, rng).")
        STRATEGIES[name] = strategy
        _added.add(("strategy", name))
    member(STRATEGIES, name, "strategy")


def add_model(name: str) -> None:
    """Make sure that MODELS has this name."""
    from annotator.models import MODELS
    from annotator.models.base import Model
    from annotator.models.classifier import Classifier

    if is_missing("model", name):
        found = _load(name)
        is_model = inspect.isclass(found) and issubclass(found, Model) and not inspect.isabstract(found)
        MODELS[name] = found if is_model else functools.partial(Classifier, estimator=_estimator(name, found))
        _added.add(("model", name))
    member(MODELS, name, "model")


def is_missing(kind: str, name: str) -> bool:
    """Whether a "strategy" or a "model" is the user's own code, and has not been loaded."""
    return ":" in name and (kind, name) not in _added


def _estimator(name: str, found: Any) -> Any:
    """The scikit-learn classifier that an object is, or that it makes."""
    from sklearn.base import BaseEstimator, is_classifier

    try:
        estimator = found() if _takes(found, 0) else found
    except Exception as error:
        raise AnnotatorError(f"Calling {name} failed with {type(error).__name__}: {error}") from error
    if not (isinstance(estimator, BaseEstimator) and is_classifier(estimator)):
        raise AnnotatorError(
            f"{name} is not a model: that is a scikit-learn classifier, or a class or function that makes one "
            "with no arguments."
        )
    return estimator


def _takes(function: Any, count: int) -> bool:
    """Whether it can be called with this many arguments."""
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True


def _load(name: str) -> Any:
    source, _, attribute = name.rpartition(":")
    is_file = source.endswith(".py")
    path = typed_path(source)
    if is_file and not path.is_file():
        raise AnnotatorError(f"Cannot load {name}: there is no file {path.absolute()}.")
    try:
        module = _run_file(path.resolve()) if is_file else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise AnnotatorError(f"Cannot load {name}: importing it failed with {type(error).__name__}: {error}") from error
    if not hasattr(module, attribute):
        raise AnnotatorError(f"Cannot load {name}: {source} has nothing called {attribute!r}.")
    return getattr(module, attribute)


@functools.cache
def _run_file(path: Path) -> ModuleType:
    """A file as a module. That is named by its path, so a `random.py` hides no other."""
    spec = importlib.util.spec_from_file_location(str(path), path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module  # dataclasses look their module up
    spec.loader.exec_module(module)
    return module
