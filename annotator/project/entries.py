"""What an action says about one photo."""

from typing import NamedTuple

from annotator.project.kinds import Channel, EntryKind, Reason, StrategyName
from annotator.sources import Source


class Entry(NamedTuple):
    """What one action says about one photo. The history fills in the fields from `who` on."""

    photo: int
    kind: EntryKind = EntryKind.COMPLETE
    keywords: frozenset[str] = frozenset()
    guessed: frozenset[str] = frozenset()
    preticked: frozenset[str] = frozenset()
    source: Source = Source.HUMAN
    round: int | None = None
    reason: Reason | StrategyName = Reason.UNKNOWN
    seconds: float | None = None
    base: int | None = None
    """The version of the ledger that its author saw. None is the latest."""
    yields: frozenset[str] = frozenset()
    """The keywords on which an earlier answer stands, since its author had not seen it or may not change it."""
    disputes: frozenset[str] = frozenset()
    """Those of `yields` on which its author meant otherwise. They wait in Review."""
    scope: frozenset[str] | None = None
    """The keywords that a label is about, such as those that its table uses. None is all that exist."""
    channel: Channel | None = None
    """For a yes that was read from the photo's files or folders, the kind of them."""
    who: str = ""
    by_guest: bool = False
    at: float = 0.0
    action: str = ""
    """The uid that undoes it."""
    moment: int = 0
    """Its action's id."""

    def says(self, keyword: str) -> bool | None:
        """Its answer for a keyword, if it gives one."""
        if self.kind == EntryKind.COMPLETE:
            is_covered = self.scope is None or keyword in self.scope
            return keyword in self.keywords or (False if is_covered else None)
        return self.kind == EntryKind.YES if self.kind.is_answer and keyword in self.keywords else None

    @property
    def additions(self) -> frozenset[str]:
        """Its yeses, unless it answers a sweep or a check, which ask about what a label has left open."""
        is_asked = self.reason in (Reason.SWEEP, Reason.AUDIT)
        return frozenset() if is_asked or self.kind == EntryKind.NO else self.keywords

    def settles(self, earlier: "Entry") -> bool:
        """Whether it is the owner's last word on a disagreement: a label from the editor, with both sides in view.

        So is a yes or no in Review to all that was disputed, since a photo may be in dispute and have no label.
        """
        is_verdict = self.kind == EntryKind.COMPLETE and self.reason in (Reason.GALLERY, Reason.REVIEW)
        if self.kind in (EntryKind.YES, EntryKind.NO) and self.reason == Reason.REVIEW:
            is_verdict = bool(earlier.disputes) and earlier.disputes <= self.keywords
        has_seen = earlier.moment <= (self.moment - 1 if self.base is None else self.base)
        return is_verdict and has_seen and not self.by_guest and not self.disputes
