"""Plan the import of records, as labels or as the reference."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

from annotator.errors import AnnotatorError
from annotator.evaluation.dataset import held_out_quarter
from annotator.formats.record import Record, Split
from annotator.images.matching import Matcher
from annotator.keywords import MAX_KEYWORDS, key
from annotator.project import Project
from annotator.project.kinds import Channel, EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
from annotator.sources import Source
from annotator.workflow.indexing.excluding import excluded_photos, names_one_of
from annotator.workflow.transfer.importing import returning
from annotator.workflow.transfer.importing.plan import Plan
from annotator.workflow.transfer.options import Role


def plan_records(
    project: Project,
    ledger: Ledger,
    origin: str,
    records: Sequence[Record],
    role: Role,
    complete: bool = False,
    saved: float | None = None,
) -> Plan:
    """What taking these records as labels, or as the reference, would change. The model's rows are left out.

    A label is about the keywords that the records use or, if they are `complete`, about every keyword.
    Those of a table come with the time when it was `saved`, and yield to answers that are newer than its content.
    """
    plan = Plan(origin)
    by_photo, strays, plan.unmatched = _matched(project, records)
    ages = returning.judge(project, ledger, by_photo, saved, plan) if saved is not None and role == Role.LABELS else {}
    plan.as_exported = {photo for photo, age in ages.items() if age.is_unedited}
    attributed = sorted(chain(strays, *by_photo.values()), key=lambda record: record.row)
    by_people = _by_people(attributed)
    plan.from_model = len(attributed) - len(by_people)
    if saved is not None and not plan.corrected and not any(record.keywords or record.absent for record in by_people):
        problem = f"{origin} gives no photo a keyword, so it changes nothing."
        return replace(plan, unmatched=[], problems=[problem])  # the file is about something else
    by_photo = {photo: theirs for photo, rows in by_photo.items() if (theirs := _by_people(rows))}
    spelling = _spellings(ledger, by_people)
    plan.excluded = len(by_photo.keys() & excluded_photos(project))
    splits = split_of(by_photo) if role == Role.REFERENCE else {}
    scopes = _Scopes(ledger, by_people, chain.from_iterable(by_photo.values()), spelling, complete)
    for photo, rows in by_photo.items():
        present = frozenset(spelling[name] for row in rows for name in row.keywords)
        if role == Role.REFERENCE:
            entries = _reference_changes(ledger, Entry(photo, EntryKind(splits[photo]), present, scope=scopes.of(rows)))
        elif all(row.is_silent for row in rows) and (ledger.keywords_of(photo) or _lacks_a_class(rows, complete)):
            entries = []
        elif all(row.partial for row in rows):
            entries = _partial_changes(ledger, photo, rows, spelling)
        else:
            scope = scopes.of(rows)
            if scope is not None and all(row.lists_all and not row.unknown for row in rows):
                struck = _struck_out(ledger, photo, present)
                scope = scope | struck if struck else scope  # equal scopes stay one object
            entries = _label_changes(ledger, Entry(photo, EntryKind.COMPLETE, present, scope=scope))
        if (age := ages.get(photo)) and photo in ledger.photos:
            if age.is_unedited and not complete:
                has = ledger.keywords_of(photo)
                entries = [each for each in entries if not age.is_idle and _after(ledger, each) != has]
            fitted = (returning.yielding(ledger, each, _after(ledger, each), age) for each in entries)
            entries = list(filter(None, fitted))
        labels = [entry for entry in entries if entry.kind == EntryKind.COMPLETE and not entry.disputes]
        plan.replaced += photo in ledger.labels and bool(labels)
        plan.entries += [entry._replace(reason=Reason.IMPORT, source=rows[-1].source) for entry in entries]
        if not entries:
            plan.unchanged += 1
    after = _keywords_after(ledger, plan.entries)
    plan.taken_away = {photo: len(lost) for photo in after if (lost := ledger.keywords_of(photo) - after[photo])}
    conflicts = ledger.groups.conflicts(after, project.catalogue.path)
    plan.problems = [conflict.sentence() for conflict in conflicts]
    return plan


def _by_people(records: Iterable[Record]) -> list[Record]:
    return [record for record in records if record.source != Source.MODEL]


def _lacks_a_class(rows: Sequence[Record], complete: bool) -> bool:
    """Whether blank rows are just not filled in yet. Nobody leaves a class out to say that there is none."""
    return not complete and all(row.is_about_classes for row in rows)


def _matched(
    project: Project, records: Sequence[Record]
) -> tuple[dict[int, list[Record]], list[Record], list[dict[str, Any]]]:
    """Each photo's records, those that name none, and a report on each of people's among the latter."""
    matches = Matcher(project.catalogue.paths()).match_all(record.image for record in records)
    left_out = project.settings.read().left_out
    by_photo = defaultdict[int, list[Record]](list)
    strays: list[Record] = []
    for record in records:
        photo = matches[record.image].photo
        (strays if photo is None else by_photo[photo]).append(record)
    unmatched = []
    for record in _by_people(strays):
        is_left_out = bool(left_out) and names_one_of(record.image, left_out)
        reason = "its sub-folder is left out" if is_left_out else matches[record.image].problem
        unmatched.append({"row": record.row, "image": record.image, "reason": reason})
    return by_photo, strays, unmatched


class _Scopes:
    """The keywords that the labels in one file are about."""

    def __init__(
        self,
        ledger: Ledger,
        records: Sequence[Record],
        matched: Iterable[Record],
        spelling: Mapping[str, str],
        complete: bool,
    ) -> None:
        # A keyword that no photo gets is not made just to be denied.
        existing = ledger.counts.keys() | {spelling[name] for row in matched for name in (*row.keywords, *row.absent)}
        self._by_key = {key(name): name for name in existing}
        self._ledger = ledger
        self._complete = complete
        choices = {record.choices for record in records}
        self._used = frozenset(existing) if complete else self._existing(chain(spelling, *choices))
        self._less = cache(lambda unknown: self._used - self._existing(unknown))

    def of(self, rows: Sequence[Record]) -> frozenset[str] | None:
        """The scope of one photo's label. Equal ones are one object, since a file has many rows."""
        unknown = tuple(name for row in rows for name in row.unknown)
        return None if self._complete and not unknown else self._less(unknown)

    def _existing(self, names: Iterable[str]) -> frozenset[str]:
        found = (self._by_key.get(key(self._ledger.find(name) or name)) for name in names)
        return frozenset(filter(None, found))


