"""Export a tidy table: a row for each yes and each guess."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from annotator.formats.table import ANSWERS_HEADER, header_pattern
from annotator.project import Project
from annotator.project.catalogue import REPLACED, Photo
from annotator.project.ledger import Entry, Ledger
from annotator.sources import Source
from annotator.workflow.indexing.excluding import excluded_photos
from annotator.workflow.learning.guessing import GuessedKeywords
from annotator.workflow.transfer.exporting.formats.base import Row, TidyFormat


def _rows(project: Project, ledger: Ledger, guessed: GuessedKeywords) -> Iterator[Row]:
    """By path. A photo's yeses come first, then its guesses from the best down."""
    excluded = excluded_photos(project)
    photos = project.catalogue.by_path({*ledger.photos, *guessed})
    shown = (each for each in photos if not each.path.endswith(REPLACED) and (each.present or each.id not in excluded))
    return (row for photo in shown for row in _rows_of(photo, ledger, guessed.get(photo.id, {})))


def _rows_of(photo: Photo, ledger: Ledger, guesses: Mapping[str, float]) -> Iterator[Row]:
    about: Row = dict.fromkeys(ANSWERS_HEADER) | {"image": photo.path, "taken": _camera_time(photo.taken)}
    latest = _latest_yeses(ledger.entries_of(photo.id))
    for keyword in sorted(ledger.keywords_of(photo.id)):
        if yes := latest.get(keyword):
            yield about | {"keyword": keyword, "source": str(yes.source), "who": yes.who, "at": _utc_time(yes.at)}
        else:
            yield about | {"keyword": keyword, "source": ledger.source(photo.id).value}
    for keyword, probability in guesses.items():
        yield about | {"keyword": keyword, "source": Source.MODEL.value, "probability": probability}


def _latest_yeses(entries: Iterable[Entry]) -> dict[str, Entry]:
    """By keyword, the last of one photo's entries that said yes."""
    latest = {}
    for entry in entries:
        for keyword in filter(entry.says, entry.keywords):
            if keyword not in entry.yields or keyword not in latest:
                latest[keyword] = entry
    return latest


@lru_cache(maxsize=64)  # all answers of an import have one time
def _utc_time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")


def _camera_time(taken: float | None) -> str | None:
    """With no zone, since a camera's clock names none."""
    return None if taken is None else (datetime(1970, 1, 1) + timedelta(seconds=taken)).isoformat(timespec="seconds")


FORMAT = TidyFormat(
    title="A row for each answer and guess, for R or pandas",
    file_name="answers.csv",
    starts=header_pattern(ANSWERS_HEADER),
    header=ANSWERS_HEADER,
    rows=_rows,
)
