"""Keep the keywords tidy. Each change is one action, and none rewrites a label."""

from collections.abc import Iterable

from annotator.errors import AnnotatorError
from annotator.formats.keyword_list import from_lines
from annotator.keywords import clean, distinct, key, leaf
from annotator.project import Project
from annotator.project.change import Change
from annotator.project.groups import FEWEST_MEMBERS
from annotator.project.kinds import ActionKind
from annotator.project.ledger import Ledger
from annotator.workflow.transfer.importing import imports
from annotator.workflow.transfer.importing.list_import import plan_keywords, plan_list
from annotator.workflow.vocabulary.naming import Names

GROUP = "class"
"""The name of the group of a project of classes."""
KIND = ActionKind.UPKEEP


def add(project: Project, who: str, lines: str) -> list[str]:
    """List the keywords on these lines, whether or not a photo has them. Returns why synonyms were left out."""
    plan = plan_list(project.history.ledger(), "a list", from_lines(lines))
    imports.apply(project, plan, who, KIND)
    return plan.problems


def add_classes(project: Project, who: str, lines: str) -> list[str]:
    """The same as `add`, but they join the group of a project of classes, or start it."""
    with project.database.transaction():
        name = next((each.name for each in project.history.ledger().groups), GROUP)
        add_members(project, who, name, from_lines(lines).meanings)
        return add(project, who, lines)


def add_names(project: Project, who: str, names: Iterable[str]) -> None:
    """List keywords that are given one by one, so that nothing in a name is taken for a meaning or a synonym."""
    plan = plan_keywords(project.history.ledger(), "a list", dict.fromkeys(distinct(names), ""))
    imports.apply(project, plan, who, KIND)


def add_members(project: Project, who: str, name: str, keywords: Iterable[str]) -> None:
    """Make a one-of group, or add to its members."""
    ledger = project.history.ledger()
    former = ledger.groups.named(clean(name))
    members = distinct([*(former.members if former else ()), *map(Names(ledger).resolve, keywords)])
    if not former or members != former.members:
        group(project, who, name, *members)


def existing(ledger: Ledger, typed: str) -> str:
    """Today's name of a keyword, which may be given by a former one."""
    name = Names(ledger).find(typed)
    if name is None:
        raise AnnotatorError(
            f"There is no keyword called {typed!r}.",
            in_terminal="`annotator keywords list` shows those there are.",
        )
    return name


def set_never_guess(project: Project, keywords: Iterable[str], is_on: bool) -> list[str]:
    """Mark or unmark keywords as given by people alone, and return all that are marked."""
    with project.database.transaction():
        ledger = project.history.ledger()
        vocabulary = ledger.vocabulary
        named = {member for keyword in keywords for member in vocabulary.members(existing(ledger, keyword))}
        before = set(project.settings.read().never_guess)
        after = before | named if is_on else before - named
        if after != before:
            project.settings.update(never_guess=sorted(after))
    return sorted(vocabulary.names(after))


def describe(project: Project, who: str, keyword: str, meaning: str) -> None:
    with project.database.transaction():
        keyword = existing(project.history.ledger(), keyword)
        with project.history.change(KIND, who, f"Changed the meaning of {keyword}") as change:
            change.describe(keyword, meaning.strip())


def rename(project: Project, who: str, keyword: str, typed: str, verb: str = "Renamed") -> None:
    name = clean(typed)
    if not name:
        raise AnnotatorError("Type the new name first.")
    with project.database.transaction():
        ledger = project.history.ledger()
        keyword = existing(ledger, keyword)
        if name == keyword:
            raise AnnotatorError(f"The keyword is called {name!r} already.")
        taken = ledger.vocabulary.find(name)
        if taken != keyword and taken in ledger.counts:
            raise AnnotatorError(f"There is a keyword called {taken!r} already. Merge the two, or choose another name.")
        synonym = ledger.synonyms.get(key(name))
        if synonym and synonym.keyword != keyword:
            raise AnnotatorError(f"{name!r} is a synonym of {synonym.keyword!r}. Remove it there, or merge the two.")
        with project.history.change(KIND, who, f"{verb} {keyword} to {name}") as change:
            _rename_branch(change, keyword, name)


