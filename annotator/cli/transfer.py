"""import and export: keywords in and out."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, assert_never

import click

from annotator.cli.photos import follow_files, open_for_indexing
from annotator.cli.shared import (
    RegistryChoice,
    RegistryOption,
    folder_argument,
    json_option,
    progress_bar,
    project_option,
    show,
    warn,
)
from annotator.errors import AnnotatorError
from annotator.locations import default_project
from annotator.people import Person, owner_name
from annotator.workflow.transfer.options import Role, SidecarName

if TYPE_CHECKING:
    from annotator.project import Project
    from annotator.workflow.transfer.export_formats.base import TableFormat
    from annotator.workflow.transfer.exporting import Outcome, ProjectKeywords
    from annotator.workflow.transfer.importing import Plan

_FORMATS = "annotator.workflow.transfer.export_formats:FORMATS"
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
    type=RegistryChoice("annotator.workflow.transfer.file_import:CHANNELS"),
    default="metadata",
    help="With no FILE: the photos and their sidecars, .txt files, or folder names.",
)
@click.option(
    "--separator",
    type=click.Choice([";", ",", "|", " "]),
    metavar="CHARACTER",
    help="Between keywords in a cell: ; , | or a space.",
)
@click.option(
    "--encoding", help="Of a text file or captions that are neither Unicode nor Windows-1252, such as cp1251."
)
@click.option("--undo", is_flag=True, help="Take back the latest import.")
@dry_run_option
@project_option
@json_option
def import_labels(
    folder: Path,
    file: Path | None,
    role: str,
    source: str,
    undo: bool,
    dry_run: bool,
    directory: Path | None,
    as_json: bool,
    separator: str | None,
    encoding: str | None,
) -> None:
    """Read labels, a reference or a keyword list from FILE, or with no FILE from the photos themselves.

    FILE is CSV, Excel, JSON Lines, COCO or a Label Studio export, or a folder of sidecars or captions.
    """
    from annotator.formats.reading import load
    from annotator.project import Project
    from annotator.project.kinds import Channel
    from annotator.workflow.indexing import scan
    from annotator.workflow.transfer import importing
    from annotator.workflow.transfer.file_import import plan_photo_files
    from annotator.workflow.transfer.photo_files import PhotoFiles

    if undo:
        with Project(folder, directory) as project:
            _warn_of_undo(project)
            summary = importing.undo_latest(project, owner_name(), dry_run)
        show({"undone": summary}, as_json, f"{'Would take' if dry_run else 'Took'} back {summary}.")
        return
    data = load(file) if file and not file.is_dir() else None
    if dry_run and not (directory or default_project(folder)).exists():
        directory = Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory()))
    with open_for_indexing(folder, directory) as project:
        with progress_bar("Finding photos") as report:
            scan.index(project, [], report)
        ledger = project.history.ledger()
        with progress_bar("Reading") as report:
            if file and data is not None:
                plan = importing.plan_file(project, ledger, file.name, data, Role(role), separator, encoding)
            else:
                files = PhotoFiles.of(project, file, encoding)
                plan = plan_photo_files(project, ledger, files, Channel(source), Role(role), report)
        if not dry_run:
            importing.apply(project, plan, owner_name())
    _warn_about(plan)
    if data is None and not (plan.has_changes or plan.unchanged or plan.from_model):
        warn(f"There are no keywords in {plan.origin}. --from chooses between metadata, captions and folders.")
    show(plan.summary(), as_json, f"{'Would import' if dry_run else 'Imported'} {plan.sentence()}")


def _warn_about(plan: "Plan") -> None:
    for line in [*plan.encoding_notices("with --encoding"), *plan.problems]:
        warn(line)
    for row in plan.unmatched:
        warn(f"Row {row['row']}, {row['image']}: {row['reason']}.")


@click.command()
@folder_argument
@click.option(
    "--format",
    "format_name",
    type=RegistryChoice(_FORMATS, case_sensitive=False),
    default="csv",
    metavar="FORMAT",
    cls=RegistryOption,
    registry=_FORMATS,
    describe=lambda export_format: f"{export_format.title}.",
    help="What to write.",
)
@click.option(
    "--output", "destination", type=click.Path(), help="A table's file, or the folder for sidecars, captions or copies."
)
@click.option("--auto", is_flag=True, help="Add the model's keywords for the photos that have no label.")
@click.option(
    "--min-probability", type=click.FloatRange(0, 1), help="With --auto: only keywords this sure, such as 0.9."
)
@click.option(
    "--sidecar-name",
    type=click.Choice([name.value for name in SidecarName]),
    help="name.ext.xmp, or name.xmp as Lightroom wants it.",
)
@dry_run_option
@project_option
@json_option
def export(
    folder: Path,
    format_name: str,
    destination: str | None,
    auto: bool,
    min_probability: float | None,
    sidecar_name: str | None,
    dry_run: bool,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Write people's keywords, and with --auto the model's too. Tables go to stdout, other files beside the photos."""
    from annotator.project import Project
    from annotator.workflow.learning import predictions
    from annotator.workflow.transfer import exporting
    from annotator.workflow.transfer.export_formats import FORMATS
    from annotator.workflow.transfer.export_formats.base import PhotoFileFormat, TableFormat
    from annotator.workflow.transfer.file_export import FileExport, export_files
    from annotator.workflow.workspace import fully_indexed

    if destination == "-":
        destination = None
    if min_probability is not None and not (auto and 0 <= min_probability <= 1):
        raise click.UsageError(
            "--min-probability is a number from 0 to 1 about the model's keywords, so it needs --auto."
        )
    with Project(folder, directory) as project, progress_bar("Exporting") as report:
        follow_files(project)
        ledger = project.history.ledger()
        automatic = {}
        if auto:
            snapshot = fully_indexed(project, report)
            ledger = snapshot.ledger
            automatic = predictions.automatic_keywords(snapshot, min_probability)
            warn(predictions.coverage(automatic))
        keywords = exporting.ProjectKeywords(project, ledger, automatic)
        match FORMATS[format_name]:
            case TableFormat() as table:
                if not destination:
                    _print_table(keywords, table, as_json)
                    return
                outcome = exporting.export_table(keywords, table, exporting.table_path(destination, table), dry_run)
            case PhotoFileFormat() as file_format:
                output = Path(destination) if destination else None
                naming = SidecarName(sidecar_name) if sidecar_name else None
                outcome = export_files(keywords, FileExport(file_format, output, naming, dry_run), owner_name(), report)
            case unknown:
                assert_never(unknown)
    _print_outcome(outcome, dry_run, as_json)


