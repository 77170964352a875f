"""One app for each project. The system holds the lock, so a crash releases it."""

import contextlib
from pathlib import Path

from filelock import FileLock, Timeout

from annotator.errors import AnnotatorError
from annotator.ui.server.private import private_path, write_private


class AppLock:
    """The right to serve the project in a directory."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._lock = FileLock(directory / "app.lock", blocking=False)

    def take(self) -> None:
        """Refuse if another app has the project. One that is not made yet, or cannot be written, needs no lock."""
        if self._lock.is_locked or not self._directory.is_dir():
            return
        with contextlib.suppress(OSError):
            try:
                self._lock.acquire()
            except Timeout as error:
                raise AnnotatorError(
                    f"The project in {self._directory} is already open {self._whereabouts()}\n"
                    "Use that one, or stop it first."
                ) from error
            self._address.unlink(missing_ok=True)

    def publish(self, link: str) -> None:
        """Leave the owner's link for a second app to name."""
        with contextlib.suppress(AnnotatorError):
            write_private(self._address, link)

    def close(self) -> None:
        self._lock.release()

    @property
    def _address(self) -> Path:
        return private_path(self._directory, "app.address")

    def _whereabouts(self) -> str:
        try:
            return f"at {self._address.read_text(encoding='utf-8')}"
        except OSError:
            return "in an app that is still starting, or in another account's."
