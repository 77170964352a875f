"""One-of groups: keywords of which a photo has at most one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass

from annotator.keywords import key
from annotator.project.kinds import EditKind
from annotator.project.merges import KeywordEdit

FEWEST_MEMBERS = 2


@dataclass(frozen=True)
class Group:
    name: str
    members: tuple[str, ...]
    """By today's names, in the order that gives them their keys."""


@dataclass(frozen=True)
class Doubled:
    """A photo that has several members of one group."""

    image: str
    group: str
    keywords: list[str]

    def sentence(self) -> str:
        return f"{self.image} has {' and '.join(self.keywords)}, but {self.group} allows one. Choose in Review."


class Groups:
    """The groups of a project, oldest first. A keyword is in at most one."""

    def __init__(self, groups: Iterable[Group] = ()) -> None:
        self._groups = list(groups)
        self._by_member = {member: group for group in self._groups for member in group.members}

    def __iter__(self) -> Iterator[Group]:
        return iter(self._groups)

    def __len__(self) -> int:
        return len(self._groups)

    def named(self, name: str) -> Group | None:
        return next((group for group in self if key(group.name) == key(name)), None)

    def of(self, keyword: str) -> Group | None:
        return self._by_member.get(keyword)

    def rivals(self, keywords: Iterable[str]) -> set[str]:
        """The keywords that a yes for these rules out."""
        return {rival for name in keywords if (group := self.of(name)) for rival in group.members if rival != name}

    def has_rivals(self, keywords: Iterable[str]) -> bool:
        """Whether several of these keywords are members of one group."""
        names = [group.name for group in map(self._by_member.get, keywords) if group]
        return len(set(names)) < len(names)

    def doubled(self, keywords: Set[str]) -> dict[str, list[str]]:
        """By the name of each group that has several members among these keywords, those members."""
        found = {group.name: [member for member in group.members if member in keywords] for group in self}
        return {name: members for name, members in found.items() if len(members) > 1}

    def conflicts(self, keywords: Mapping[int, Set[str]], path_of: Callable[[int], str | None]) -> list[Doubled]:
        """The conflicts among some photos' keywords."""
        return [
            Doubled(path_of(photo) or "A missing photo", group, members)
            for photo, names in keywords.items()
            for group, members in self.doubled(names).items()
        ]


def read_groups(edits: Iterable[KeywordEdit], name_of: Callable[[int], str | None], merged_away: Set[int]) -> Groups:
    """The groups that the edits in force leave. The latest action about a group lists all of its members.

    A merge's survivor keeps its own place, or else takes that of the keyword that was merged into it.
    """
    by_action: dict[int, list[KeywordEdit]] = defaultdict(list)
    for edit in edits:
        if edit.kind.is_about_group:
            by_action[edit.action].append(edit)
    latest = {key(listing[0].name or ""): listing for listing in by_action.values()}
    listings = [listing for listing in latest.values() if listing[0].kind == EditKind.GROUP]

    places: dict[str | None, KeywordEdit] = {}
    claims = [edit for listing in listings for edit in listing]
    for edit in sorted(claims, key=lambda edit: edit.keyword in merged_away):
        places.setdefault(name_of(edit.keyword), edit)

    groups = []
    for listing in listings:
        members = [name for edit in listing if (name := name_of(edit.keyword)) and places[name] == edit]
        if len(members) >= FEWEST_MEMBERS:
            groups.append(Group(listing[0].name or "", tuple(members)))
    return Groups(groups)
