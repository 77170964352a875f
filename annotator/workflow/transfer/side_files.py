"""What each sidecar or caption file held, and for which picture. A file stays where it is when its picture moves."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from annotator.formats.record import keys
from annotator.keywords import distinct
from annotator.project import Project
from annotator.project.kinds import Channel
from annotator.workflow.transfer.merging import Names

NOTED_IN = {Channel.METADATA: Channel.SIDECAR_FILES, Channel.CAPTIONS: Channel.CAPTION_FILES}


class Note(NamedTuple):
    """The files beside one photo at one moment."""

    held: Mapping[str, Names]
    """Each file's keywords, by its path."""
    unsure: Names = ()
    """Keywords that the files may hold or lack by nobody's choice, until an export has written them."""

    @property
    def keywords(self) -> Names:
        return distinct(name for names in (*self.held.values(), self.unsure) for name in names)

    def distance(self, names: Names) -> int:
        """The fewest edits that turn one of these files into one with these keywords."""
        return min(len((keys(held) ^ keys(names)) - keys(self.unsure)) for held in self.held.values() or [()])

    def stored(self) -> Names:
        return (json.dumps(self, sort_keys=True),)


_NO_FILES = Note({})


class SideFiles:
    """The notes on one kind of file."""

    def __init__(self, project: Project, channel: Channel) -> None:
        self._channel = NOTED_IN.get(channel)
        self._latest: dict[int, Note] = {}
        self._by_path: dict[str, tuple[int, Note]] = {}
        for _, photo, [text] in project.history.ever_seen(self._channel) if self._channel else ():
            held, unsure = json.loads(text)
            note = self._latest[photo] = Note({path: tuple(names) for path, names in held.items()}, tuple(unsure))
            self._by_path.update(dict.fromkeys(held, (photo, note)))

    def left_behind(self, photo: int, held: Mapping[str, Names]) -> Iterator[tuple[int, Note]]:
        """For each of a photo's files that was left behind: the photo that it was last seen with, and the note.

        That was another picture, or an earlier stay of this one. A file that is more like the photo's own than like
        what lay there has come along with the photo instead.
        """
        own = self._latest.get(photo, _NO_FILES)
        for path, names in held.items():
            owner, there = self._by_path.get(path, (photo, own))
            if there is not own and there.distance(names) <= own.distance(names):
                yield owner, there

    def unsure(self, photo: int, held: Mapping[str, Names], agreed: Names) -> Names:
        """The keywords on which a photo's files, which hold this now, have no say."""
        own = self._latest.get(photo, _NO_FILES)
        unsure = own.unsure
        for _, there in self.left_behind(photo, held):
            unsure += (*there.keywords, *own.keywords, *agreed)
        return distinct(unsure)

    def rows(self, notes: Mapping[int, Note]) -> dict[Channel, dict[int, Names]]:
        """What the history stores for those of the notes that tell something new."""
        new = {photo: note.stored() for photo, note in notes.items() if not self._is_known(photo, note)}
        return {self._channel: new} if self._channel and new else {}

    def _is_known(self, photo: int, note: Note) -> bool:
        own = self._latest.get(photo, _NO_FILES)
        return note == own and all(self._by_path[path][1] is own for path in note.held)
