"""A project's settings."""

import functools
import json
import logging
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any

from annotator import plugins
from annotator.project.database import Database


class Checks(StrEnum):
    """The share of check photos in a round."""

    AUTO = "auto"
    HALF = "half"
    NONE = "none"


class Targets(StrEnum):
    """Which photos the rounds aim at."""

    ALL = "all"
    TEST = "test"
    FOLDER = "folder"
    """Those in `Settings.target_folder`."""
    CHOSEN = "chosen"
    """`Settings.target_photos`."""


@dataclass(frozen=True)
class Settings:
    identity: str = ""
    """Random, so that a browser's unsent answers never reach another project on the same port."""
    seed: int = 0
    features: list[str] = field(default_factory=lambda: ["dinov2"])
    model: str = "detectors"
    strategy: str = "diverse"
    round_size: int = 20
    checks: Checks = Checks.AUTO
    targets: Targets = Targets.ALL
    target_folder: str = ""
    target_photos: list[int] = field(default_factory=list)
    is_study: bool = False
    """Whether the curves against random matter more than finishing. The rounds are then the strategy's alone."""
    curves_model: str = "clmfl"
    """The model that the learning curves are drawn for."""
    goal: float = 0.95
    """The F1 over all pairs that checks must show for the collection to count as finished."""
    precision: float = 0.9
    """The share of the guesses that should be right."""
    exports_guesses: bool = True
    """Whether the Export page adds the guesses. The command does so with --auto alone."""
    branch: str = ""
    """The keyword that guesses are put under in sidecars, copies and captions."""
    sidecar_name: str = ""
    """Like `branch`, it is that of the latest export, and serves the next unless that names another."""
    never_guess: list[int] = field(default_factory=list)
    """The keywords that only people give. They are stored ids, so that the mark follows a rename."""
    places: list[int] = field(default_factory=list)
    """The ids of the keywords that came from GPS positions. The model neither learns nor asks about them."""
    dropped_proposals: list[str] = field(default_factory=list)
    """The built-in keywords that are not to be proposed again."""
    has_adopted_proposals: bool = False
    overlap: int = 0
    """The percentage of photos that a second person labels too."""
    teach: str = ""
    """A keyword that the next round, and only that one, is about."""
    taught: dict[str, str] = field(default_factory=dict)
    """The keyword of each such round, by the round's number."""
    exclude: list[str] = field(default_factory=list)
    """The patterns of the sub-folders to leave out, besides the default ones."""
    left_out: list[str] = field(default_factory=list)
    """The sub-folders that were left out when the photos were last looked for."""
    is_set_up: bool = False
    """Whether the first run's question has been answered or skipped, or a preset or the demo has stood in for it."""
    first_imports: list[str] = field(default_factory=list)
    """The imports that the first run chose. They are repeated until every photo is indexed."""


PRESETS: dict[str, dict[str, Any]] = {
    "default": {
        "features": Settings().features,
        "model": Settings.model,
        "strategy": Settings.strategy,
        "is_study": False,
    },
    "paper": {"features": ["blobs"], "model": "clmfl", "strategy": "paper", "is_study": True},
}


@functools.cache
def _warn_once_of_default(kind: str, name: str) -> None:
    default = getattr(Settings, kind)
    logging.getLogger(__name__).warning(
        f"This project's {kind} is code of your own, which runs only if the app is started with --{kind} {name}. "
        f"Using {default} in its place; start the app with --{kind} {default} to keep that."
    )


class SettingsTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self) -> Settings:
        """The settings. The default stands in for a strategy or a model whose code this process has not been given."""
        with self._database.transaction(write=False) as connection:
            stored = {name: json.loads(value) for name, value in connection.execute("SELECT name, value FROM settings")}
        settings = Settings(**{item.name: stored[item.name] for item in fields(Settings) if item.name in stored})
        for kind in ("strategy", "model"):
            if plugins.is_missing(kind, getattr(settings, kind)):
                _warn_once_of_default(kind, getattr(settings, kind))
                settings = replace(settings, **{kind: getattr(Settings, kind)})
        return replace(settings, checks=Checks(settings.checks), targets=Targets(settings.targets))

    def update(self, **changes: Any) -> None:
        Settings(**changes)  # refuses an unknown name
        with self._database.transaction() as connection:
            rows = [(name, json.dumps(value)) for name, value in changes.items()]
            connection.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)
