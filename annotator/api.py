"""The public `Project`: the whole job from Python, by the functions that the app and the commands call."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from os import PathLike
from typing import Any

import pandas as pd

from annotator import project as stored
from annotator.formats.table import ANSWERS_HEADER
from annotator.people import Person, owner_name
from annotator.workflow.indexing import scan
from annotator.workflow.learning.learned import refitted
from annotator.workflow.live import operations, steps
from annotator.workflow.live.steps import Step
from annotator.workflow.progress import report
from annotator.workflow.progress.account import account
from annotator.workflow.rounds.offering import set_goal
from annotator.workflow.transfer.exporting.dispatch import ExportRequest
from annotator.workflow.transfer.importing.dispatch import ImportRequest
from annotator.workflow.vocabulary import upkeep

Place = str | PathLike[str]


class Project(stored.Project):
    """The photos in `folder` and their keywords, which are kept in `directory` (by default FOLDER/.annotator).

    The methods that are defined here are public, and so are `labels`, `close` and use in a `with` block.
    """

    def __init__(self, folder: Place, directory: Place | None = None, *, create: bool = True) -> None:
        super().__init__(folder, directory, create=create)
        self._operations = operations.Operations(self)
        self._person = Person(owner_name(), is_owner=True)

    def index(
        self,
        features: Place | Sequence[Place] = (),
        *,
        exclude: str | Sequence[str] = (),
        clear_excludes: bool = False,
        scheduler: str | None = None,
    ) -> dict[str, Any]:
        """Find the photos and compute their features, which the project remembers. Returns the keys of `status`."""
        self._operations.remember_excludes(_listed(exclude), clear_excludes)
        self._operations.index(_listed(features), scheduler)
        return scan.status(self)

    def add_keywords(self, keywords: str | Iterable[str], group: str | None = None) -> None:
        """List keywords. With `group` they are classes, and join the members that it has."""
        names = _listed(keywords)
        if group is None:
            upkeep.add_names(self, self._person.name, names)
        else:
            upkeep.add_members(self, self._person.name, group, names)

    def set_goal(self, goal: float) -> None:
        """How right the collection must be shown to be, as a share such as 0.95."""
        set_goal(self, goal)

    def next_step(self) -> Step | None:
        """What Continue would ask now. None once the goal is shown to be reached, or nothing is left to ask."""
        return steps.upcoming(self._operations.workspace(), self._person)

    def answer(self, step: Step, answers: steps.Given) -> None:
        """Store which of the step's keywords each photo has: all of the answers, or none after an error.

        A photo that is left out is asked about again. In a step of labels, a new keyword is listed, and None skips.
        """
        steps.answer(self, self._person, step, answers)

    def quality(self) -> dict[str, Any]:
        """The `quality` of `status --quality`."""
        return report.summary(account(refitted(self._operations.snapshot())))

    def table(self) -> pd.DataFrame:
        """The rows of `export --auto --format answers`: one for each yes and each guess."""
        rows = self.export(format="answers", auto=True)
        return pd.DataFrame(rows, columns=ANSWERS_HEADER).astype({"probability": float})

    def import_labels(
        self,
        file: Place | None = None,
        *,
        exclude: str | Sequence[str] = (),
        clear_excludes: bool = False,
        **options: Any,
    ) -> dict[str, Any]:
        """As `import`, whose --as is `as_` or `role`, and --from `from_` or `source`. Returns what --json prints."""
        request = ImportRequest(file=file, **{_IMPORT_NAMES.get(name, name): value for name, value in options.items()})
        request.require_no_change_of_excludes(bool(exclude or clear_excludes))
        if request.undo:
            return {"undone": self._operations.undo_import(request.dry_run)}
        self._operations.remember_excludes(_listed(exclude), clear_excludes)
        return self._operations.import_labels(request).summary()

    def search(self, query: str, limit: int = 20) -> list[dict[str, Any]]:
        """The `image` and `score` of the photos that best fit some keywords or, with siglip2, any text."""
        return self._operations.search(query, limit)

    def export(self, format: str = "csv", output: Place | None = None, **options: Any) -> Any:
        """As `export`. Returns what --json prints: the rows of a table with no `output`, or else what was written."""
        exported = self._operations.export(ExportRequest(format=format, output=output, **options))
        result = list(exported.table.rows) if exported.table else asdict(exported.outcome)
        return json.loads(json.dumps(result))  # lists and strings, in place of our tuples and enums


_IMPORT_NAMES = {"as": "role", "as_": "role", "from": "source", "from_": "source"}


def _listed(given: Place | Iterable[Place]) -> list[str]:
    """One name stands for a list of it, and not for its letters."""
    return [str(given)] if isinstance(given, str | PathLike) else [str(each) for each in given]
