"""What it takes to repeat a run: its commands, and the versions that it ran with."""

import platform
import shlex
from importlib.metadata import version
from pathlib import Path
from typing import Any

_PACKAGES = ("clm-annotator", "numpy", "scipy", "scikit-learn", "onnxruntime", "pillow")


def command_line(name: str, folder: Path, options: dict[str, Any]) -> str:
    """A line for the shell that runs a command."""
    return f"{shlex.join(['annotator', name, str(folder)])} {flags(options)}".rstrip()


def flags(options: dict[str, Any]) -> str:
    """Options as the shell takes them. One that is None is left out, and a list repeats its flag."""
    words = []
    for option, given in options.items():
        if given is None:
            continue
        flag = "--" + option.replace("_", "-")
        values = given if isinstance(given, list | tuple) else [given]
        for value in values:
            words += [flag, str(value)]
    return shlex.join(words)


def versions() -> dict[str, str]:
    """Those of Python and of the packages that a result depends on."""
    return {"python": platform.python_version()} | {package: version(package) for package in _PACKAGES}
