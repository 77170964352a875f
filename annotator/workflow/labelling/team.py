"""Who has labelled what, and how far they agree."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import numpy as np

from annotator.evaluation.agreement import krippendorff_alpha
from annotator.project.ledger import Entry, Ledger


class Contribution(NamedTuple):
    who: str
    labels: int
    partial: int
    seconds: float | None
    """The median for one photo on the Label page."""
    latest: float


class Agreement(NamedTuple):
    keyword: str
    alpha: float | None
    given: int
    """Photos that at least one of their readers gave it to."""
    differing: int


def answers(ledger: Ledger) -> Iterator[Entry]:
    """What people said in the app."""
    said = (entry for entry in ledger.entries if entry.kind in ("complete", "yes", "no"))
    return (entry for entry in said if entry.source == "human" and entry.reason not in ("import", "copy"))


def contributions(ledger: Ledger) -> list[Contribution]:
    by_person = defaultdict(list)
    for entry in answers(ledger):
        by_person[entry.who].append(entry)
    return sorted((_contribution(*pair) for pair in by_person.items()), key=lambda each: -each.labels)


def read_twice(ledger: Ledger) -> dict[int, list[frozenset[str]]]:
    readings = {photo: ledger.readings(photo) for photo, given in ledger.answers.items() if len(given) > 1}
    return {photo: [entry.keywords for entry in by.values()] for photo, by in readings.items() if len(by) > 1}


def agreement(ledger: Ledger) -> list[Agreement]:
    """Lowest first. Settling a disagreement does not raise it."""
    units = list(read_twice(ledger).values())
    readers, counts = (
        np.array([*map(len, units)]),
        [Counter(name for label in unit for name in label) for unit in units],
    )
    rows = []
    for keyword in sorted({name for count in counts for name in count}):
        yes = np.array([count[keyword] for count in counts])
        alpha = krippendorff_alpha(np.column_stack([yes, readers - yes]))
        rows.append(Agreement(keyword, alpha, int((yes > 0).sum()), int(((yes > 0) & (yes < readers)).sum())))
    return sorted(rows, key=lambda row: 1 if row.alpha is None else row.alpha)


def disputed(ledger: Ledger) -> list[int]:
    """Until somebody settles it with a label of their own outside the rounds, the later answer stands."""
    return [
        photo
        for photo, labels in read_twice(ledger).items()
        if len(set(labels)) > 1 and ledger.answers[photo][-1].round
    ]


def _contribution(who: str, entries: list[Entry]) -> Contribution:
    complete = {entry.photo for entry in entries if entry.kind == "complete"}
    times = [entry.seconds for entry in entries if entry.seconds]
    partial = sum(entry.kind != "complete" for entry in entries)
    return Contribution(who, len(complete), partial, median(times) if times else None, entries[-1].at)
