"""index, status and search: the photos of a folder."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.cli.shared import features_option, folder_argument, json_option, progress_bar, project_option, show, warn
from annotator.locations import default_project

if TYPE_CHECKING:
    from annotator.project import Project
    from annotator.workflow.live.operations import Operations
    from annotator.workflow.progress.account import Account

exclude_option = click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="Leave out sub-folders and files of this name, or path from FOLDER; * is any text. Remembered, and added to.",
)
clear_excludes_option = click.option("--clear-excludes", is_flag=True, help="Forget the patterns given earlier.")


def open_for_indexing(folder: Path, directory: Path | None) -> "Project":
    """A folder's project, made if need be. A folder with no photos is refused before anything is created in it."""
    from annotator.images.find import photos_in
    from annotator.project import Project

    if not (directory or default_project(folder)).is_dir():
        photos_in(folder)
    return Project(folder, directory, create=True)


def operations_on(project: "Project") -> "Operations":
    from annotator.workflow.live.operations import Operations

    return Operations(project, progress_bar, warn)


@click.command()
@folder_argument
@features_option
@exclude_option
@clear_excludes_option
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster, whose workers see the same folder.")
@project_option
@json_option
def index(
    folder: Path,
    features: tuple[str, ...],
    exclude: tuple[str, ...],
    clear_excludes: bool,
    scheduler: str | None,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Find the photos and compute their features, without a browser. The project remembers --features."""
    from annotator.features.kinds import resolved

    chosen = resolved(features)
    with open_for_indexing(folder, directory) as project:
        operations = operations_on(project)
        operations.remember_excludes(exclude, clear_excludes)
        operations.index(chosen, scheduler)
        _show_status(project, as_json)


@click.command()
@folder_argument
@click.option("--quality", is_flag=True, help="Add how right random checks show it to be, and how much is answered.")
@project_option
@json_option
def status(folder: Path, quality: bool, directory: Path | None, as_json: bool) -> None:
    """Count the photos, labels and keywords, and list unreadable files and the sub-folders that are left out."""
    from annotator.project import Project

    with Project(folder, directory) as project:
        _show_status(project, as_json, _account(project) if quality else None)


@click.command()
@folder_argument
@click.argument("query")
@click.option("--limit", type=click.IntRange(1), default=20, help="How many photos to list.")
@project_option
@json_option
def search(folder: Path, query: str, limit: int, directory: Path | None, as_json: bool) -> None:
    """List the photos that best fit QUERY: keywords with commas between them or, with siglip2, any text."""
    from annotator.project import Project

    with ThreadPoolExecutor(1) as thread:  # SQLite checks a large project's files while the models' libraries load
        opening = thread.submit(Project, folder, directory)
        from annotator.workflow.gallery import search  # noqa: F401
        from annotator.workflow.vocabulary.terms import require_short

        require_short(query)
    with opening.result() as project:
        rows = operations_on(project).search(query, limit)
    show(rows, as_json, "\n".join(f"{row['score']:.3f}  {row['image']}" for row in rows))


def _account(project: "Project") -> "Account":
    from annotator.workflow.learning.learned import refitted
    from annotator.workflow.progress.account import account

    return account(refitted(operations_on(project).snapshot()))


def _show_status(project: "Project", as_json: bool, account: "Account | None" = None) -> None:
    from annotator.workflow.indexing import scan

    counts = scan.status(project)
    numbers = {name: count for name, count in counts.items() if isinstance(count, int)}
    numbers["unreadable"] = len(counts["unreadable"])
    lines = [f"{name.replace('_', ' ').capitalize():<16}{number:>8,}" for name, number in numbers.items()]
    lines += [f"  {file['path']}: {file['reason']}" for file in counts["unreadable"]]
    if left_out := counts["left_out"]:
        lines += [f"{'Folders left out':<16}{len(left_out):>8,}", *(f"  {folder}" for folder in left_out)]
    if counts["exclude"]:
        lines.append(f"Patterns to leave out: {'; '.join(counts['exclude'])}")
    if account:
        from annotator.workflow.progress import report

        counts["quality"] = report.summary(account)
        lines += ["", *report.text_lines(account)]
    show(counts, as_json, "\n".join(lines))


COMMANDS = [index, status, search]
