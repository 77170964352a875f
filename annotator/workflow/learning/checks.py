"""The stored draws of random checks, in the rows and columns of a snapshot."""

from dataclasses import dataclass, replace

import numpy as np

from annotator.arrays import Bools, Indices, among, keyword_matrix, without
from annotator.evaluation.quality import Checked
from annotator.models.answers import YES
from annotator.project.draws import StoredDraw
from annotator.project.kinds import EntryKind
from annotator.selection.checks import Draw
from annotator.workflow.learning.derived import Derived
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.tabulating import answers


@dataclass(frozen=True)
class Batch:
    """A draw, and what has become of it."""

    stored: StoredDraw
    checked: Checked
    """A photo that was skipped or is gone has no yeses here, so its guesses count as wrong."""
    waiting: Indices
    """The photos that still lack their answers."""


def photos_between(snapshot: Snapshot, after: int = 0, through: int | None = None) -> Indices:
    """The rows of the present photos with ids in a range, but for a reference's test photos, which nobody answers."""
    collection = snapshot.collection
    ids = collection.ids[collection.present]
    is_inside = (ids > after) & (through is None or ids <= through)
    return without(collection.present[is_inside], collection.rows(snapshot.ledger.test_photos))


def _batches(snapshot: Snapshot) -> list[Batch]:
    """The draws that still speak for the collection, oldest first."""
    if not snapshot.draws:
        return []
    ledger = snapshot.ledger
    vocabulary = ledger.vocabulary
    made = [min(map(vocabulary.made_at, vocabulary.askable(name))) for name in snapshot.keywords]
    cleared = ledger.entries.where("kind", EntryKind.CLEAR).numbers("moment")
    newest = max([0, *made, *cleared])

    def holds(draw: StoredDraw) -> bool:
        """Not once there are keywords or photos that it could not meet, other guesses, or answers taken back."""
        return (
            draw.version >= newest
            and draw.basis == basis_of(snapshot)
            and all(action > draw.version for action in ledger.timeline.switched_after(draw.version))
            and len(photos_between(snapshot, draw.after, draw.through)) <= draw.population
            and len(snapshot.collection.rows(draw.photos)) == len(draw.photos)
        )

    return [_batch(snapshot, draw) for draw in snapshot.draws if holds(draw)]


batches = Derived(_batches)


def basis_of(snapshot: Snapshot) -> str:
    settings = snapshot.settings
    return repr((settings.precision, settings.never_guess, snapshot.collection.kinds))


def to_store(snapshot: Snapshot, after: int, draw: Draw | None) -> StoredDraw:
    """A draw among the photos `after` an id. With none, a note that people have answered all of those."""
    collection = snapshot.collection
    vocabulary = snapshot.ledger.vocabulary
    stored = StoredDraw(
        version=snapshot.ledger.version,
        basis=basis_of(snapshot),
        after=after,
        through=int(collection.ids[-1]),
        population=len(photos_between(snapshot, after)),
    )
    if draw is None:
        return stored

    def ids(table: Bools) -> list[list[int]]:
        return [[vocabulary.ids(snapshot.keywords[column])[0] for column in np.flatnonzero(row)] for row in table]

    return replace(
        stored,
        photos=collection.photos(draw.photos),
        weights=draw.weights.tolist(),
        claimed=ids(draw.claimed),
        sure=ids(draw.is_sure),
        heaviest=draw.heaviest,
        believed=draw.believed,
    )


def _batch(snapshot: Snapshot, stored: StoredDraw) -> Batch:
    ledger = snapshot.ledger
    collection = snapshot.collection

    def table(ids: list[list[int]]) -> Bools:
        return keyword_matrix(list(map(ledger.vocabulary.names, ids)), snapshot.keywords)

    rows = collection.rows(stored.photos)
    weights = np.array(stored.weights)
    draw = Draw(rows, weights, stored.heaviest, table(stored.claimed), table(stored.sure), stored.believed)
    given = answers(snapshot)
    waiting = among(without(rows, given.complete), collection.present)
    if len(waiting):
        skips = ledger.entries.after(stored.version).where("kind", EntryKind.SKIP).numbers("photo").tolist()
        waiting = without(waiting, collection.rows([*ledger.skipped, *skips]))
    return Batch(stored, Checked(draw, given.states(rows) >= YES), waiting)
