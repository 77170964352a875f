"""Which names people go by."""

import time

from annotator.project.history import History
from annotator.workflow.rounds.leases import LEASE_SECONDS


class Names:
    """The names in use: those in the history, and those of guests whose browsers were heard from lately."""

    def __init__(self) -> None:
        self._heard_at: dict[str, float] = {}

    def note_present(self, name: str) -> None:
        self._heard_at[name] = time.monotonic()

    def in_use(self, name: str, history: History) -> str | None:
        """A name as its bearer spells it, if somebody has it in any letter case."""
        since = time.monotonic() - LEASE_SECONDS
        present = [guest for guest, at in self._heard_at.copy().items() if at > since]
        alike = [known for known in history.authors() + present if known.casefold() == name.casefold()]
        return name if name in alike else next(iter(alike), None)
