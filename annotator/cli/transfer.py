"""import and export: keywords in and out."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from annotator.cli.photos import follow_files, open_for_indexing
from annotator.cli.shared import folder_argument, json_option, progress_bar, project_option, show, warn
from annotator.errors import AnnotatorError
from annotator.locations import default_project

dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")


@click.command("import")
@folder_argument
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option(
    "--as",
    "role",
    type=click.Choice(["labels", "reference", "vocabulary"]),
    default="labels",
    help="What the keywords are.",
)
@click.option(
    "--from",
    "source",
    type=click.Choice(["metadata", "captions", "folders"]),
    default="metadata",
    help="With no FILE: the photos and their sidecars, .txt files, or folder names.",
)
@click.option(
    "--separator",
    type=click.Choice([";", ",", "|", " "]),
    metavar="CHARACTER",
    help="Between keywords in a cell: ; , | or a space.",
)
@click.option("--encoding", help="Of a text file that is neither Unicode nor Windows-1252, such as cp1251.")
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
    **hints: Any,
) -> None:
    """Read labels, a reference or a keyword list from FILE, or with no FILE from the photos themselves.

    FILE is CSV, Excel, JSON Lines, COCO or a Label Studio export, or a folder of sidecars or captions.
    """
    from annotator.formats.reading import load
    from annotator.project import Project
    from annotator.workflow.indexing import scan
    from annotator.workflow.people import owner_name
    from annotator.workflow.transfer import importing
    from annotator.workflow.transfer.file_import import plan_library

    if undo:
        with Project(folder, directory) as project:
            summary = importing.undo_latest(project, owner_name(), dry_run)
        show({"undone": summary}, as_json, f"{'Would take' if dry_run else 'Took'} back {summary}.")
        return
    data = load(file) if file and not file.is_dir() else None
    if dry_run and not (directory or default_project(folder)).exists():
        directory = Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory()))
    with open_for_indexing(folder, directory) as project:
        with progress_bar("Finding photos") as report:
            scan.index(project, [], report)
        with progress_bar("Reading") as report:
            if file and data is not None:
                plan = importing.plan_file(project, file.name, data, role, **hints)
            else:
                plan = plan_library(project, source, role, file, report)
        if not dry_run:
            importing.apply(project, plan, owner_name())
    for line in [*plan.problems, *(f"Row {row['row']}, {row['image']}: {row['reason']}." for row in plan.unmatched)]:
        warn(line)
    if data is None and not (plan.entries or plan.meanings or plan.unchanged or plan.from_model):
        warn(f"There are no keywords in {plan.origin}. --from chooses between metadata, captions and folders.")
    show(plan.summary(), as_json, f"{'Would import' if dry_run else 'Imported'} {plan.sentence()}")


@click.command()
@folder_argument
@click.option(
    "--format",
    "format_name",
    type=click.Choice(
        ["csv", "jsonl", "huggingface", "label-studio", "xmp", "embedded", "captions"], case_sensitive=False
    ),
    default="csv",
    help="embedded makes copies of JPEG files with the keywords inside.",
)
@click.option(
    "--output", "destination", type=click.Path(), help="A table's file, or the folder for sidecars, captions or copies."
)
@click.option("--auto", is_flag=True, help="Add the model's keywords for the photos that have no label.")
@click.option(
    "--min-probability", type=click.FloatRange(0, 1), help="With --auto: only keywords this sure, such as 0.9."
)
@click.option(
    "--sidecar-name", type=click.Choice(["full", "stem"]), help="name.ext.xmp, or name.xmp as Lightroom wants it."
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
    from annotator.workflow.people import owner_name
    from annotator.workflow.transfer import exporting
    from annotator.workflow.transfer.file_export import FileExport, Outcome, export_files
    from annotator.workflow.workspace import caught_up

    output = Path(destination) if destination and destination != "-" else None
    if output and format_name in exporting.TABLES and exporting.is_folder(destination or "", format_name):
        output /= exporting.TABLES[format_name].file_name
    if min_probability is not None and not (auto and 0 <= min_probability <= 1):
        raise click.UsageError(
            "--min-probability is a number from 0 to 1 about the model's keywords, so it needs --auto."
        )
    with Project(folder, directory) as project, progress_bar("Exporting") as report:
        follow_files(project)
        automatic = {}
        if auto:
            learner = caught_up(project, report).learner()
            automatic = predictions.automatic_keywords(learner, project.history.ledger(), min_probability)
            warn(predictions.coverage(automatic))
        if format_name not in exporting.TABLES:
            outcome = export_files(
                project, FileExport(format_name, output, sidecar_name, dry_run), automatic, owner_name(), report
            )
        else:
            files = exporting.export_table(project, format_name, automatic, output, dry_run) if output else []
            outcome = Outcome([*map(str, files)], problems=exporting.caveats(project, format_name))
        for problem in outcome.problems:
            warn(problem)
        if output or format_name not in exporting.TABLES:
            show(
                asdict(outcome), as_json, "\n".join([*(outcome.written if dry_run else []), outcome.sentence(dry_run)])
            )
        elif as_json:
            show(exporting.as_rows(project, format_name, automatic), as_json, "")
        else:
            click.echo(exporting.as_text(project, format_name, automatic).encode(), nl=False)
    if outcome.failed:
        raise AnnotatorError(f"{outcome.failed:,} files could not be written.")


COMMANDS = [import_labels, export]
