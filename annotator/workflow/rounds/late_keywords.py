"""Notice a keyword that was made after many labels, which say nothing about it."""

from itertools import takewhile
from typing import NamedTuple

from annotator.project.kinds import Reason
from annotator.project.ledger import Ledger

FEWEST_UNASKED = 10
RECENT_ENTRIES = 10


class LateKeyword(NamedTuple):
    """A keyword that was made after many photos had been labelled."""

    keyword: str
    photos: int


def late_keyword(ledger: Ledger, who: str) -> LateKeyword | None:
    """The latest keyword that this person has just created, if it missed many photos."""
    for entry in reversed(ledger.entries[-RECENT_ENTRIES:]):
        if entry.who != who or entry.reason == Reason.IMPORT:
            continue
        for keyword in sorted(entry.keywords):
            if entry.moment in map(ledger.vocabulary.made_at, ledger.vocabulary.ids(keyword)):
                missed = _count_missed(ledger, keyword, entry.moment)
                return LateKeyword(keyword, missed) if missed >= FEWEST_UNASKED else None
    return None


def _count_missed(ledger: Ledger, keyword: str, made_at: int) -> int:
    """The number of labels that say nothing about a new keyword. As a rule, only the entries since it need a look."""
    if ledger.groups.of(keyword) or len(ledger.vocabulary.members(keyword)) > 1:  # older answers may then count for it
        return len(ledger.unasked(keyword))
    since = {entry.photo for entry in takewhile(lambda entry: entry.moment >= made_at, reversed(ledger.entries))}
    asked = [photo for photo in since if photo in ledger.labels and ledger.answer(photo, keyword) is not None]
    return len(ledger.labels) - len(asked)