def move(project: Project, who: str, keyword: str, parent: str) -> None:
    """Put a keyword under a parent. An empty parent is the top level."""
    keyword = existing(project.history.ledger(), keyword)
    if _is_within(parent, keyword):
        raise AnnotatorError(f"{keyword!r} cannot be moved under itself.")
    rename(project, who, keyword, f"{parent}|{leaf(keyword)}", "Moved")


def merge(project: Project, who: str, keyword: str, into: str) -> None:
    """Give the survivor, `into`, every photo that has either keyword."""
    with project.database.transaction():
        ledger = project.history.ledger()
        merged = existing(ledger, keyword)
        survivor = existing(ledger, into)
        if merged == survivor:
            raise AnnotatorError(f"{keyword!r} and {into!r} are one keyword already. It cannot be merged into itself.")
        with project.history.change(KIND, who, f"Merged {merged} into {survivor}") as change:
            _rename_branch(change, merged, survivor)


def delete(project: Project, who: str, keyword: str) -> None:
    with project.database.transaction():
        keyword = existing(project.history.ledger(), keyword)
        with project.history.change(KIND, who, f"Deleted {keyword}") as change:
            change.delete(keyword)


def group(project: Project, who: str, name: str, *keywords: str) -> None:
    """Make a one-of group, or give one these members. Missing keywords are made, and no photo's answers change."""
    name = clean(name)
    if not name:
        raise AnnotatorError("Give the group a name, such as species.")
    with project.database.transaction():
        ledger = project.history.ledger()
        members = distinct(map(Names(ledger).resolve, keywords))
        if len(members) < FEWEST_MEMBERS:
            raise AnnotatorError("A one-of group needs at least two different keywords.")
        former = ledger.groups.named(name)
        for member in members:
            other = ledger.groups.of(member)
            if other and other != former:
                raise AnnotatorError(f"{member!r} is in the group {other.name!r}. Take it out of that one first.")
        summary = f"{'Changed' if former else 'Made'} {_in_words(name)}: {'; '.join(members)}"
        with project.history.change(KIND, who, summary) as change:
            change.group(name, members)


def _in_words(name: str) -> str:
    """The group that the app makes for a project of classes has a name that nobody chose."""
    return "the list of classes" if name == GROUP else f"the one-of group {name}"


def new_group(project: Project, who: str, name: str, *keywords: str) -> None:
    """Make a one-of group under a name that no other has."""
    with project.database.transaction():
        if taken := project.history.ledger().groups.named(clean(name)):
            raise AnnotatorError(f"There is a group called {taken.name!r} already. Change it, or choose another name.")
        group(project, who, name, *keywords)


def ungroup(project: Project, who: str, name: str) -> None:
    """Dissolve a one-of group. Its keywords stay."""
    with project.database.transaction():
        dissolved = project.history.ledger().groups.named(clean(name))
        if dissolved is None:
            raise AnnotatorError(
                f"There is no group called {name!r}.",
                in_terminal="`annotator keywords list` shows those there are.",
            )
        with project.history.change(KIND, who, f"Dissolved {_in_words(dissolved.name)}") as change:
            change.ungroup(dissolved)


def parents(keywords: Iterable[str]) -> list[str]:
    """Every keyword, and every level above one."""
    branches = {name.rsplit("|", up)[0] for name in keywords for up in range(name.count("|") + 1)}
    return sorted(branches, key=key)


def _is_within(name: str, branch: str) -> bool:
    return f"{key(name)}|".startswith(f"{key(branch)}|")


def _rename_branch(change: Change, keyword: str, name: str) -> None:
    """Rename a keyword. Those below it go along, unless it is going below itself."""
    goes_below_itself = key(name) != key(keyword) and _is_within(name, keyword)
    branch = [keyword] if goes_below_itself else [each for each in change.ledger.counts if _is_within(each, keyword)]
    depth = keyword.count("|") + 1
    change.rename({each: clean("|".join([name, *each.split("|")[depth:]])) for each in branch})