def _print_table(keywords: "ProjectKeywords", table: "TableFormat", as_json: bool) -> None:
    from annotator.formats import jsonl
    from annotator.workflow.transfer import exporting

    for caveat in exporting.caveats(keywords.ledger, table):
        warn(caveat)
    records = exporting.records(keywords, table)
    if as_json:
        show([jsonl.fields(record) for record in records], as_json, "")
    else:
        click.echo(table.write(records).encode(), nl=False)


def _print_outcome(outcome: "Outcome", dry_run: bool, as_json: bool) -> None:
    """Say what was written, and fail if the disk refused a file."""
    for problem in outcome.problems:
        warn(problem)
    listed = outcome.written if dry_run else []
    show(asdict(outcome), as_json, "\n".join([*listed, outcome.sentence(dry_run)]))
    if outcome.failed:
        raise AnnotatorError(f"{outcome.failed:,} files could not be written.")


def _warn_of_undo(project: "Project") -> None:
    """Say where taking back the latest import cannot leave later actions as they were meant."""
    from annotator.project.kinds import ActionKind
    from annotator.workflow.labelling.undo_preview import preview

    latest = [action.id for action in project.history.latest(ActionKind.IMPORT, 1)]
    for warning in preview(project, Person(owner_name(), is_owner=True), latest).warnings:
        warn(warning)


COMMANDS = [import_labels, export]
