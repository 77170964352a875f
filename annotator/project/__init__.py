"""The store: one SQLite file for a folder of photos."""

import logging
import secrets
from os import PathLike
from pathlib import Path
from typing import Self

from annotator.errors import AnnotatorError
from annotator.locations import default_project
from annotator.project.backups import Backups, is_sound
from annotator.project.catalogue import REPLACED, Catalogue
from annotator.project.database import Database, ProjectError
from annotator.project.draws import Draws
from annotator.project.history import History
from annotator.project.offers import Offers
from annotator.project.replacements import Replacements
from annotator.project.settings import SettingsTable


class Project:
    """The labels of the photos in `folder`, kept in `directory` (by default FOLDER/.annotator).

    The public `annotator.Project` adds the job's steps to it. The tables are internal.
    """

    def __init__(
        self, folder: str | PathLike[str], directory: str | PathLike[str] | None = None, *, create: bool = False
    ) -> None:
        self.folder = Path(folder).resolve()
        self.directory = Path(directory).resolve() if directory else default_project(self.folder)
        self.cache = self.directory / "cache"
        path = self.directory / "project.sqlite"
        self._backups = Backups(path)
        self.restored = ""
        """What the latest restore from the backup has cost, if this project has needed one."""
        self.restores = 0
        if self._backups.are_needed():
            self._restore()
        if not path.exists():
            self._make_room(create)
        self.database = Database(path, after_commit=self._backups.follow, recover=self._recover)
        self._backups.roll()
        self.catalogue = Catalogue(self.database)
        self.history = History(self.database, self.cache / "ledger.checkpoint")
        self.offers = Offers(self.database)
        self.draws = Draws(self.database)
        self.replacements = Replacements(self.database, self.history)
        self.settings = SettingsTable(self.database)
        if not self.settings.read().identity:
            self.settings.update(identity=secrets.token_hex(8))

    def labels(self) -> dict[str, list[str]]:
        """The keywords of each completely labelled photo, by its path from the folder. A replaced one has none."""
        labels = self.history.ledger().labels
        photos = [photo for photo in self.catalogue.photos() if not photo.path.endswith(REPLACED)]
        return {photo.path: sorted(labels[photo.id]) for photo in photos if photo.id in labels}

    def close(self) -> None:
        self.history.keep_checkpoint()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _recover(self, may_be_damaged: bool) -> None:
        """Restore the open project's file, unless what changed it was an ordinary write."""
        is_replaced = self._backups.have_lost_track()
        if is_replaced or (may_be_damaged and self._backups.show_damage()):
            self._restore(is_damaged=not (is_replaced and is_sound(self.directory / "project.sqlite")))
            self._backups.roll()

    def _restore(self, is_damaged: bool = True) -> None:
        self.restored = self._backups.restore(is_damaged)
        self.restores += 1
        logging.getLogger(__name__).warning(self.restored)

    def _make_room(self, create: bool) -> None:
        if not self.folder.is_dir():
            raise AnnotatorError(f"{self.folder} is not a folder. If it is on another drive, connect that drive.")
        if not create:
            raise AnnotatorError(
                f"There is no project in {self.directory}.",
                in_terminal="Start one with `annotator open` or `annotator index`, or name its place with --project.",
            )
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ProjectError(
                f"Cannot create {self.directory}: {error.strerror}.",
                in_terminal="Keep the project elsewhere with --project DIR.",
            ) from error
