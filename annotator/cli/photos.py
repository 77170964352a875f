"""index, status and search: the photos of a folder."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.cli.shared import features_option, folder_argument, json_option, progress_bar, project_option, show, warn
from annotator.errors import AnnotatorError
from annotator.locations import default_project

if TYPE_CHECKING:
    from annotator.project import Project
    from annotator.workflow.progress.account import Account

_SCORED_PER_LISTED = 10

exclude_option = click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="Leave out the sub-folders with this name, or this path from FOLDER; * is any text. Remembered, and added to.",
)
clear_excludes_option = click.option("--clear-excludes", is_flag=True, help="Forget the patterns given earlier.")


def open_for_indexing(folder: Path, directory: Path | None) -> "Project":
    """A folder's project, made if need be. A folder with no photos is refused before anything is created in it."""
    from annotator.images.find import photos_in
    from annotator.project import Project

    if not (directory or default_project(folder)).is_dir():
        photos_in(folder)
    return Project(folder, directory, create=True)


def remember_excludes(project: "Project", exclude: tuple[str, ...], clear_excludes: bool) -> None:
    """Store what --exclude and --clear-excludes say."""
    if exclude or clear_excludes:
        from annotator.workflow.indexing.excluding import checked_patterns
        from annotator.workflow.rounds.offering import change_settings

        earlier = [] if clear_excludes else project.settings.read().exclude
        change_settings(project, exclude=checked_patterns(project, [*earlier, *exclude]))


def follow_files(project: "Project") -> None:
    """Find the photos that have moved. With the drive gone or the project read-only, the old paths serve."""
    from annotator.workflow.indexing import scan

    try:
        with progress_bar("Finding photos") as report:
            scan.index(project, [], report)
    except AnnotatorError as error:
        warn(f"Going on with the photos as they were last indexed. {error}")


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
    from annotator.workflow.indexing import scan

    chosen = resolved(features)
    with open_for_indexing(folder, directory) as project:
        remember_excludes(project, exclude, clear_excludes)
        kinds = chosen or project.settings.read().features
        with progress_bar("Indexing") as report:
            scan.index(project, kinds, report, scheduler)
        project.settings.update(features=kinds)
        if lacking := scan.without_features(project):
            warn(f"Photos with no vector are not offered for labelling: {len(lacking):,}, such as {lacking[0]}.")
        _show_status(project, as_json)


@click.command()
@folder_argument
@click.option("--quality", is_flag=True, help="Add how much is answered, and the errors expected in the rest.")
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
    from annotator.models.base import SHORTLIST
    from annotator.project import Project
    from annotator.workflow.gallery import search
    from annotator.workflow.indexing.unchanged import seems_unchanged
    from annotator.workflow.vocabulary import terms
    from annotator.workflow.workspace import fully_indexed

    if not query.strip():
        raise click.UsageError("QUERY is empty. Name a keyword.")
    terms.require_short(query)
    with Project(folder, directory) as project:
        if not seems_unchanged(project):
            follow_files(project)
        with progress_bar("Indexing") as report:
            snapshot = fully_indexed(project, report)
        scored = min(_SCORED_PER_LISTED * limit, SHORTLIST) if snapshot.collection.is_large else SHORTLIST
        found = search.search(snapshot, search.Query(query, limit=max(limit, scored)))
        best = zip(found.photos[:limit], found.scores or [], strict=False)
        rows = [{"image": project.catalogue.path(photo), "score": score} for photo, score in best]
    show(rows, as_json, "\n".join(f"{row['score']:.3f}  {row['image']}" for row in rows))


def _account(project: "Project") -> "Account":
    from annotator.workflow.progress.account import account
    from annotator.workflow.workspace import fully_indexed

    with progress_bar("Indexing") as report:
        snapshot = fully_indexed(project, report)
    return account(snapshot, True)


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
