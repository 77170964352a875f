"""history and undo: what was done in a project, and taking it back."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotator.cli.shared import folder_argument, json_option, project_option, show, warn
from annotator.errors import AnnotatorError
from annotator.keywords import key
from annotator.people import Person, owner_name
from annotator.wording import counted, shortened

if TYPE_CHECKING:
    from annotator.project import Project
    from annotator.workflow.history.undo_preview import Preview

_LISTED = 20


def _timestamp(ctx: click.Context, param: click.Parameter, text: str | None) -> float | None:
    try:
        return None if text is None else datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError, OSError) as error:  # Windows knows no local time before 1970
        typed = shortened(text or "")
        raise click.BadParameter(f"{typed!r} is not a time. Write it as 2025-03-01 or 2025-03-01T14:30.") from error


who_option = click.option("--who", metavar="NAME", help="Only this person's actions.")
since_option = click.option(
    "--since", metavar="TIME", callback=_timestamp, help="Only actions from this time on, such as 2025-03-01T14:30."
)


@click.command()
@folder_argument
@who_option
@since_option
@click.option("--keyword", help="Only actions about this keyword.")
@click.option("--limit", type=click.IntRange(1, 2**62), metavar="N", help="List only this many.")
@project_option
@json_option
def history(
    folder: Path,
    who: str | None,
    since: float | None,
    keyword: str | None,
    limit: int | None,
    directory: Path | None,
    as_json: bool,
) -> None:
    """List the actions, newest first, with the ids that `undo` takes."""
    from annotator.project import Project, activity
    from annotator.workflow.history import summaries

    with Project(folder, directory) as project, project.database.transaction(write=False):
        ledger = project.history.ledger()
        name = None if keyword is None else _past_or_present(project, keyword)
        actions = activity.matching(project, activity.Filter(who, name, since), limit=limit)
        sentences = summaries.summaries(project, actions)
    rows = [
        {
            "id": action.id,
            "who": summaries.author(action),
            "at": datetime.fromtimestamp(action.at).astimezone().isoformat(timespec="seconds"),
            "kind": action.kind,
            "summary": sentences[action.id],
            "undone": ledger.timeline.is_undone(action.id),
        }
        for action in actions
    ]
    show(rows, as_json, "\n".join(map(_history_line, rows)) or "No actions.")


@click.command()
@folder_argument
@click.argument("ids", nargs=-1, type=int, metavar="ID...")
@who_option
@since_option
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@project_option
@json_option
def undo(
    folder: Path,
    ids: tuple[int, ...],
    who: str | None,
    since: float | None,
    dry_run: bool,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Take back the actions with these ids, or with --who all by one person. Undoing an undo redoes."""
    from annotator.project import Project
    from annotator.workflow.history import undo_preview, undoing

    if bool(ids) == (who is not None):
        raise click.UsageError("Give either the ids that `annotator history` lists, or --who.")
    if ids and since is not None:
        raise click.UsageError("--since goes with --who, not with ids.")
    owner = Person(owner_name(), is_owner=True)
    with Project(folder, directory) as project, project.database.transaction(write=not dry_run):
        chosen = list(ids) if who is None else _all_by(project, owner, who, since)
        preview = undo_preview.preview(project, owner, chosen)
        for warning in preview.warnings:
            warn(warning)
        result = _undo_result(project, preview)
        if not dry_run:
            undoing.take_back_all(project, owner, chosen)
    show(result, as_json, _undo_text(result, dry_run))


def _history_line(row: dict[str, Any]) -> str:
    minute = row["at"][:16].replace("T", " ")
    return f"{row['id']:>6}  {minute}  {row['who']:<12}  {row['summary']}{'  (undone)' if row['undone'] else ''}"


def _past_or_present(project: "Project", keyword: str) -> str:
    """The latest name of a keyword, which may have been deleted."""
    from annotator.project import activity

    names = {key(name): name for name in activity.keyword_ids(project)}
    name = project.history.ledger().vocabulary.find(keyword, former_too=True) or names.get(key(keyword))
    if name is None:
        raise AnnotatorError(f"No action is about a keyword called {keyword!r}. Check its spelling.")
    return name


def _all_by(project: "Project", owner: Person, who: str, since: float | None) -> list[int]:
    from annotator.project import activity
    from annotator.workflow.history import undoing

    authors = project.history.authors()
    if who not in authors:
        raise AnnotatorError(f"Nobody called {who!r} has done anything here. Those who have: {', '.join(authors)}.")
    return undoing.all_matching(project, owner, activity.Filter(who, since=since))


def _undo_result(project: "Project", preview: "Preview") -> dict[str, Any]:
    paths = {photo.id: photo.path for photo in project.catalogue.photos()}
    return {
        "photos": len(preview.photos),
        "actions": [target.id for target in preview.targets],
        "changes": [
            {"image": paths[change.photo], "before": str(change.before), "after": str(change.after)}
            for change in preview.photos
        ],
        "notes": preview.notes,
        "warnings": preview.warnings,
    }


def _undo_text(result: dict[str, Any], dry_run: bool) -> str:
    if not result["actions"]:
        return "Nothing is left to take back."
    actions = counted(len(result["actions"]), "action")
    photos = counted(result["photos"], "photo")
    lines = [
        f"Would take back {actions}, changing {photos}." if dry_run else f"Took back {actions}, changing {photos}."
    ]
    lines += [f"  {row['image']}: {row['before']} -> {row['after']}" for row in result["changes"][:_LISTED]]
    if unlisted := result["changes"][_LISTED:]:
        lines.append(f"  and {len(unlisted):,} more, which --json lists")
    return "\n".join(lines + result["notes"])


COMMANDS = [history, undo]
