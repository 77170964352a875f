"""Which classes the model mistakes for which: people's class against its own, with that answer held out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Indices, among, in_blocks, indices
from annotator.errors import AnnotatorError
from annotator.models.answers import YES
from annotator.project.groups import Group
from annotator.workflow.learning.derived import Derived
from annotator.workflow.learning.learned import detectors
from annotator.workflow.learning.snapshot import Snapshot


@dataclass(frozen=True)
class Mixups:
    """The answered photos of one group."""

    group: str
    classes: list[str]
    """The members and, last, none of them."""
    photos: Indices
    said: Indices
    taken_for: Indices
    """For each photo, the place in `classes` of people's answer and of the model's."""

    @property
    def counts(self) -> NDArray[np.intp]:
        """People's classes by the model's, (n_classes, n_classes)."""
        size = len(self.classes)
        return np.bincount(size * self.said + self.taken_for, minlength=size**2).reshape(size, size)


def _mixups(snapshot: Snapshot) -> list[Mixups]:
    return [_of_group(snapshot, group) for group in snapshot.ledger.groups]


mixups = Derived(_mixups)


def photos_behind(snapshot: Snapshot, said: str, taken_for: str) -> Indices:
    """The rows of a cell. With only one of its classes, those of a whole line of cells."""
    for each in mixups(snapshot):
        if {said, taken_for} <= {*each.classes, ""}:
            names = np.array(each.classes)
            is_said = (names[each.said] == said) | (not said)
            is_taken_for = (names[each.taken_for] == taken_for) | (not taken_for)
            return each.photos[is_said & is_taken_for]
    raise AnnotatorError(f"No one-of group has {' and '.join(filter(None, [said, taken_for]))}. Check the spelling.")


def _of_group(snapshot: Snapshot, group: Group) -> Mixups:
    model = detectors(snapshot)
    columns = [snapshot.column[member] for member in group.members]
    classes = [*group.members, f"no {group.name}"]
    photos = among(model.answers.answering(columns), snapshot.collection.present)
    if not len(photos):
        return Mixups(group.name, classes, photos, indices(), indices())

    def likeliest(chances: NDArray[np.floating] | NDArray[np.bool_]) -> Indices:
        return np.column_stack([chances, 1 - chances.sum(axis=1)]).argmax(axis=1)

    width = len(snapshot.keywords)
    said = in_blocks(lambda rows: likeliest(model.answers.states(rows)[:, columns] >= YES), photos, width)
    taken_for = in_blocks(lambda rows: likeliest(model.scores(rows)[:, columns]), photos, width)
    return Mixups(group.name, classes, photos, said, taken_for)
