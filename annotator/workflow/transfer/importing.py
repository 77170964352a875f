"""Bring labels, a reference or a keyword list into a project: first a plan, then all of it in one action."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotator.errors import AnnotatorError
from annotator.evaluation.dataset import held_out_quarter
from annotator.formats.reading import read_keywords, read_records
from annotator.formats.record import Hints, Record
from annotator.images.matching import Matcher
from annotator.keywords import MAX_KEYWORDS, key
from annotator.project import Project
from annotator.project.ledger import Entry, Ledger
from annotator.wording import counted


@dataclass
class Plan:
    origin: str
    entries: list[Entry] = field(default_factory=list)
    meanings: dict[str, str] = field(default_factory=dict)
    replaced: int = 0
    """How many photos have another label now."""
    unchanged: int = 0
    from_model: int = 0
    unmatched: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Files beside the photos that could not be read."""
    seen: dict[str, dict[int, tuple[str, ...]]] = field(default_factory=dict)
    """What to remember, by channel."""

    def amount(self) -> str:
        return counted(len(self.meanings), "keyword") if self.meanings else counted(self.summary()["imported"], "photo")

    def sentence(self) -> str:
        others = {
            "unchanged": self.unchanged,
            "left out as the model's": self.from_model,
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
            "listed_keywords": len(self.meanings),
            "unmatched": self.unmatched,
            "problems": self.problems,
        }


def plan_file(
    project: Project,
    name: str,
    data: bytes,
    role: str = "labels",
    separator: str | None = None,
    encoding: str | None = None,
) -> Plan:
    ledger = project.history.ledger()
    hints = Hints(separator, encoding, frozenset(map(key, ledger.counts)))
    if role == "vocabulary":
        return plan_keywords(ledger, name, read_keywords(name, data, hints))
    return plan_records(project, name, read_records(name, data, hints), role)


def plan_keywords(ledger: Ledger, origin: str, meanings: Mapping[str, str]) -> Plan:
    plan, listed = Plan(origin), ledger.vocabulary.listed()
    for keyword, meaning in meanings.items():
        name = ledger.vocabulary.find(keyword, former_too=True) or keyword
        if name in listed and meaning in ("", listed[name]):
            plan.unchanged += 1
        else:
            plan.meanings[name] = meaning
    return plan


def plan_records(project: Project, origin: str, records: Sequence[Record], role: str = "labels") -> Plan:
    plan, ledger = Plan(origin), project.history.ledger()
    by_people = [record for record in records if record.source != "model"]
    plan.from_model = len(records) - len(by_people)
    spelling = _spellings(ledger, by_people)
    matches = Matcher(project.catalogue.paths()).match_all(record.image for record in by_people)
    by_photo = defaultdict(list)
    for record in by_people:
        if (photo := matches[record.image].photo) is None:
            plan.unmatched.append({"row": record.row, "image": record.image, "reason": matches[record.image].problem})
        else:
            by_photo[photo].append(record)
    splits = split_of(by_photo) if role == "reference" else {}
    for photo, rows in by_photo.items():
        said = frozenset(spelling[name] for row in rows for name in row.keywords)
        if role == "reference":
            old = ledger.reference.get(photo)
            entries = (
                [] if old and (old.kind, old.keywords) == (splits[photo], said) else [Entry(photo, splits[photo], said)]
            )
        else:
            entries = _changes(ledger, photo, rows, said, {spelling[name] for row in rows for name in row.absent})
        plan.entries += [entry._replace(reason="import", source=rows[-1].source) for entry in entries]
        plan.unchanged += not entries
        plan.replaced += photo in ledger.labels and any(entry.kind == "complete" for entry in entries)
    return plan


def split_of(by_photo: Mapping[int, Sequence[Record]]) -> dict[int, str]:
    """train or test for each photo: as the file says, or a fixed quarter if it says nothing."""
    if not any(row.split for rows in by_photo.values() for row in rows):
        ordered = sorted(by_photo, key=lambda photo: by_photo[photo][0].image)
        return {
            photo: "test" if test else "train"
            for photo, test in zip(ordered, held_out_quarter(len(ordered)), strict=True)
        }
    splits = {}
    for photo, rows in by_photo.items():
        if not (named := {row.split for row in rows} - {""}):
            raise AnnotatorError(f"Row {rows[0].row} ({rows[0].image}) has no split. Write train or test in every row.")
        if odd := named - {"train", "test"}:
            raise AnnotatorError(f"Row {rows[0].row}: Its split is {min(odd)!r}; it must be train or test.")
        splits[photo] = "test" if "test" in named else "train"  # a copy of a test photo must not be trained on
    return splits


def apply(project: Project, plan: Plan, who: str, kind: str = "import") -> None:
    if plan.entries or plan.meanings or any(plan.seen.values()):
        with project.history.change(kind, who, f"Imported {plan.amount()} from {plan.origin}") as change:
            for keyword, meaning in plan.meanings.items():
                change.describe(keyword, meaning or None)
            change.add(plan.entries)
            for channel, keywords in plan.seen.items():
                change.note_seen(channel, keywords)


def undo_latest(project: Project, who: str, dry_run: bool = False) -> str:
    """Returns what it had brought in."""
    if not (latest := project.history.latest("import", 1)):
        raise AnnotatorError("There is no import to take back.")
    if not dry_run:
        project.history.undo(latest[0].uid, who)
    return latest[0].summary.removeprefix("Imported ")


def _spellings(ledger: Ledger, records: Iterable[Record]) -> dict[str, str]:
    """Each name in a file as the project spells it. A keyword that was renamed here is still found by its old name."""
    names = dict.fromkeys(name for record in records for name in (*record.keywords, *record.absent))
    first: dict[str, str] = {}
    spelling = {
        name: ledger.vocabulary.find(name, former_too=True) or first.setdefault(key(name), name) for name in names
    }
    if (count := len(ledger.counts.keys() | spelling.values())) > MAX_KEYWORDS:
        raise AnnotatorError(f"This would make {count:,} keywords; a project holds at most {MAX_KEYWORDS:,}.")
    return spelling


def _changes(ledger: Ledger, photo: int, rows: list[Record], yes: frozenset[str], no: set[str]) -> list[Entry]:
    if not all(row.partial for row in rows):
        return [] if ledger.labels.get(photo) == yes else [Entry(photo, "complete", yes)]
    news = {
        "yes": frozenset(name for name in yes if ledger.answer(photo, name) is not True),
        "no": frozenset(name for name in no - yes if ledger.answer(photo, name) is not False),
    }
    return [Entry(photo, kind, names) for kind, names in news.items() if names]
