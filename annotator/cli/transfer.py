"""import and export: keywords in and out."""

from pathlib import Path

import click

from annotator.cli.photos import open_for_indexing
from annotator.cli.shared import folder_argument, json_option, progress_bar, project_option, show, warn


@click.command("import")
@folder_argument
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--as",
    "role",
    type=click.Choice(["labels", "reference", "vocabulary"]),
    default="labels",
    help="What the file holds.",
)
@click.option("--separator", type=click.Choice([";", ",", "|", " "]), help="What stands between keywords in a cell.")
@click.option("--encoding", help="Of a text file that is neither Unicode nor Windows-1252, such as cp1251.")
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and store nothing.")
@project_option
@json_option
def import_labels(
    folder: Path,
    file: Path,
    role: str,
    separator: str | None,
    encoding: str | None,
    dry_run: bool,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Read labels, a reference or a keyword list from FILE."""
    from annotator.formats.reading import load
    from annotator.workflow import importing, indexing
    from annotator.workflow.people import owner_name

    data = load(file)
    with open_for_indexing(folder, directory) as project:
        with progress_bar("Finding photos") as report:
            indexing.index(project, [], report)
        plan = importing.plan_file(project, file.name, data, role, separator, encoding)
        if not dry_run:
            importing.apply(project, plan, owner_name())
    for row in plan.unmatched:
        warn(f"Row {row['row']}, {row['image']}: {row['reason']}.")
    summary = plan.summary()
    show(summary, as_json, f"{'Would import' if dry_run else 'Imported'} {summary['imported']:,} photos.")


@click.command()
@folder_argument
@click.option("--format", "format_name", default="csv", help="csv or jsonl.")
@click.option("--output", type=click.Path(path_type=Path), help="The file to write, in place of stdout.")
@click.option("--auto", is_flag=True, help="Add the model's keywords for the photos that have no label.")
@project_option
def export(folder: Path, format_name: str, output: Path | None, auto: bool, directory: Path | None) -> None:
    """Write people's keywords, and with --auto the model's too."""
    from annotator.formats.text import write_file
    from annotator.project import Project
    from annotator.workflow import exporting
    from annotator.workflow.predictions import automatic_keywords
    from annotator.workflow.workspace import Workspace

    with Project(folder, directory) as project:
        automatic = automatic_keywords(Workspace(project).learner(), project.history.ledger()) if auto else {}
        text = exporting.as_text(project, format_name, automatic)
    if output:
        write_file(output, exporting.as_bytes(text, format_name))
    else:
        click.echo(text.encode(), nl=False)


COMMANDS = [import_labels, export]
