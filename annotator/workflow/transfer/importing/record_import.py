"""Plan the import of records, as labels or as the reference."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from annotator.errors import AnnotatorError
from annotator.evaluation.dataset import held_out_quarter
from annotator.formats.record import Record, Split
from annotator.images.matching import Matcher
from annotator.keywords import MAX_KEYWORDS, key
from annotator.project import Project
from annotator.project.kinds import EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
from annotator.sources import Source
from annotator.workflow.indexing.excluding import excluded_photos, names_one_of
from annotator.workflow.transfer.importing.plan import Plan
from annotator.workflow.transfer.options import Role


def plan_records(project: Project, ledger: Ledger, origin: str, records: Sequence[Record], role: Role) -> Plan:
    """What taking these records as labels, or as the reference, would change. The model's rows are left out."""
    by_people = [record for record in records if record.source != Source.MODEL]
    plan = Plan(origin, from_model=len(records) - len(by_people))
    spelling = _spellings(ledger, by_people)
    matches = Matcher(project.catalogue.paths()).match_all(record.image for record in by_people)
    left_out = project.settings.read().left_out
    by_photo = defaultdict(list)
    for record in by_people:
        match = matches[record.image]
        if match.photo is None:
            is_left_out = bool(left_out) and names_one_of(record.image, left_out)
            reason = "its sub-folder is left out" if is_left_out else match.problem
            plan.unmatched.append({"row": record.row, "image": record.image, "reason": reason})
        else:
            by_photo[match.photo].append(record)
    plan.excluded = len(by_photo.keys() & excluded_photos(project))
    splits = split_of(by_photo) if role == Role.REFERENCE else {}
    for photo, rows in by_photo.items():
        present = frozenset(spelling[name] for row in rows for name in row.keywords)
        absent = frozenset(spelling[name] for row in rows for name in row.absent)
        if role == Role.REFERENCE:
            entries = _reference_changes(ledger, Entry(photo, EntryKind(splits[photo]), present))
        elif all(row.is_silent for row in rows) and ledger.keywords_of(photo):
            entries = []
        elif all(row.partial for row in rows):
            entries = _partial_changes(ledger, photo, present, absent)
        elif ledger.labels.get(photo) == present:
            entries = []
        else:
            entries = [Entry(photo, EntryKind.COMPLETE, present)]
            plan.replaced += photo in ledger.labels
        plan.entries += [entry._replace(reason=Reason.IMPORT, source=rows[-1].source) for entry in entries]
        if not entries:
            plan.unchanged += 1
    conflicts = ledger.groups.conflicts(_keywords_after(ledger, plan.entries), project.catalogue.path)
    plan.problems = [conflict.sentence() for conflict in conflicts]
    return plan


def _keywords_after(ledger: Ledger, entries: Iterable[Entry]) -> dict[int, set[str]]:
    """The keywords that the photos of these entries would have."""
    keywords: dict[int, set[str]] = {}
    for entry in entries:
        if entry.kind.is_answer:
            before = keywords.get(entry.photo, ledger.keywords_of(entry.photo))
            keywords[entry.photo] = {name for name in entry.keywords | before if entry.says(name) is not False}
    return keywords


def split_of(by_photo: Mapping[int, Sequence[Record]]) -> dict[int, Split]:
    """Each photo's split: as the file says, or with a fixed quarter for testing if it says nothing."""
    if any(row.split for rows in by_photo.values() for row in rows):
        return {photo: _named_split(rows) for photo, rows in by_photo.items()}
    ordered = sorted(by_photo, key=lambda photo: by_photo[photo][0].image)
    held_out = held_out_quarter(len(ordered))
    return {photo: Split.TEST if is_test else Split.TRAIN for photo, is_test in zip(ordered, held_out, strict=True)}


def _named_split(rows: Sequence[Record]) -> Split:
    """The split that one photo's rows name. Test wins, since a copy of a test photo must not be trained on."""
    named = {row.split for row in rows if row.split}
    if not named:
        raise AnnotatorError(f"Row {rows[0].row} ({rows[0].image}) has no split. Write train or test in every row.")
    if unknown := named - set(Split):
        raise AnnotatorError(f"Row {rows[0].row}: Its split is {min(unknown)!r}; it must be train or test.")
    return Split.TEST if Split.TEST in named else Split.TRAIN


def _spellings(ledger: Ledger, records: Iterable[Record]) -> dict[str, str]:
    """Each name in a file as the project spells it. A keyword is also found by a synonym or a former name."""
    names = dict.fromkeys(name for record in records for name in (*record.keywords, *record.absent))
    first: dict[str, str] = {}
    spelling = {}
    for name in names:
        known = ledger.find(name)
        spelling[name] = known or first.setdefault(key(name), name)
    count = len(ledger.counts.keys() | spelling.values())
    if count > MAX_KEYWORDS:
        raise AnnotatorError(f"This would make {count:,} keywords; a project holds at most {MAX_KEYWORDS:,}.")
    return spelling


def _reference_changes(ledger: Ledger, entry: Entry) -> list[Entry]:
    """The entry, unless the reference has it already."""
    old = ledger.reference.get(entry.photo)
    if old and old.kind == entry.kind and old.keywords == entry.keywords:
        return []
    return [entry]


def _partial_changes(ledger: Ledger, photo: int, yes: frozenset[str], no: frozenset[str]) -> list[Entry]:
    """Entries for the yes-or-no answers that the ledger lacks."""
    news = {
        EntryKind.YES: frozenset(name for name in yes if ledger.answer(photo, name) is not True),
        EntryKind.NO: frozenset(name for name in no - yes if ledger.answer(photo, name) is not False),
    }
    return [Entry(photo, kind, names) for kind, names in news.items() if names]
