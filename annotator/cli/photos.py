"""index and status: the photos of a folder."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.cli.shared import features_option, folder_argument, json_option, progress_bar, project_option, show, warn

if TYPE_CHECKING:
    from annotator.project import Project


def open_for_indexing(folder: Path, directory: Path | None) -> "Project":
    """A folder with no photos is refused before anything is created in it."""
    from annotator.project import Project
    from annotator.workflow.indexing import photos_in

    if not (directory or folder / ".annotator").is_dir():
        photos_in(folder)
    return Project(folder, directory, create=True)


@click.command()
@folder_argument
@features_option
@project_option
@json_option
def index(folder: Path, features: tuple[str, ...], directory: Path | None, as_json: bool) -> None:
    """Find the photos and compute their features, without a browser. The project remembers --features."""
    from annotator.features.kinds import resolved
    from annotator.workflow import indexing

    chosen = resolved(features)
    with open_for_indexing(folder, directory) as project:
        kinds = chosen or project.settings.read().features
        with progress_bar("Indexing") as report:
            indexing.index(project, kinds, report)
        project.settings.update(features=kinds)
        if lacking := indexing.without_features(project):
            warn(f"Photos with no vector are not offered for labelling: {len(lacking):,}, such as {lacking[0]}.")
        _show_status(project, as_json)


@click.command()
@folder_argument
@project_option
@json_option
def status(folder: Path, directory: Path | None, as_json: bool) -> None:
    """Count the photos, labels and keywords, and list unreadable files."""
    from annotator.project import Project

    with Project(folder, directory) as project:
        _show_status(project, as_json)


def _show_status(project: "Project", as_json: bool) -> None:
    from annotator.workflow import indexing

    counts = indexing.status(project)
    numbers = counts | {"unreadable": len(counts["unreadable"])}
    lines = [f"{name.replace('_', ' ').capitalize():<16}{number:>8,}" for name, number in numbers.items()]
    show(counts, as_json, "\n".join(lines + [f"  {file['path']}: {file['reason']}" for file in counts["unreadable"]]))


COMMANDS = [index, status]
