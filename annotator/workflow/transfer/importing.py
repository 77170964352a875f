"""Bring labels, a reference or a keyword list into a project: first a plan, then all of it in one action."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, assert_never

from annotator.errors import AnnotatorError
from annotator.evaluation.dataset import held_out_quarter
from annotator.formats.input_file import InputFile
from annotator.formats.keyword_list import KeywordList
from annotator.formats.reading import keywords_in, records_in
from annotator.formats.record import Hints, Record, Split, keys
from annotator.images.matching import Matcher
from annotator.keywords import MAX_KEYWORDS, distinct, key
from annotator.project import Project
from annotator.project.kinds import ActionKind, Channel, EntryKind, Reason
from annotator.project.ledger import Entry, Ledger
from annotator.project.synonyms import SynonymClaims
from annotator.sources import Source
from annotator.wording import counted
from annotator.workflow.indexing.excluding import excluded_photos, names_one_of
from annotator.workflow.transfer.options import Role


@dataclass
class Plan:
    """What an import would store, and what it leaves out."""

    origin: str
    is_keyword_list: bool = False
    entries: list[Entry] = field(default_factory=list)
    meanings: dict[str, str] = field(default_factory=dict)
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    """The further ones of keywords in `meanings`."""
    replaced: int = 0
    """How many photos have another label now."""
    unchanged: int = 0
    from_model: int = 0
    excluded: int = 0
    """How many of the photos lie in sub-folders that are left out. They get their answers all the same."""
    unmatched: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Files that could not be read, photos that get two members of a one-of group, and synonyms that are taken."""
    seen: dict[Channel, dict[int, tuple[str, ...]]] = field(default_factory=dict)
    """The keywords that the files hold, to remember for the next merge."""
    assumed_encodings: dict[str, str] = field(default_factory=dict)
    """The files that were not Unicode, with the encoding that each was read in."""

    @property
    def has_changes(self) -> bool:
        return bool(self.entries or self.meanings)

    def encoding_notices(self, way_out: str) -> list[str]:
        """A sentence for each encoding that was assumed. `way_out` says where to name another."""
        names_by_encoding = defaultdict(list)
        for name, encoding in self.assumed_encodings.items():
            names_by_encoding[encoding].append(name)
        notices = []
        for encoding, (first, *others) in names_by_encoding.items():
            subject = f"{first} and {counted(len(others), 'other file')} are" if others else f"{first} is"
            notices.append(
                f"{subject} not Unicode, so the text was read as {encoding}. "
                f"If letters look wrong, name the encoding {way_out}, such as cp1251 or shift_jis."
            )
        return notices

    def amount(self) -> str:
        """How much would be imported, such as "3 photos"."""
        if self.is_keyword_list:
            return counted(len(self.meanings), "keyword")
        return counted(self.summary()["imported"], "photo")

    def sentence(self) -> str:
        others = {
            "unchanged": self.unchanged,
            "left out as the model's": self.from_model,
            "in a sub-folder that is left out, and so not shown, counted or exported": self.excluded,
            "unmatched": len(self.unmatched),
        }
        remarks = (f"; {count:,} {what}" for what, count in others.items() if count)
        replacing = f", replacing {counted(self.replaced, 'label')}" if self.replaced else ""
        return f"{self.amount()} from {self.origin}{replacing}{''.join(remarks)}."

    def summary(self) -> dict[str, Any]:
        return {
            "imported": len({entry.photo for entry in self.entries}),
            "unchanged": self.unchanged,
            "from_model": self.from_model,
            "excluded": self.excluded,
            "listed_keywords": len(self.meanings),
            "unmatched": self.unmatched,
            "problems": self.problems,
        }


def plan_file(
    project: Project,
    ledger: Ledger,
    name: str,
    data: bytes,
    role: Role,
    separator: str | None = None,
    encoding: str | None = None,
) -> Plan:
    """What importing one file would change."""
    file = InputFile(name, data, Hints(separator, encoding, frozenset(keys(ledger.counts))))
    match role:
        case Role.VOCABULARY:
            plan = plan_list(ledger, name, keywords_in(file))
        case Role.LABELS | Role.REFERENCE:
            plan = plan_records(project, ledger, name, records_in(file), role)
        case _:
            assert_never(role)
    if file.assumed_encoding:
        plan.assumed_encodings[name] = file.assumed_encoding
    return plan


def plan_keywords(ledger: Ledger, origin: str, meanings: Mapping[str, str]) -> Plan:
    """What listing these keywords, each with its meaning, would change."""
    plan = Plan(origin, is_keyword_list=True)
    listed = ledger.vocabulary.listed()
    for keyword, meaning in meanings.items():
        name = ledger.find(keyword) or keyword
        if name in listed and meaning in ("", listed[name]):
            plan.unchanged += 1
        else:
            plan.meanings[name] = meaning
    return plan


def plan_list(ledger: Ledger, origin: str, listed: KeywordList) -> Plan:
    """What a keyword list would change. A synonym that stands for another keyword is left out, as a problem."""
    plan = plan_keywords(ledger, origin, listed.meanings)
    claims = SynonymClaims([*ledger.counts, *plan.meanings], ledger.synonyms)
    for keyword, synonyms in listed.synonyms.items():
        name = ledger.find(keyword) or keyword
        for synonym in distinct(synonyms):
            if not name or claims.is_settled(synonym, name):
                continue
            if refusal := claims.claim(synonym, name):
                plan.problems.append(refusal)
            else:
                plan.synonyms.setdefault(name, []).append(synonym)
    for name in plan.synonyms:
        if name not in plan.meanings:
            plan.meanings[name] = ""
            plan.unchanged -= 1
    return plan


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
            reason = "its sub-folder is left out" if names_one_of(record.image, left_out) else match.problem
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


def apply(project: Project, plan: Plan, who: str, kind: ActionKind = ActionKind.IMPORT) -> None:
    """Store a plan as one action."""
    if plan.has_changes or any(plan.seen.values()):
        with project.history.change(kind, who, f"Imported {plan.amount()} from {plan.origin}") as change:
            for keyword, meaning in plan.meanings.items():
                change.describe(keyword, meaning or None)
                change.add_synonyms(keyword, plan.synonyms.get(keyword, ()))
            change.add(plan.entries)
            for channel, keywords in plan.seen.items():
                change.note_seen(channel, keywords)


def undo_latest(project: Project, who: str, dry_run: bool = False) -> str:
    """Take back the latest import, and return what it had brought in."""
    latest = project.history.latest(ActionKind.IMPORT, 1)
    if not latest:
        raise AnnotatorError("There is no import to take back.")
    if not dry_run:
        project.history.undo(latest[0].uid, who)
    return latest[0].summary.removeprefix("Imported ")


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
