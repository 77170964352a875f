"""The kinds of export format, and what each must say about itself."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from annotator.formats.record import Record
from annotator.project import Project
from annotator.project.kinds import Channel
from annotator.project.ledger import Ledger
from annotator.workflow.learning.guessing import GuessedKeywords
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.transfer.options import SidecarName
from annotator.workflow.transfer.photo_files import PhotoFiles

Caveat = Callable[[str], str | None]
"""For a keyword, why the format or a program that reads it cannot hold it; None if it can."""


def _no_caveat(keyword: str) -> None:
    return None


@dataclass(frozen=True)
class ExtraFile:
    """A file that goes with a table, and is written from the project's keywords."""

    title: str
    """Completes "Download …"."""
    suffix: str
    starts: bytes
    write: Callable[[Iterable[str]], str]

    def beside(self, table: Path) -> Path:
        return table.with_suffix(self.suffix)


@dataclass(frozen=True, kw_only=True)
class TableFormat:
    """One text file for all photos. It is downloaded, printed or saved."""

    title: str
    file_name: str
    starts: bytes
    """A pattern for the first bytes of its files. No other file is replaced."""
    write: Callable[[Iterable[Record]], str]
    encode: Callable[[str], bytes] = str.encode
    has_a_row_for_each_source: bool = False
    """Whether the guesses about a photo get a row of their own, after people's. Otherwise a photo has one row."""
    loader_opens: frozenset[str] = frozenset()
    """The extensions that its loader knows, if that opens every file. Other photos, and missing ones, get no row."""
    needs_its_file_name: bool = False
    """Whether its readers look for `file_name`, so that a destination with no extension means a folder."""
    extra_files: tuple[ExtraFile, ...] = ()
    caveat: Caveat = _no_caveat


Row = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class TidyFormat:
    """One CSV file for analysis, with a row for each pair of photo and keyword. It is downloaded, printed or saved."""

    title: str
    file_name: str
    starts: bytes
    header: list[str]
    rows: Callable[[Project, Ledger, GuessedKeywords], Iterator[Row]]
    """They are made as they are asked for, which no longer needs the project."""


@dataclass(frozen=True)
class KeywordUpdate:
    """What the files of one photo should hold after an export."""

    keywords: list[str]
    from_model: list[str]
    removed: set[str]
    """What the photo has had here, and no longer has."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """Today's name of each of its keywords, by the key of a former one."""
    synonyms: tuple[str, ...] = ()
    """Other programs' words in the files that stand for a keyword. They are not copied to further fields."""

    @property
    def written(self) -> list[str]:
        """People's keywords, then the model's."""
        return [*self.keywords, *self.from_model]


Rewrite = Callable[[bytes | None], bytes | None]
"""Makes a file's content from what it holds, which is None for a missing file. None leaves the file as it is.

It may be sent to another process, and may be called twice.
"""


@dataclass(frozen=True, kw_only=True)
class PhotoFileFormat:
    """Files for each photo, beside it or at the same path under another folder."""

    title: str
    rewrites: Callable[[PhotoFiles, int, KeywordUpdate, SidecarName | None], dict[str, Rewrite]]
    """For one photo, the path of each of its files and how to write it."""
    channel: Channel
    """Where an import finds these keywords again."""
    copies_photos: bool = False
    """Whether the files have the photos' own names, and so need another folder."""
    takes_sidecar_name: bool = False
    guess_caveat: str = ""
    """What a person must know before guesses go into the files with no branch."""
    advice: tuple[str, ...] = ()
    """What a person must do before their program shows the files."""
    caveat: Caveat = _no_caveat


@dataclass(frozen=True)
class Built:
    """The content of one file, and what a person should know about it."""

    data: bytes
    notices: list[str]


@dataclass(frozen=True, kw_only=True)
class ArrayFormat:
    """One file of numbers that come from the photos' features. It is downloaded or saved."""

    title: str
    about: str
    """What it is good for, for somebody who has to choose."""
    file_name: str
    starts: bytes
    build: Callable[[Project, Snapshot], Built]


@dataclass(frozen=True)
class Layout:
    """What a folder is to hold, by path inside it."""

    photos: dict[str, Path]
    """The original of each copy."""
    texts: dict[str, str]
    notices: list[str]
    keeps_metadata: bool = False


@dataclass(frozen=True)
class SplitOptions:
    """How a training set is divided, and what it gives away."""

    seed: int = 0
    group: str | None = None
    """The one-of group whose members become class folders."""
    keeps_metadata: bool = False


@dataclass(frozen=True, kw_only=True)
class FolderFormat:
    """A folder of its own, with copies of photos and texts about them."""

    title: str
    about: str
    lay_out: Callable[[Project, Snapshot, SplitOptions], Layout]


ExportFormat = TableFormat | TidyFormat | PhotoFileFormat | ArrayFormat | FolderFormat
"""The dispatch and the page `match` on this, so the type checker finds the places that a further kind needs."""
