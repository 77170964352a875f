"""Read a table that has been away: whose its rows are, and which answers have overtaken them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from annotator.formats.record import Record
from annotator.keywords import key
from annotator.project import Project
from annotator.project.kinds import Reason
from annotator.project.ledger import Entry, Ledger
from annotator.sources import Source
from annotator.workflow.transfer.importing.plan import Plan
from annotator.workflow.transfer.table_memory import ExportedRow, exported_rows, named_in, time_of_source


class Age(NamedTuple):
    """How old one photo's rows are."""

    written: float
    is_unedited: bool = False
    """They are as an export had them."""
    is_idle: bool = False
    """That was the photo's last export, and no answer in the app has come since, so they cannot even be disputed."""


def judge(
    project: Project, ledger: Ledger, by_photo: dict[int, list[Record]], saved: float, plan: Plan
) -> dict[int, Age]:
    """Give each photo's rows their true source, and tell their age, by what was exported for that photo."""
    exported = exported_rows(project, ledger, by_photo)
    named = {photo: named_in(ledger, by_photo[photo]) for photo in exported}
    source = time_of_source(exported, named)
    written = min(saved, source or saved)  # editing one row does not make the others newer
    ages = dict.fromkeys(by_photo, Age(written))
    is_ours = any(_has_peoples_row(by_photo[photo], versions) for photo, versions in exported.items())
    for photo, versions in exported.items():
        if by_photo[photo][0].names_source is not None:
            by_photo[photo] = _attributed(ledger, by_photo[photo], versions, is_ours, plan)
        elif source is None:
            continue  # another tool's file
        theirs = [row for row in by_photo[photo] if row.source != Source.MODEL]
        same = next((version for version in versions if _repeats(ledger, theirs, version)), None)
        if same and (photo in ledger.labels or photo in ledger.partial):  # or else it brings back what was undone
            last = next(version for version in versions if version.by_people is not None)
            is_overtaken = any(each.at > same.at and each.reason != Reason.IMPORT for each in ledger.entries_of(photo))
            ages[photo] = Age(same.at, is_unedited=True, is_idle=same is last and not is_overtaken)
        else:
            ages[photo] = Age(min(written, versions[0].at))
    return ages


def _has_peoples_row(rows: Sequence[Record], versions: Sequence[ExportedRow]) -> bool:
    """Whether a row is marked as people's where an export had one. Nothing else tells ours from a model's output."""
    is_marked = any(row.names_source and row.source != Source.MODEL for row in rows)
    return is_marked and any(version.by_people is not None for version in versions)


def _attributed(
    ledger: Ledger, rows: list[Record], versions: Sequence[ExportedRow], is_ours: bool, plan: Plan
) -> list[Record]:
    """One photo's rows, where an unmarked guess is the model's, and a corrected one in our export a person's."""
    guessed = [version for version in versions if version.guesses is not None]
    attributed = rows
    if guessed and (marked := [row for row in rows if row.source == Source.MODEL]):
        named = named_in(ledger, marked)
        nearest = min(guessed, key=lambda version: len(named ^ (version.guesses or frozenset())))
        corrected = _with_corrections(ledger, rows, nearest)
        if is_ours:
            attributed = corrected
            plan.corrected += corrected != rows
        else:
            plan.other_guesses += corrected != rows
    elif guessed and not any(row.names_source for row in rows):
        named = named_in(ledger, rows)
        nearest = min(versions, key=lambda version: version.edits_to(named))
        attributed = _without_guesses(ledger, rows, nearest)
        plan.unmarked_guesses += attributed != rows
    return attributed


def _repeats(ledger: Ledger, rows: Sequence[Record], exported: ExportedRow) -> bool:
    """Whether people's rows say nothing that this export did not."""
    if exported.by_people is None or not rows or (rows[0].choices and rows[0].names_source is not None):
        return False  # we write no 0/1 columns
    named = named_in(ledger, rows)
    if all(row.partial for row in rows):
        denied = {key(ledger.find(name) or name) for row in rows for name in row.absent}
        return named <= exported.by_people and denied <= (exported.noes or frozenset())
    was_open = exported.noes is not None and not ledger.is_complete(exported.photo)
    return named == exported.by_people and not (was_open and rows[0].names_source is not False)


def _with_corrections(ledger: Ledger, rows: list[Record], exported: ExportedRow) -> list[Record]:
    guesses = exported.guesses or frozenset()
    marked = [row for row in rows if row.source == Source.MODEL]
    named = named_in(ledger, marked)
    if any(row.partial for row in marked):  # a row for each guess: those that are missing may have been filtered out
        return [row if named_in(ledger, [row]) <= guesses else _as_a_persons(row) for row in rows]
    if named == guesses:
        return rows
    if exported.by_people is None:
        return list(map(_as_a_persons, rows))
    # Beside people's row, it is about the guesses alone.
    struck = tuple(name for name in ledger.counts if key(name) in guesses - named)
    return [replace(_as_a_persons(row), partial=True, absent=struck) if row in marked else row for row in rows]


def _as_a_persons(row: Record) -> Record:
    return replace(row, source=Source.HUMAN) if row.source == Source.MODEL else row


def _without_guesses(ledger: Ledger, rows: list[Record], exported: ExportedRow) -> list[Record]:
    guesses = exported.guesses or frozenset()
    named = named_in(ledger, rows)
    if len(rows) == 1 and exported.edits_to(named):
        return rows  # a person has been through it
    if exported.by_people is None and named <= guesses:
        return [replace(row, source=Source.MODEL) for row in rows]
    if not named & guesses:
        return rows
    theirs = (name for row in rows for name in row.keywords if key(ledger.find(name) or name) not in guesses)
    return [replace(rows[0], keywords=tuple(theirs), partial=True, is_silent=False)]


def yielding(ledger: Ledger, entry: Entry, left: frozenset[str], age: Age) -> Entry | None:
    """The entry, disputing what was answered otherwise in the app after its row was written.

    A row that nobody has edited yields to later imports too.
    `left` has the keywords that it would leave the photo with. None if it has nothing new to say.
    """
    photo = entry.photo
    earlier = ledger.entries_of(photo)
    newer = [each for each in earlier if each.at > age.written and (age.is_unedited or each.reason != Reason.IMPORT)]
    changes = ledger.keywords_of(photo) ^ left
    yields = frozenset(name for name in changes if _stands_by(ledger, newer, photo, name))
    if not yields:
        return entry
    clashes = any(entry.says(name) is not None for name in yields)
    disputes = yields if clashes else frozenset()
    if clashes and entry.scope is not None:
        entry = entry._replace(scope=entry.scope | yields)  # so that its side in Review is the row as it stands
    was_heard = any(disputes <= each.disputes and each.keywords == entry.keywords for each in earlier)
    if yields == changes and (was_heard or not disputes):
        return None
    return entry._replace(yields=yields, disputes=frozenset() if was_heard else disputes)


def _stands_by(ledger: Ledger, entries: Sequence[Entry], photo: int, keyword: str) -> bool:
    """Whether one of these entries gave the answer that stands, if only by a yes for another member of its group."""
    stands = ledger.answer(photo, keyword)
    if stands is False and any(entry.says(rival) for entry in entries for rival in ledger.groups.rivals([keyword])):
        return True
    return stands is not None and any(entry.says(keyword) is stands for entry in entries)
