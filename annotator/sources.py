"""Where a photo's keywords come from."""

from enum import StrEnum


class Source(StrEnum):
    """Who gave some keywords. The values stand in project files and in exports."""

    HUMAN = "human"
    MODEL = "model"
    """A guess. It is exported, but never stored as an answer."""
    SIMULATED = "simulated"
    """Copied from a reference, as the demo does."""
