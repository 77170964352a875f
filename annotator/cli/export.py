"""export: keywords out."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, assert_never

import click

from annotator.cli.photos import follow_files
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
from annotator.cli.transfer import dry_run_option
from annotator.errors import AnnotatorError
from annotator.people import owner_name
from annotator.workflow.transfer.options import SidecarName

if TYPE_CHECKING:
    from annotator.workflow.learning.automatic import Automatic
    from annotator.workflow.learning.snapshot import Snapshot
    from annotator.workflow.transfer.exporting.exports import Outcome, ProjectKeywords
    from annotator.workflow.transfer.exporting.formats.base import TableFormat

_FORMATS = "annotator.workflow.transfer.exporting.formats:FORMATS"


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
    "--output",
    "destination",
    type=click.Path(),
    help="The file of a table, model or vectors, or the folder for sidecars, captions, copies or a training set.",
)
@click.option("--auto", is_flag=True, help="Add the model's keywords where people have not answered.")
@click.option(
    "--precision",
    type=click.FloatRange(0, 1, min_open=True),
    help="With --auto: only the surest guesses, of which this share is expected to be right, such as 0.9.",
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
@dry_run_option
@project_option
@json_option
def export(
    folder: Path,
    format_name: str,
    destination: str | None,
    auto: bool,
    precision: float | None,
    min_probability: float | None,
    branch: str | None,
    sidecar_name: str | None,
    group: str | None,
    seed: int | None,
    dry_run: bool,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Write people's keywords, and with --auto the model's too. Tables go to stdout, other files beside the photos."""
    from annotator.project import Project
    from annotator.workflow.transfer.exporting import exports
    from annotator.workflow.transfer.exporting.file_export import FileExport, export_files
    from annotator.workflow.transfer.exporting.formats import FORMATS
    from annotator.workflow.transfer.exporting.formats.base import (
        ArrayFormat,
        FolderFormat,
        PhotoFileFormat,
        SplitOptions,
        TableFormat,
    )
    from annotator.workflow.transfer.exporting.training_export import export_arrays, export_folder
    from annotator.workflow.workspace import fully_indexed

    if destination == "-":
        destination = None
    _check_sureness(auto, precision, min_probability)
    if branch is not None and not (auto and isinstance(FORMATS[format_name], PhotoFileFormat)):
        raise click.UsageError("--branch needs --auto, and sidecars, copies or captions. A table marks guesses itself.")
    if (group is not None or seed is not None) and not isinstance(FORMATS[format_name], FolderFormat):
        raise click.UsageError("--group and --seed divide a training set, so they need --format dataset.")
    if isinstance(FORMATS[format_name], ArrayFormat | FolderFormat) and (auto or not destination):
        raise click.UsageError(f"--format {format_name} needs --output PATH, and holds no guesses, so takes no --auto.")
    with Project(folder, directory) as project, progress_bar("Exporting") as report:
        follow_files(project)
        ledger = project.history.ledger()
        automatic = {}
        if auto:
            snapshot = fully_indexed(project, report)
            ledger = snapshot.ledger
            automatic = _guess(snapshot, precision, min_probability)
        keywords = exports.ProjectKeywords(project, ledger, automatic)
        match FORMATS[format_name]:
            case TableFormat() as table:
                if not destination:
                    _print_table(keywords, table, as_json)
                    return
                outcome = exports.export_table(keywords, table, exports.table_path(destination, table), dry_run)
            case PhotoFileFormat() as file_format:
                output = Path(destination) if destination else None
                naming = SidecarName(sidecar_name) if sidecar_name else None
                request = FileExport(file_format, output, naming, dry_run, branch)
                outcome = export_files(keywords, request, owner_name(), report)
            case ArrayFormat() as array_format:
                path = exports.table_path(str(destination), array_format)
                outcome = export_arrays(project, fully_indexed(project, report), array_format, path, dry_run)
            case FolderFormat() as folder_format:
                layout = folder_format.lay_out(project, fully_indexed(project, report), SplitOptions(seed or 0, group))
                outcome = export_folder(project, layout, Path(str(destination)), dry_run, report)
            case unknown:
                assert_never(unknown)
    _print_outcome(outcome, dry_run, as_json)


def _check_sureness(auto: bool, precision: float | None, min_probability: float | None) -> None:
    """Refuse an option that lacks --auto or contradicts the other, and "nan", which passes for a number in range."""
    for option, value in {"--precision": precision, "--min-probability": min_probability}.items():
        if value is not None and not (auto and 0 <= value <= 1):
            raise click.UsageError(f"{option} is a number from 0 to 1 about the model's keywords, so it needs --auto.")
    if precision is not None and min_probability is not None:
        raise click.UsageError("--precision and --min-probability each say how sure a guess must be. Give only one.")


def _guess(snapshot: "Snapshot", precision: float | None, min_probability: float | None) -> "Automatic":
    """The model's keywords. What to expect of them goes to stderr."""
    from annotator.workflow.transfer import guesses

    if precision is None:
        automatic, chosen = guesses.by_rule(snapshot, min_probability)
    else:
        chosen = guesses.at_precision(snapshot, precision)
        automatic = chosen.by_photo(snapshot)
    warn(guesses.summary(snapshot, chosen))
    if precision is None and min_probability is None:
        warn("For fewer and surer keywords, add --precision 0.9.")
    return automatic


def _print_table(keywords: "ProjectKeywords", table: "TableFormat", as_json: bool) -> None:
    from annotator.formats import jsonl
    from annotator.workflow.transfer.exporting import exports

    for caveat in exports.caveats(keywords.ledger, table):
        warn(caveat)
    records = exports.records(keywords, table)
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
    for notice in outcome.notices:
        warn(notice)
    if outcome.failed:
        raise AnnotatorError(f"{outcome.failed:,} files could not be written.")


COMMANDS = [export]
