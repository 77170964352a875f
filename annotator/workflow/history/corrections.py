"""A correction answers only what its author changed, so that the rest stays the word of whoever gave it."""

from annotator.project.kinds import EntryKind
from annotator.project.ledger import Entry, Ledger
from annotator.workflow.history.team import disputed


def as_changes(ledger: Ledger, label: Entry) -> list[Entry]:
    """A fitted label as the yeses and noes that it changes. One that confirms, disputes or settles stays whole."""
    photo = label.photo
    had = ledger.labels.get(photo)
    has = ledger.with_label(label)
    if had is None or had == has or label.disputes or photo in disputed(ledger):
        return [label]
    changes = {EntryKind.YES: has - had, EntryKind.NO: had - has - ledger.groups.rivals(has - had)}
    return [Entry(photo, kind, keywords, reason=label.reason) for kind, keywords in changes.items() if keywords]
