"""keywords: list a project's keywords, and keep them tidy."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import click

from annotator.cli.photos import operations_on
from annotator.cli.shared import folder_argument, json_option, project_option, show, warn
from annotator.people import owner_name
from annotator.wording import counted


@click.group()
def keywords() -> None:
    """List, propose, rename, merge, delete and group keywords, and give synonyms. `undo` takes each change back."""


@keywords.command("list")
@folder_argument
@project_option
@json_option
def list_keywords(folder: Path, directory: Path | None, as_json: bool) -> None:
    """List the keywords, commonest first, with the number of photos that people gave each."""
    from annotator.project import Project

    with Project(folder, directory) as project:
        ledger = project.history.ledger()
    rows = []
    lines = []
    for name, count in ledger.counts.items():
        one_of = ledger.groups.of(name)
        row = {"keyword": name, "photos": count, "meaning": ledger.meanings[name]}
        synonyms = ledger.synonyms_of(name)
        if synonyms:
            row["synonyms"] = synonyms
        rows.append(row | {"group": one_of.name} if one_of else row)
        braced = "".join(f"  {{{synonym}}}" for synonym in synonyms)
        lines.append(f"{count:>8,}  {name}{braced}" + (f"  (one of {one_of.name})" if one_of else ""))
    show(rows, as_json, "\n".join(lines) or "No keywords.")


@keywords.command()
@folder_argument
@click.option("--limit", type=click.IntRange(1), default=20, metavar="N", help="How many keywords to propose.")
@project_option
@json_option
def suggest(folder: Path, limit: int, directory: Path | None, as_json: bool) -> None:
    """Propose keywords that the photos seem to show and the project lacks, best first. It needs siglip2."""
    from annotator.project import Project
    from annotator.workflow.vocabulary import proposals

    with Project(folder, directory) as project:
        proposals.require_text_encoder(project.settings.read())
        snapshot = operations_on(project).snapshot()
        rows = []
        for proposal in proposals.propose(snapshot, limit):
            paths = [project.catalogue.path(photo) for photo in proposal.examples]
            rows.append(asdict(proposal) | {"examples": paths})
    lines = [f"{row['photos']:>8,}  {row['keyword']}" for row in rows]
    show(rows, as_json, "\n".join(lines) or "No keywords to propose.")


@keywords.command()
@folder_argument
@click.argument("old")
@click.argument("new")
@project_option
@json_option
def rename(folder: Path, old: str, new: str, directory: Path | None, as_json: bool) -> None:
    """Call the keyword OLD by the name NEW. Those below it go along."""
    from annotator.workflow.vocabulary import upkeep

    _apply(folder, directory, as_json, upkeep.rename, old, new)


@keywords.command()
@folder_argument
@click.argument("keyword", metavar="FROM")
@click.argument("into")
@project_option
@json_option
def merge(folder: Path, keyword: str, into: str, directory: Path | None, as_json: bool) -> None:
    """Merge the keyword FROM into INTO, which gets every photo that has either."""
    from annotator.workflow.vocabulary import upkeep

    _apply(folder, directory, as_json, upkeep.merge, keyword, into)


@keywords.command()
@folder_argument
@click.argument("keyword")
@project_option
@json_option
def delete(folder: Path, keyword: str, directory: Path | None, as_json: bool) -> None:
    """Take KEYWORD off every photo."""
    from annotator.workflow.vocabulary import upkeep

    _apply(folder, directory, as_json, upkeep.delete, keyword)


@keywords.command()
@folder_argument
@click.argument("name")
@click.argument("members", metavar="KEYWORD...", nargs=-1, required=True)
@project_option
@json_option
def group(folder: Path, name: str, members: tuple[str, ...], directory: Path | None, as_json: bool) -> None:
    """Make the one-of group NAME, or give it these members: a photo has at most one of them."""
    from annotator.workflow.vocabulary import upkeep

    _apply(folder, directory, as_json, upkeep.group, name, *members)


@keywords.command()
@folder_argument
@click.argument("name")
@project_option
@json_option
def ungroup(folder: Path, name: str, directory: Path | None, as_json: bool) -> None:
    """Dissolve the one-of group NAME. Its keywords stay."""
    from annotator.workflow.vocabulary import upkeep

    _apply(folder, directory, as_json, upkeep.ungroup, name)


@keywords.command()
@folder_argument
@click.argument("keyword")
@click.argument("names", metavar="SYNONYM...", nargs=-1, required=True)
@click.option("--remove", is_flag=True, help="Take these synonyms away.")
@project_option
@json_option
def synonym(
    folder: Path, keyword: str, names: tuple[str, ...], remove: bool, directory: Path | None, as_json: bool
) -> None:
    """Give KEYWORD synonyms: typing or importing one finds it."""
    from annotator.workflow.vocabulary import synonyms

    _apply(folder, directory, as_json, synonyms.remove if remove else synonyms.add, keyword, *names)


@keywords.command("never-guess")
@folder_argument
@click.argument("names", metavar="[KEYWORD]...", nargs=-1)
@click.option("--off", is_flag=True, help="Let the model guess them again.")
@project_option
@json_option
def never_guess(folder: Path, names: tuple[str, ...], off: bool, directory: Path | None, as_json: bool) -> None:
    """Leave these keywords to people, and list all such. It is a setting: --off takes it back, not `undo`."""
    from annotator.project import Project
    from annotator.workflow.vocabulary.upkeep import set_never_guess

    with Project(folder, directory) as project:
        marked = set_never_guess(project, names, is_on=not off)
    text = f"Never guessed: {'; '.join(marked)}" if marked else "Every keyword may be guessed."
    show({"never_guess": marked}, as_json, text)


def _apply(folder: Path, directory: Path | None, as_json: bool, change: Callable[..., None], *names: str) -> None:
    """Make one change of upkeep, and print it with the number of photos whose keywords it changed."""
    from annotator.project import Project
    from annotator.workflow.vocabulary import upkeep

    with Project(folder, directory) as project, project.database.transaction():
        before = project.history.ledger()
        change(project, owner_name(), *names)
        after = project.history.ledger()
        [action] = project.history.latest(upkeep.KIND, 1)
        conflicts = after.groups.conflicts(after.doubled, project.catalogue.path)
    for conflict in conflicts:
        warn(conflict.sentence())
    photos = sum(before.keywords_of(photo) != after.keywords_of(photo) for photo in before.photos)
    text = f"{action.summary}, changing {counted(photos, 'photo')}. To take it back, undo action {action.id}."
    result = {"photos": photos, "id": action.id, "summary": action.summary, "conflicts": list(map(asdict, conflicts))}
    show(result, as_json, text)


COMMANDS = [keywords]
