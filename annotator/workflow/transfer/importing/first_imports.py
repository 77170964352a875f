"""The imports that the first run chose. They are repeated while indexing brings more photos, and end with it."""

from enum import StrEnum
from typing import assert_never

from annotator.formats.record import Record
from annotator.keywords import key
from annotator.people import owner_name
from annotator.project import Project
from annotator.project.kinds import Channel
from annotator.project.ledger import Ledger
from annotator.workflow.transfer.importing import imports
from annotator.workflow.transfer.importing.file_import import plan_photo_files
from annotator.workflow.transfer.importing.plan import Plan
from annotator.workflow.transfer.importing.record_import import plan_records
from annotator.workflow.transfer.options import Role
from annotator.workflow.transfer.photo_files import PhotoFiles


class FirstImport(StrEnum):
    METADATA = "metadata"
    FOLDERS = "folders"
    """Every folder above a photo is a keyword of it."""
    PLACES = "places"
    CLASS_FOLDERS = "class-folders"
    """The nearest folder that is named like a class is the photo's class."""


def import_indexed(project: Project, is_last: bool = False) -> None:
    """Import for the photos that are indexed by now. After the last time, even one that fails, there is no other."""
    chosen = project.settings.read().first_imports
    try:
        # Class folders go last, since it is only then clear whether the classes are all the keywords.
        for source in sorted(chosen, key=lambda source: source == FirstImport.CLASS_FOLDERS):
            plan = _plan(project, project.history.ledger(), FirstImport(source))
            imports.apply(project, plan, owner_name())
    finally:
        if chosen and is_last:
            project.settings.update(first_imports=[])


def _plan(project: Project, ledger: Ledger, source: FirstImport) -> Plan:
    match source:
        case FirstImport.METADATA | FirstImport.FOLDERS | FirstImport.PLACES:
            return plan_photo_files(project, ledger, PhotoFiles.of(project), Channel(source), Role.LABELS)
        case FirstImport.CLASS_FOLDERS:
            return plan_records(project, ledger, "folder names", _classes(project, ledger), Role.LABELS)
        case _:
            assert_never(source)


def _classes(project: Project, ledger: Ledger) -> list[Record]:
    """A record for each photo that lies in a class's folder, unless somebody has answered for that class.

    It is a label where the classes are all the keywords. Otherwise the photo has still to be asked about the others.
    """
    has_others = any(len(group.members) < len(ledger.counts) for group in ledger.groups)
    classes = {key(member): member for group in ledger.groups for member in group.members}
    records = []
    for path, photo in project.catalogue.paths(missing_too=False).items():
        named = [classes[folder] for folder in map(key, path.split("/")[:-1]) if folder in classes]
        if named and ledger.answer(photo, named[-1]) is None:
            records.append(Record(path, (named[-1],), partial=has_others, channel=Channel.FOLDERS))
    return records
