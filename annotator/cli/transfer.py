"""import: keywords in."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotator.cli.photos import clear_excludes_option, exclude_option, open_for_indexing, operations_on
from annotator.cli.shared import (
    RegistryChoice,
    folder_argument,
    json_option,
    project_option,
    show,
    warn,
)
from annotator.locations import default_project
from annotator.people import Person, owner_name
from annotator.workflow.transfer.options import Role

if TYPE_CHECKING:
    from annotator.project import Project
    from annotator.workflow.transfer.importing.plan import Plan

_UNMATCHED_SHOWN = 20

dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")


@click.command("import")
@folder_argument
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option(
    "--as",
    "role",
    type=click.Choice([role.value for role in Role]),
    default="labels",
    help="What the keywords are.",
)
@click.option(
    "--from",
    "source",
    type=RegistryChoice("annotator.workflow.transfer.importing.file_import:CHANNELS"),
    default="metadata",
    help="With no FILE: the photos and their sidecars, .txt files, folder names, or GPS positions.",
)
@click.option("--complete", is_flag=True, help="Take the keywords for whole labels: a no for every other keyword.")
@click.option(
    "--separator",
    type=click.Choice([";", ",", "|", " "]),
    metavar="CHARACTER",
    help="Between keywords in a cell: ; , | or a space.",
)
@click.option(
    "--encoding", help="Of a text file or captions that are neither Unicode nor Windows-1252, such as cp1251."
)
@click.option("--image-column", metavar="NAME", help="The column of a table that names the photo.")
@click.option(
    "--keyword-column",
    metavar="NAME",
    multiple=True,
    help="A column that lists keywords, or has a 0 or 1 for one. Repeat it for several.",
)
@exclude_option
@clear_excludes_option
@click.option("--undo", is_flag=True, help="Take back the latest import.")
@dry_run_option
@project_option
@json_option
def import_labels(
    folder: Path, exclude: tuple[str, ...], clear_excludes: bool, directory: Path | None, as_json: bool, **options: Any
) -> None:
    """Read labels, a reference or a keyword list from FILE, or with no FILE from the photos themselves.

    FILE is CSV, Excel, JSON Lines, COCO, or an export of Label Studio, CVAT or FiftyOne. Or it is a folder of
    sidecars, captions or Pascal VOC files.
    """
    from annotator.project import Project
    from annotator.workflow.transfer.importing.dispatch import ImportRequest

    request = ImportRequest(**options)
    dry_run = request.dry_run
    if dry_run and not request.undo and not (directory or default_project(folder)).exists():
        directory = Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory()))
    else:
        request.require_no_change_of_excludes(bool(exclude or clear_excludes))
    if request.undo:
        with Project(folder, directory) as project:
            _warn_of_undo(project)
            summary = operations_on(project).undo_import(dry_run)
        show({"undone": summary}, as_json, f"{'Would take' if dry_run else 'Took'} back {summary}.")
        return
    with open_for_indexing(folder, directory) as project:
        operations = operations_on(project)
        operations.remember_excludes(exclude, clear_excludes)
        plan = operations.import_labels(request)
    _warn_about(plan)
    if request.data is None and not (plan.has_changes or plan.unchanged or plan.from_model):
        warn(f"There are no keywords in {plan.origin}. --from chooses between metadata, captions and folders.")
    show(plan.summary(), as_json, f"{'Would import' if dry_run else 'Imported'} {plan.sentence()}")


def _warn_about(plan: "Plan") -> None:
    for line in [*plan.encoding_notices("with --encoding"), *plan.problems]:
        warn(line)
    for row in plan.unmatched[:_UNMATCHED_SHOWN]:
        warn(f"Row {row['row']}, {row['image']}: {row['reason']}.")
    if len(plan.unmatched) > _UNMATCHED_SHOWN:
        warn(f"{plan.why_unmatched()} --json lists them all.")


def _warn_of_undo(project: "Project") -> None:
    """Say where taking back the latest import cannot leave later actions as they were meant."""
    from annotator.project.kinds import ActionKind
    from annotator.workflow.history.undo_preview import preview

    latest = [action.id for action in project.history.latest(ActionKind.IMPORT, 1)]
    for warning in preview(project, Person(owner_name(), is_owner=True), latest).warnings:
        warn(warning)


COMMANDS = [import_labels]
