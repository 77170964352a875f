"""Read a table that has been away: whose its rows are, and which answers have overtaken them."""

from collections.abc import Sequence
from dataclasses import replace

from annotator.formats.record import Record
from annotator.keywords import key
from annotator.project.kinds import Reason
from annotator.project.ledger import Entry, Ledger
from annotator.sources import Source
from annotator.workflow.transfer.importing.plan import Plan
from annotator.workflow.transfer.table_memory import ExportedRow, ExportedTable, named_in


def attribute(ledger: Ledger, by_photo: dict[int, list[Record]], table: ExportedTable, plan: Plan) -> None:
    """Give each row its true source: an unmarked guess is the model's, and a corrected one a person's."""
    guessed = {photo: row for photo, row in table.rows.items() if row.guesses is not None}
    marked = {photo for photo, rows in by_photo.items() if any(row.source == Source.MODEL for row in rows)}
    is_this_models = marked <= guessed.keys()  # another model's rows differ too, though nobody has touched them
    for photo, exported in guessed.items():
        rows = by_photo[photo]
        if rows[0].names_source is None:
            continue
        if photo in marked and is_this_models:
            by_photo[photo] = _with_corrections(ledger, rows, exported)
            plan.corrected += by_photo[photo] != rows
        elif not any(row.names_source for row in rows):
            by_photo[photo] = _without_guesses(ledger, rows, exported)
            plan.unmarked_guesses += by_photo[photo] != rows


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
    if len(rows) == 1 and not exported.is_unedited(named):
        return rows  # a person has been through it
    if exported.by_people is None and named <= guesses:
        return [replace(row, source=Source.MODEL) for row in rows]
    if not named & guesses:
        return rows
    theirs = (name for row in rows for name in row.keywords if key(ledger.find(name) or name) not in guesses)
    return [replace(rows[0], keywords=tuple(theirs), partial=True, is_silent=False)]


def yielding(ledger: Ledger, entry: Entry, left: frozenset[str], written: float) -> Entry | None:
    """The entry, disputing what was answered otherwise in the app after its table was `written`.

    `left` has the keywords that it would leave the photo with. None if it has nothing new to say.
    """
    photo = entry.photo
    earlier = ledger.entries_of(photo)
    newer = [each for each in earlier if each.at > written and each.reason != Reason.IMPORT]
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
