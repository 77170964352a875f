"""The sides of a disagreement about a photo, as the owner is shown them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from annotator.project.kinds import EntryKind
from annotator.project.ledger import Entry, Ledger


@dataclass(frozen=True)
class Side:
    """One answer. The owner takes this side by storing its keywords as an entry of its kind."""

    who: str
    at: float
    kind: EntryKind
    keywords: list[str]
    said: str
    """What `who` said of the keywords in dispute, such as "yes to sky". Others may have given the rest."""


def sides(ledger: Ledger, photo: int) -> list[Side]:
    """The answer that stands about a disputed photo, and then those that differ from it."""
    if photo in ledger.doubled and photo not in ledger.conflicts:
        return _members_of_a_group(ledger, photo)
    if photo not in ledger.labels:
        return _yes_against_no(ledger, ledger.conflicts[photo][0])
    stands = ledger.labels[photo]
    latest = {(late.who, _if_applied(late, stands)): late for late in ledger.conflicts.get(photo, ())}
    others = [(late, keywords) for (_, keywords), late in latest.items()]
    if not others:
        others = [(entry, entry.keywords) for entry in ledger.readings(photo).values() if entry.keywords != stands]
    contested = frozenset().union(*(keywords ^ stands for _, keywords in others))
    labels = [(_author(ledger, photo, contested), stands), *others]
    return [
        _side(entry, EntryKind.COMPLETE, keywords, {keyword: keyword in keywords for keyword in contested})
        for entry, keywords in labels
    ]


def _side(entry: Entry, kind: EntryKind, keywords: Iterable[str], contested: Mapping[str, bool]) -> Side:
    """A side, whose author is credited with those of its contested answers that their entry holds."""
    own = [keyword for keyword in sorted(contested) if entry.says(keyword) == contested[keyword]]
    said = "; ".join(f"{'yes' if contested[keyword] else 'no'} to {keyword}" for keyword in own)
    return Side(entry.who, entry.at, kind, sorted(keywords), said)


def _members_of_a_group(ledger: Ledger, photo: int) -> list[Side]:
    """A side for each of the members that a photo has of one group. A yes for one takes the others off."""
    members = next(iter(ledger.groups.doubled(ledger.doubled[photo]).values()))
    authors = {member: _author(ledger, photo, frozenset([member])) for member in members}
    return [_side(entry, EntryKind.YES, [member], {member: True}) for member, entry in authors.items()]


def _yes_against_no(ledger: Ledger, late: Entry) -> list[Side]:
    """The sides about a photo with no label, which settling must not turn into one."""
    earlier = _author(ledger, late.photo, late.disputes)
    opposite = EntryKind.NO if late.kind == EntryKind.YES else EntryKind.YES
    return [
        _side(entry, kind, late.disputes, dict.fromkeys(late.disputes, kind == EntryKind.YES))
        for entry, kind in [(earlier, opposite), (late, late.kind)]
    ]


def _if_applied(late: Entry, stands: frozenset[str]) -> frozenset[str]:
    """The label that a late entry would have left, had it not yielded on what it disputes."""
    return (stands - late.disputes) | {keyword for keyword in late.disputes if late.says(keyword)}


def _author(ledger: Ledger, photo: int, contested: frozenset[str]) -> Entry:
    """The latest entry that gave an answer which stands on a contested keyword."""
    has = ledger.keywords_of(photo)
    answers = [entry for entry in ledger.entries_of(photo) if entry.kind.is_answer]
    for entry in reversed(answers):
        if any(entry.says(keyword) == (keyword in has) for keyword in contested - entry.yields):
            return entry
    return answers[0]
