"""One-of groups as people meet them: their keys, and one member a photo."""

from collections.abc import Set
from dataclasses import dataclass

from annotator.errors import AnnotatorError
from annotator.project.change import Change
from annotator.project.groups import Groups
from annotator.project.ledger import Ledger
from annotator.wording import CLASS, KEYWORD, Noun
from annotator.workflow.learning.suggestions import Scored, Suggestion, keyed_members

MOST_LISTED = 60
MOST_IN_FIXED_PLACES = 18
"""More classes than this may need scrolling, so the likeliest of those without a key come first."""


@dataclass(frozen=True)
class Classes:
    """What a page needs to know of the groups to take an answer."""

    groups: list[list[str]]
    keyed: list[str]
    """The members that lead the suggestions, and never move."""
    is_one_key: bool
    """Whether choosing a member labels the photo."""


def classes_of(ledger: Ledger) -> Classes:
    return Classes([list(group.members) for group in ledger.groups], keyed_members(ledger), is_one_group(ledger))


def is_one_group(ledger: Ledger) -> bool:
    """Whether the project's keywords are the members of one group, and nothing else."""
    return any(len(group.members) == len(ledger.counts) for group in ledger.groups)


def noun_of(ledger: Ledger) -> Noun:
    """What the pages call this project's keywords."""
    return CLASS if is_one_group(ledger) else KEYWORD


def choices(ledger: Ledger, scores: Scored, photo: int) -> list[Suggestion]:
    """What a photo's list shows: its suggestions or, in a project of classes, all of those."""
    if not is_one_group(ledger):
        return scores.suggestions(ledger, photo)
    ranked = {each.keyword: each for each in scores.suggestions(ledger, photo, more=MOST_LISTED)}
    [group] = ledger.groups
    fixed = group.members if len(group.members) <= MOST_IN_FIXED_PLACES else keyed_members(ledger)
    names = list(dict.fromkeys([*fixed, *ranked, *group.members]))[:MOST_LISTED]
    return [ranked.get(name) or Suggestion(name, confident=False, probability=None) for name in names]


def admit_typed_class(change: Change, label: Set[str]) -> None:
    """In a project of classes, a label that is one new name makes that a class, in the same action."""
    ledger = change.ledger
    if is_one_group(ledger) and len(label) == 1 and ledger.find(min(label)) not in ledger.counts:
        [group] = ledger.groups
        change.group(group.name, [*group.members, *label])


def require_one_each(groups: Groups, keywords: Set[str]) -> None:
    """Refuse to give a photo two members of a group."""
    for group, members in groups.doubled(keywords).items():
        raise AnnotatorError(f"A photo has only one {group}, so choose between {' and '.join(members)}.")
