"""The choices that an import or an export offers. It imports no numpy, so that the commands can list them."""

from enum import StrEnum


class Role(StrEnum):
    """What the keywords of an import are taken for."""

    LABELS = "labels"
    REFERENCE = "reference"
    VOCABULARY = "vocabulary"


class SidecarName(StrEnum):
    """How a sidecar is named after its photo."""

    FULL = "full"
    """name.ext.xmp"""
    STEM = "stem"
    """name.xmp"""