def _keywords_after(ledger: Ledger, entries: Iterable[Entry]) -> dict[int, frozenset[str]]:
    """The keywords that the photos of these entries would have."""
    keywords: dict[int, frozenset[str]] = {}
    for entry in entries:
        if entry.kind.is_answer:
            keywords[entry.photo] = _after(ledger, entry, keywords.get(entry.photo))
    return keywords


def _after(ledger: Ledger, entry: Entry, before: frozenset[str] | None = None) -> frozenset[str]:
    """The keywords that an answer leaves its photo with, which has those `before` or else the ledger's."""
    has = ledger.keywords_of(entry.photo) if before is None else before
    if entry.kind == EntryKind.COMPLETE:
        meant = _left_by(ledger, entry)
    else:
        meant = has | entry.keywords if entry.kind == EntryKind.YES else has - entry.keywords
    return (meant - entry.yields) | (has & entry.yields) if entry.yields else meant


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
    if old and old.kind == entry.kind and old.keywords == entry.keywords and old.scope in (None, entry.scope):
        return []
    return [entry]


def _label_changes(ledger: Ledger, label: Entry) -> list[Entry]:
    """The label, or if the photo has it already, a no for those of its scope that are still open."""
    photo = label.photo
    if photo not in ledger.labels or _left_by(ledger, label) != ledger.labels[photo]:
        return [label]
    unanswered = ledger.open_keywords(photo)
    if label.scope is None:
        return [label] if unanswered else []
    denied = label.scope.difference(ledger.counts) | (unanswered & label.scope)
    return [Entry(photo, EntryKind.NO, denied)] if denied else []


def _struck_out(ledger: Ledger, photo: int, listed: frozenset[str]) -> frozenset[str]:
    """The tags that a list leaves out, if it is the list in an unlabelled photo's metadata with some deleted."""
    if not listed or photo in ledger.labels:
        return frozenset()
    from_metadata = (entry.keywords for entry in ledger.entries_of(photo) if entry.channel == Channel.METADATA)
    tags = ledger.keywords_of(photo).intersection(chain.from_iterable(from_metadata))
    return tags - listed if listed < tags else frozenset()


def _left_by(ledger: Ledger, label: Entry) -> frozenset[str]:
    """The keywords that a photo would have. A label replaces earlier ones, but single yeses only within its scope."""
    has = ledger.keywords_of(label.photo)
    if label.scope is None or has <= label.keywords:
        return label.keywords
    return label.keywords | (ledger.single_yeses(label.photo) - label.scope)


def _partial_changes(ledger: Ledger, photo: int, rows: Sequence[Record], spelling: Mapping[str, str]) -> list[Entry]:
    """Entries for the yes-or-no answers that the ledger lacks."""
    by_channel = defaultdict[str, set[str]](set)
    for row in rows:
        by_channel[row.channel].update(spelling[name] for name in row.keywords)
    entries = []
    for channel, names in by_channel.items():
        news = frozenset(names - ledger.keywords_of(photo))
        entries.append(Entry(photo, EntryKind.YES, news, channel=Channel(channel) if channel else None))
    absent = {spelling[name] for row in rows for name in row.absent}.difference(*by_channel.values())
    denied = frozenset(name for name in absent if ledger.answer(photo, name) is not False)
    entries.append(Entry(photo, EntryKind.NO, denied))
    return [entry for entry in entries if entry.keywords]
