"""What a project remembers of the tables that it exported, so that it knows one which comes back."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, groupby
from typing import NamedTuple

from annotator.formats.record import Record
from annotator.keywords import key
from annotator.project import Project
from annotator.project.database import ProjectError
from annotator.project.kinds import ActionKind, Channel
from annotator.project.ledger import Ledger
from annotator.sources import Source

_NO = "no"


class ExportedRow(NamedTuple):
    """The keywords that a table gave one photo, by today's keys. None is no row from that source."""

    photo: int
    at: float
    by_people: frozenset[str] | None
    guesses: frozenset[str] | None
    noes: frozenset[str] | None
    """None for a label."""

    def edits_to(self, named: frozenset[str]) -> int:
        """How far these are from its keywords, with or without the guesses that stood beside people's."""
        both = (self.by_people or frozenset()) | (self.guesses or frozenset())
        return min(len(named ^ each) for each in (self.by_people, both) if each is not None)


def remember(project: Project, ledger: Ledger, guesses: Mapping[int, Iterable[str]], who: str) -> None:
    """Note the rows that differ from those of the last table. A read-only project notes nothing."""
    before = project.history.last_seen(Channel.TABLE)
    changed = {}
    for photo in {*ledger.photos, *guesses, *before}:
        lines = tuple(sorted(_lines(ledger, photo, guesses.get(photo))))
        if lines != before.get(photo, ()):
            changed[photo] = lines
    if changed:
        with contextlib.suppress(ProjectError), project.history.change(ActionKind.EXPORT, who) as change:
            change.note_seen(Channel.TABLE, changed)


def _lines(ledger: Ledger, photo: int, guesses: Iterable[str] | None) -> list[str]:
    """A source and a keyword on each line, with a tab between. A line with no keyword says that there was a row."""
    lines = [] if guesses is None else [f"{Source.MODEL}\t{name}" for name in ("", *guesses)]
    if photo in ledger.labels or photo in ledger.partial:
        lines += [f"{Source.HUMAN}\t{name}" for name in ("", *ledger.keywords_of(photo))]
        lines.append(f"entry\t{ledger.photos[photo].latest}")  # a table is newer also after an answer was repeated
    if photo in ledger.partial:
        lines += [f"{_NO}\t{name}" for name in ("", *ledger.partial[photo].keys() - ledger.keywords_of(photo))]
    return lines


def named_in(ledger: Ledger, rows: Iterable[Record]) -> frozenset[str]:
    """The keywords of some rows, by today's keys."""
    return frozenset(key(ledger.find(name) or name) for row in rows for name in row.keywords)


def exported_rows(project: Project, ledger: Ledger, photos: Iterable[int]) -> dict[int, list[ExportedRow]]:
    """The rows that these photos have had in exports, the latest first."""
    wanted = set(photos)
    todays = cache(lambda name: key(ledger.find(name) or name))
    rows = defaultdict[int, list[ExportedRow]](list)
    for note in reversed(project.history.noted(Channel.TABLE)):
        if note.photo in wanted and note.keywords:
            by_source = defaultdict[str, set[str]](set)
            for source, _, name in (line.partition("\t") for line in note.keywords):
                by_source[source] |= {todays(name)} if name else set()
            kinds = (Source.HUMAN, Source.MODEL, _NO)
            held = (frozenset(by_source[each]) if each in by_source else None for each in kinds)
            rows[note.photo].append(ExportedRow(note.photo, note.at, *held))
    return dict(rows)


def time_of_source(exported: Mapping[int, Sequence[ExportedRow]], named: Mapping[int, frozenset[str]]) -> float | None:
    """When the export was made that most of these photos' keywords repeat, and of equals the latest.

    None unless at least half of the photos that both have are unedited.
    """
    is_unedited: dict[int, bool] = {}
    best = None
    most = 1
    in_order = sorted(chain.from_iterable(map(reversed, exported.values())), key=lambda row: row.at)
    for at, rows in groupby(in_order, lambda row: row.at):
        is_unedited |= {row.photo: not row.edits_to(named[row.photo]) for row in rows}
        if (unedited := sum(is_unedited.values())) >= max(most, len(is_unedited) / 2):
            best = at
            most = unedited
    return best
