"""What an undo would change, and where it cannot leave later actions as their authors meant them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotator.people import Person
from annotator.project import Project, activity
from annotator.project.history import Action
from annotator.project.kinds import EditKind, EntryKind
from annotator.project.ledger import Entry, Ledger
from annotator.project.merges import KeywordEdit
from annotator.wording import counted
from annotator.workflow.history import undoing
from annotator.workflow.vocabulary.classes import noun_of

_NAMED = 8


@dataclass(frozen=True)
class PhotoState:
    """One photo's answers."""

    is_labelled: bool
    keywords: frozenset[str]
    denied: frozenset[str]
    """The noes about a photo that has no label."""

    def __str__(self) -> str:
        answers = ", ".join([*sorted(self.keywords), *(f"not {name}" for name in sorted(self.denied))])
        if self.is_labelled:
            return answers or "(none applies)"
        return f"{answers} (partly labelled)" if answers else "(unlabelled)"


@dataclass(frozen=True)
class PhotoChange:
    photo: int
    before: PhotoState
    after: PhotoState


@dataclass(frozen=True)
class Preview:
    targets: list[Action]
    """Without those that are undone already."""
    photos: list[PhotoChange]
    notes: list[str]
    """What changes besides photos."""
    warnings: list[str]


def preview(project: Project, person: Person, ids: Sequence[int]) -> Preview:
    """What undoing the actions with these ids would do. Nothing is stored."""
    with project.database.transaction(write=False):
        targets = undoing.to_undo(project, person, ids)
        if not targets:
            return Preview([], [], [], [])
        before, after = project.history.if_undone(target.id for target in targets)
        switched = before.timeline.undone ^ after.timeline.undone
        edits = activity.keyword_edits(project, since=min(switched))
    warnings = [
        *_hidden_by_later_answers(project, before, after, switched),
        *_late_answers_released(before, after),
        *_edited_again(before, after, switched, edits),
        *_names_joined(before, after),
        *_later_answers_taken_along(before, after, edits),
    ]
    return Preview(targets, changed_photos(before, after), list(_other_changes(before, after)), warnings)


def changed_photos(before: Ledger, after: Ledger) -> list[PhotoChange]:
    """The photos whose answers differ between two ledgers."""
    return [
        PhotoChange(photo, _photo_state(before, photo), _photo_state(after, photo))
        for photo in sorted(after.changed_since(before))
    ]


def _photo_state(ledger: Ledger, photo: int) -> PhotoState:
    keywords = ledger.keywords_of(photo)
    return PhotoState(photo in ledger.labels, keywords, frozenset(ledger.partial.get(photo, ())) - keywords)


def _other_changes(before: Ledger, after: Ledger) -> Iterator[str]:
    nouns = noun_of(before).plural.capitalize()
    if gone := before.counts.keys() - after.counts.keys():
        yield f"{nouns} that go: {_listed(gone)}."
    if back := after.counts.keys() - before.counts.keys():
        yield f"{nouns} that come back: {_listed(back)}."
    if meant := {name for name, meaning in after.meanings.items() if before.meanings.get(name, meaning) != meaning}:
        yield f"{nouns} whose meaning changes: {_listed(meant)}."
    if referenced := before.reference.keys() ^ after.reference.keys():
        yield f"The reference to score against changes for {counted(len(referenced), 'photo')}."


def _hidden_by_later_answers(
    project: Project, before: Ledger, after: Ledger, switched: frozenset[int]
) -> Iterator[str]:
    covering = []
    for ledger in (before, after):  # what is undone is in the first, and what is redone is in the second
        for entry in ledger.entries.at(switched):
            others = (other for other in ledger.entries_of(entry.photo) if other.moment not in switched)
            covering += [other for other in others if _covers(other, entry)]
    if covering:
        paths = {project.catalogue.path(photo) or "a missing photo" for photo in {entry.photo for entry in covering}}
        yield f"Later answers {_by_and_on(covering)} stand, and hide some or all of this change: {_listed(paths)}."


def _covers(later: Entry, earlier: Entry) -> bool:
    """Whether a later entry answers again what an earlier one did."""
    is_about_answers = earlier.kind.is_answer or earlier.kind == EntryKind.CLEAR
    if later.moment <= earlier.moment or later.disputes or not is_about_answers:
        return False
    if later.kind in (EntryKind.COMPLETE, EntryKind.CLEAR):
        return True
    return later.kind.is_answer and bool(later.keywords & earlier.keywords)


def _late_answers_released(before: Ledger, after: Ledger) -> Iterator[str]:
    released = []
    for photo, waiting in before.conflicts.items():
        if photo not in after.conflicts and before.keywords_of(photo) != after.keywords_of(photo):
            released += [entry for entry in waiting if entry.moment not in after.timeline.undone]
    if released:
        yield f"Late answers {_by_and_on(released)} wait in Review. They leave it, since nothing clashes with them."


def _edited_again(
    before: Ledger, after: Ledger, switched: frozenset[int], edits: Sequence[KeywordEdit]
) -> Iterator[str]:
    own: dict[int | None, KeywordEdit] = {}
    names = set()
    for edit in edits:
        if edit.action in switched:
            own[edit.keyword] = own[edit.merged_into] = edit
        elif edit.keyword in own and edit.action not in after.timeline.undone and _outdates(edit, own[edit.keyword]):
            names.add(before.vocabulary.name_at(edit.keyword, edit.action - 1))
    if names:
        yield f"A later change to {_listed(names)} stands, so this does not put everything back as it was."


def _outdates(later: KeywordEdit, earlier: KeywordEdit) -> bool:
    if later.kind.is_about_synonym:
        return earlier.kind.is_about_synonym and later.name == earlier.name
    if later.kind.is_about_group:
        return earlier.kind.is_about_group
    if later.kind == EditKind.DESCRIBE:
        return later.meaning is not None and earlier.meaning is not None
    return later.kind != EditKind.RENAME or earlier.kind == EditKind.RENAME


def _names_joined(before: Ledger, after: Ledger) -> Iterator[str]:
    joined = set()
    for name in after.counts:
        names_before = set(map(before.vocabulary.name, after.vocabulary.ids(name)))
        # None is the name of one that was deleted.
        if len([each for each in names_before if each is None or each in before.counts]) > 1:
            joined.add(name)
    if joined:
        nouns = noun_of(before).plural
        yield f"Two {nouns} would share a name, and so become one: {_listed(joined)}. Rename one first to avoid that."


def _later_answers_taken_along(before: Ledger, after: Ledger, edits: Sequence[KeywordEdit]) -> Iterator[str]:
    redone = before.timeline.undone - after.timeline.undone
    for edit in edits:
        if edit.action not in redone or edit.kind not in (EditKind.MERGE, EditKind.DELETE):
            continue
        name = before.vocabulary.name(edit.keyword)
        if name and (later := before.entries.after(edit.action).about(name)):
            survivor = after.vocabulary.name(edit.keyword)
            fate = f"go to {survivor}" if survivor else "are deleted"
            yield f"Later answers about {name}, {_by_and_on(later)}, {fate} too."


def _by_and_on(entries: Sequence[Entry]) -> str:
    people = {entry.who or "Annotator" for entry in entries}
    return f"by {_listed(people)} on {counted(len({entry.photo for entry in entries}), 'photo')}"


def _listed(names: set[str]) -> str:
    first = ", ".join(sorted(names)[:_NAMED])
    return f"{first} and {len(names) - _NAMED:,} more" if len(names) > _NAMED else first
