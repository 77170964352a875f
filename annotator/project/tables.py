"""Tables by photo that are never changed in place, so that versions share those which stay the same."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from itertools import chain
from typing import TypeVar

Value = TypeVar("Value")


def replaced(table: dict[int, Value], photos: Set[int], values: dict[int, Value]) -> dict[int, Value]:
    """A table in which some photos have these values, or else none."""
    gone = (table.keys() & photos).difference(values)
    if not gone and values.items() <= table.items():
        return table
    later = table | values
    for photo in gone:
        del later[photo]
    return later


def replaced_members(members: set[int], photos: Set[int], kept: set[int]) -> set[int]:
    """A set that holds, of some photos, just those that are kept."""
    if members & photos == kept:
        return members
    later = members.copy()
    later -= photos
    later |= kept
    return later


def recounted(counts: Counter[str], gone: Iterable[Iterable[str]], new: Iterable[Iterable[str]]) -> Counter[str]:
    """Counts of names after some lists of them have given way to others. A name that no list has is left out."""
    losses = Counter(chain.from_iterable(gone))
    gains = Counter(chain.from_iterable(new))
    if not losses and not gains:
        return counts
    later = counts.copy()
    later.update(gains)
    for name, lost in losses.items():
        later[name] -= lost
        if not later[name]:
            del later[name]
    return later


def differing(first: Mapping[int, object], second: Mapping[int, object]) -> set[int]:
    """The photos that two tables do not agree on."""
    if first is second:
        return set()
    changed = {photo for photo, value in first.items() if second.get(photo) is not value}
    return {photo for photo in changed if first[photo] != second.get(photo)} | (second.keys() - first.keys())
