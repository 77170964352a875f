"""export: keywords out."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotator.cli.photos import operations_on
from annotator.cli.shared import (
    RegistryChoice,
    RegistryOption,
    folder_argument,
    json_option,
    project_option,
    show,
    warn,
)
from annotator.cli.transfer import dry_run_option
from annotator.errors import AnnotatorError
from annotator.workflow.transfer.options import SidecarName

if TYPE_CHECKING:
    from annotator.workflow.transfer.exporting.dispatch import PrintedTable
    from annotator.workflow.transfer.exporting.exports import ExportOutcome

_FORMATS = "annotator.workflow.transfer.exporting.formats:FORMATS"


@click.command()
@folder_argument
@click.option(
    "--format",
    type=RegistryChoice(_FORMATS, case_sensitive=False),
    default="csv",
    metavar="FORMAT",
    cls=RegistryOption,
    registry=_FORMATS,
    describe=lambda export_format: f"{export_format.title}.",
    help="What to write.",
)
@click.option(
    "--output",
    type=click.Path(),
    help="The file of a table, model or vectors, or the folder for sidecars, captions, copies or a training set.",
)
@click.option("--auto", is_flag=True, help="Add the model's keywords where people have not answered.")
@click.option(
    "--precision",
    type=click.FloatRange(0, 1, min_open=True),
    help="With --auto: the share of the guesses that should be right, in place of the project's setting.",
)
@click.option(
    "--min-probability", type=click.FloatRange(0, 1), help="With --auto: only keywords this sure, such as 0.9."
)
@click.option(
    "--branch",
    metavar="KEYWORD",
    help="With --auto: put the model's keywords under this one, such as Auto. Not for tables.",
)
@click.option(
    "--sidecar-name",
    type=click.Choice([name.value for name in SidecarName]),
    help="name.ext.xmp, or name.xmp as Lightroom wants it.",
)
@click.option("--group", metavar="NAME", help="For dataset: a class folder for each member of this one-of group.")
@click.option("--seed", type=click.IntRange(0), help="For dataset: draws the validation photos; 0 unless given.")
@click.option("--keep-metadata", is_flag=True, help="For dataset: the copies keep GPS, names and other metadata.")
@dry_run_option
@project_option
@json_option
def export(folder: Path, output: str | None, directory: Path | None, as_json: bool, **options: Any) -> None:
    """Write people's keywords, and with --auto the model's too. Tables go to stdout, other files beside the photos."""
    from annotator.project import Project
    from annotator.workflow.transfer.exporting import dispatch

    request = dispatch.ExportRequest(output=None if output == "-" else output, **options)
    try:
        with Project(folder, directory) as project:
            exported = operations_on(project).export(request)
    except KeyboardInterrupt:
        warn(f"\n{request.left_if_stopped}")
        raise
    if exported.about_guesses:
        warn(exported.about_guesses)
    if exported.table:
        _print_table(exported.table, as_json)
    else:
        _print_outcome(exported.outcome, request.dry_run, as_json)


def _print_table(table: "PrintedTable", as_json: bool) -> None:
    if as_json:
        show(list(table.rows), as_json, "")
    else:
        click.echo(table.text().encode(), nl=False)


def _print_outcome(outcome: "ExportOutcome", dry_run: bool, as_json: bool) -> None:
    """Say what was written, and fail if the disk refused a file."""
    listed = outcome.written if dry_run else []
    show(asdict(outcome), as_json, "\n".join([*listed, outcome.sentence(dry_run)]))
    for notice in outcome.notices:
        warn(notice)
    if outcome.failed:
        raise AnnotatorError(f"{outcome.failed:,} files could not be written.")


COMMANDS = [export]
