"""What a project remembers of the files beside its photos, from one import or export to the next."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from annotator.formats.record import keys
from annotator.keywords import key
from annotator.project import Project
from annotator.project.kinds import ActionKind, Channel
from annotator.project.ledger import Ledger
from annotator.workflow.transfer.merging import Changes, Names, Seen, among, compare, without
from annotator.workflow.transfer.photo_files import FileKeywords
from annotator.workflow.transfer.side_files import SideFiles

_UNSETTLED = ("added", "news", "removed", "unread")


class Memory:
    """What was last seen in each photo's files of one kind."""

    def __init__(self, project: Project, ledger: Ledger, channel: Channel) -> None:
        self._keywords = project.history.last_seen(channel)
        self._lines = project.history.last_seen(Channel.FIELDS) if channel == Channel.METADATA else {}
        self._theirs = _from_the_files(project, channel)
        self._people = project.history.last_seen(Channel.PEOPLE) if channel == Channel.METADATA else {}
        self.side_files = SideFiles(project, channel)
        self._unanswered = _unanswered(project, ledger, self._theirs)

    def seen(self, photo: int) -> Seen | None:
        """None if nothing was. A keyword whose import was undone is news again, whatever was exported since."""
        if photo not in self._keywords:
            return None
        seen = _from_lines(self._keywords[photo], self._lines.get(photo, ()))
        undone = tuple(name for name in seen.keywords if key(name) in self._unanswered.get(photo, ()))
        return replace(seen, keywords=without(seen.keywords, undone), news=seen.news + undone)

    def changes(self, photo: int, found: FileKeywords) -> Changes:
        """What other programs have done. What a stopped export or a move may have done is not among it."""
        changes = compare(self.seen(photo) or Seen(), found, self._theirs.get(photo, ()))
        unsure = self.unsure(photo, found)
        return changes.apart_from(unsure) if unsure else changes

    def unsure(self, photo: int, found: FileKeywords) -> Names:
        return self.side_files.unsure(photo, found.beside, self._keywords.get(photo, ()))

    def people_left_behind(self, found: Mapping[int, FileKeywords]) -> dict[int, Names]:
        """The names that count as read, for each photo with another picture's sidecar, whose faces stay in it."""
        read = {}
        for photo, files in found.items() if self._people else ():
            own = self._people.get(photo, ())
            owners = (owner for owner, _ in self.side_files.left_behind(photo, files.beside))
            if others := without((name for owner in owners for name in self._people.get(owner, ())), own):
                read[photo] = (*own, *others)
        return read

    def is_current(self, photo: int, seen: Seen) -> bool:
        """Whether storing this would tell nothing new."""
        if photo not in self._keywords:
            return not seen.keywords
        same_lines = set(_lines(seen)) == set(self._lines.get(photo, ()))
        return same_lines and keys(self._keywords[photo]) == keys(seen.keywords)


def lost_keywords(ledger: Ledger, seen: Seen, changes: Changes) -> Names:
    """The agreed keywords that the files have lost. A synonym is no loss while its keyword stays in them."""
    staying = without(seen.keywords, changes.removed)
    synonyms = (synonym for keyword in staying for synonym in ledger.synonyms_of(keyword))
    return without(among(changes.removed, seen.keywords), synonyms if changes.removed else ())


def rows(channel: Channel, seen: Mapping[int, Seen]) -> dict[Channel, dict[int, Names]]:
    """What the history stores for these photos."""
    stored = {channel: {photo: each.keywords for photo, each in seen.items()}}
    if channel == Channel.METADATA:
        stored[Channel.FIELDS] = {photo: tuple(_lines(each)) for photo, each in seen.items()}
    return stored


def _lines(seen: Seen) -> Iterator[str]:
    """A file, a field and a value on each line, with tabs between. What is unsettled has no file."""
    if not seen.files:
        return
    unsettled = {name: getattr(seen, name) for name in _UNSETTLED if getattr(seen, name)}
    for file, fields in {**seen.files, "": unsettled}.items():
        yield f"{file}\t\t"
        for field, values in fields.items():
            yield from (f"{file}\t{field}\t{value}" for value in values or [""])


def _from_lines(keywords: Names, lines: Names) -> Seen:
    files = defaultdict[str, dict[str, Names]](dict)
    for line in lines:
        file, field, value = line.rsplit("\t", 2)
        fields = files[file]
        if field:
            fields[field] = fields.get(field, ()) + ((value,) if value else ())
    unsettled = files.pop("", {})
    added, news, removed, unread = (unsettled.get(name, ()) for name in _UNSETTLED)
    return Seen(keywords, dict(files), added=added, news=news, removed=removed, unread=unread)


def _from_the_files(project: Project, channel: Channel) -> dict[int, set[str]]:
    """The keys of the keywords that each photo's files had before we did, even if their import was undone."""
    theirs = defaultdict[int, set[str]](set)
    previous: dict[int, set[str]] = {}
    for kind, photo, names in project.history.ever_seen(channel):
        if kind != ActionKind.EXPORT:
            theirs[photo] |= keys(names) - previous.get(photo, set())
        previous[photo] = keys(names)
    for _, photo, names in project.history.ever_seen(Channel.FOUND):
        theirs[photo] |= keys(names)
    return theirs


def _unanswered(project: Project, ledger: Ledger, theirs: Mapping[int, set[str]]) -> dict[int, set[str]]:
    """Those of them that no answer in force mentions, under today's name or the one that it was given under."""
    left = {}
    for photo, names in theirs.items():
        answered = keys(*(entry.keywords for entry in ledger.entries_of(photo) if entry.kind.is_answer))
        if unanswered := {name for name in names - answered if key(ledger.find(name) or name) not in answered}:
            left[photo] = unanswered
    for entry in project.history.as_given(ledger, left) if left else ():
        if entry.kind.is_answer and entry.moment not in ledger.timeline.undone:
            left[entry.photo] -= keys(entry.keywords)
    return left
