"""The first run: what a folder has to offer, and setting its project up for a job."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from annotator.errors import AnnotatorError
from annotator.features.kinds import ENCODERS, TEXT_KIND, text_kind
from annotator.formats.keyword_list import as_lines, from_lines
from annotator.images.find import find_photos
from annotator.images.layouts import telling_folders
from annotator.people import Person
from annotator.project import Project
from annotator.project.groups import FEWEST_MEMBERS
from annotator.workflow.indexing.excluding import exclusions_of
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.scheduling import start_indexing
from annotator.workflow.rounds.offering import change_settings
from annotator.workflow.transfer.importing.file_import import has_keywords, has_positions
from annotator.workflow.transfer.importing.first_imports import FirstImport
from annotator.workflow.vocabulary import upkeep
from annotator.workflow.workspace import Workspace

_SHOWN_FOLDERS = 5


class Purpose(StrEnum):
    LIBRARY = "library"
    CLASSES = "classes"
    STUDY = "study"


@dataclass(frozen=True)
class Findings:
    """What there is to offer for a folder."""

    photos: int
    has_keywords: bool
    has_positions: bool
    folders: int
    """How many differently named sub-folders hold photos."""
    fullest_folders: list[str]
    text_encoder: str
    """The title of the one that the project has, or else of the one to offer."""
    has_text_encoder: bool
    """Whether it is switched on already."""
    text_encoder_megabytes: int
    """What is left to download of it."""
    default_megabytes: int
    """What is left to download of the encoders that are switched on."""


@dataclass(frozen=True)
class Setup:
    """The answer to the first run's question. The defaults change nothing, which is how it is skipped."""

    purpose: Purpose = Purpose.LIBRARY
    keywords: Annotated[str, Field(max_length=1_000_000)] = ""
    """A pasted list."""
    imports_metadata: bool = False
    imports_folders: bool = False
    imports_places: bool = False
    wants_text_encoder: bool = False
    studies_classes: bool = False
    """Whether a study's list is one of classes."""

    @property
    def has_classes(self) -> bool:
        return self.purpose == Purpose.CLASSES or (self.purpose == Purpose.STUDY and self.studies_classes)

    @property
    def lines(self) -> str:
        """Two classes that were taken for one would spoil every answer for either, so each comma parts them."""
        return as_lines(self.keywords, any_comma=self.has_classes)


def is_due(workspace: Workspace, snapshot: Snapshot, person: Person) -> bool:
    """Whether to ask this person what the job is."""
    is_empty = not snapshot.ledger.entries and not snapshot.ledger.counts
    return person.is_owner and is_empty and not snapshot.settings.is_set_up and not workspace.is_demo


def findings(project: Project) -> Findings:
    """It needs no index, so it is complete while indexing has only begun."""
    exclusions = exclusions_of(project)
    paths = find_photos(project.folder, exclusions).files
    folders = _folder_names(paths)
    features = project.settings.read().features
    offered = text_kind(features) or TEXT_KIND
    return Findings(
        photos=len(paths),
        has_keywords=has_keywords(project.folder, exclusions),
        has_positions=has_positions(project.folder, exclusions),
        folders=len(folders),
        fullest_folders=folders[:_SHOWN_FOLDERS],
        text_encoder=ENCODERS[offered].title,
        has_text_encoder=offered in features,
        text_encoder_megabytes=_left_to_download([offered]),
        default_megabytes=_left_to_download(features),
    )


def set_up(workspace: Workspace, who: str, setup: Setup) -> None:
    """Store the choices, all or none, and start the work that they need in the background."""
    project = workspace.project
    imports = _imports(setup)
    classes = _classes(project, setup) if setup.has_classes else []
    with project.database.transaction():
        settings = project.settings.read()
        added = [TEXT_KIND] if setup.wants_text_encoder and not text_kind(settings.features) else []
        if classes:
            upkeep.group(project, who, upkeep.GROUP, *classes)
        upkeep.add(project, who, setup.lines)
        is_study = settings.is_study or setup.purpose == Purpose.STUDY
        change_settings(project, features=settings.features + added, is_study=is_study)
        project.settings.update(is_set_up=True, first_imports=imports)
    if imports or added:
        workspace.has_keywords_to_import &= not setup.imports_metadata
        start_indexing(workspace, added)


def _imports(setup: Setup) -> list[FirstImport]:
    imports = []
    if setup.imports_folders:
        imports.append(FirstImport.CLASS_FOLDERS if setup.has_classes else FirstImport.FOLDERS)
    if setup.imports_metadata:
        imports.append(FirstImport.METADATA)
    if setup.imports_places and not setup.has_classes:
        imports.append(FirstImport.PLACES)
    return imports


def _classes(project: Project, setup: Setup) -> list[str]:
    """The pasted list, or else the folder names if those were chosen."""
    classes = list(from_lines(setup.lines).meanings)
    if not classes and setup.imports_folders:
        classes = _folder_names(find_photos(project.folder, exclusions_of(project)).files)
    if len(classes) < FEWEST_MEMBERS:
        raise AnnotatorError("Sorting needs at least two classes. Write each on a line of its own.")
    return classes


def _folder_names(paths: Iterable[str]) -> list[str]:
    """The names of the sub-folders that hold photos themselves, the fullest first."""
    counts = Counter(names[-1] for names in telling_folders(sorted(paths)).values() if names)
    return [name for name, _ in counts.most_common()]


def _left_to_download(kinds: Iterable[str]) -> int:
    encoders = [ENCODERS[kind] for kind in kinds if kind in ENCODERS]
    return sum(encoder.download_megabytes for encoder in encoders if not encoder.is_downloaded)
