"""How fast a person works, from the seconds that their latest labels and pages took."""

from collections import defaultdict
from statistics import median

from annotator.project.kinds import EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
from annotator.selection.costs import LOOK_SECONDS, TICK_SECONDS, Pace, page_seconds

FEWEST_LABELS = 5
FEWEST_PAGES = 2
_RECENT_ENTRIES = 2000


def pace_of(ledger: Ledger, who: str) -> Pace:
    """Medians, so that a break does not count. Work that is not measured yet is taken to go like the other kind."""
    timed = [entry for entry in ledger.entries[-_RECENT_ENTRIES:].where("who", who) if entry.seconds]
    single = [entry for entry in timed if entry.reason != Reason.SWEEP]
    labels = [_label_ratio(entry) for entry in single if entry.kind == EntryKind.COMPLETE]
    pages = _page_ratios([entry for entry in timed if entry.reason == Reason.SWEEP])
    for_labels = median(labels) if len(labels) >= FEWEST_LABELS else None
    for_pages = median(pages) if len(pages) >= FEWEST_PAGES else None
    return Pace(labels=for_labels or for_pages or 1.0, pages=for_pages or for_labels or 1.0)


def _label_ratio(label: Entry) -> float:
    """The history does not say which keywords were typed, so each change counts as a tick."""
    changes = len(label.keywords ^ label.preticked)
    return (label.seconds or 0) / (LOOK_SECONDS + TICK_SECONDS * changes)


def _page_ratios(tiles: list[Entry]) -> list[float]:
    """A page is one action, whose seconds are shared out among its tiles."""
    by_page = defaultdict(list)
    for tile in tiles:
        by_page[tile.moment].append(tile.seconds or 0)
    return [sum(seconds) / page_seconds(len(seconds)) for seconds in by_page.values()]
