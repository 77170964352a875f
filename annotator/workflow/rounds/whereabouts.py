"""Where a photo was taken, in a few words."""

from annotator.people import Person
from annotator.project import Project
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.transfer.importing.gazetteer import gazetteer
from annotator.workflow.transfer.importing.place_import import position_inside


def whereabouts(project: Project, snapshot: Snapshot, photo: int, person: Person) -> str:
    """Such as "Paris, France", or empty. A position is read only if it was not imported, and never for a guest."""
    ledger = snapshot.ledger
    imported = ledger.keywords_of(photo) & ledger.vocabulary.names(snapshot.settings.places)
    if imported:
        return _town_and_country(max(imported))
    path = project.catalogue.path(photo)
    position = position_inside(project.folder / path) if path and person.is_owner else None
    if position is None:
        return ""
    place = gazetteer().place(position)
    return _town_and_country(place) if place else f"{position.latitude:.3f}, {position.longitude:.3f}"


def _town_and_country(place: str) -> str:
    levels = place.split("|")
    return f"{levels[-1]}, {levels[1]}" if levels[2:] else levels[-1]
