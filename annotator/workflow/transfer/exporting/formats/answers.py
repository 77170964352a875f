"""Export a tidy table: a row for each yes and each guess."""

from datetime import UTC, datetime, timedelta

from annotator.formats.table import ANSWERS_HEADER, header_pattern
from annotator.project import Project
from annotator.project.catalogue import REPLACED
from annotator.project.ledger import Entry, Ledger
from annotator.sources import Source
from annotator.workflow.indexing.excluding import excluded_photos
from annotator.workflow.learning.guessing import GuessedKeywords
from annotator.workflow.transfer.exporting.formats.base import Row, TidyFormat


def _rows(project: Project, ledger: Ledger, guessed: GuessedKeywords) -> list[Row]:
    """By path. A photo's yeses come first, then its guesses from the best down."""
    excluded = excluded_photos(project)
    latest = _latest_yeses(ledger)
    rows = []
    for photo in project.catalogue.by_path({*ledger.photos, *guessed}):
        if photo.path.endswith(REPLACED) or (not photo.present and photo.id in excluded):
            continue
        about: Row = dict.fromkeys(ANSWERS_HEADER) | {"image": photo.path, "taken": _camera_time(photo.taken)}
        for keyword in sorted(ledger.keywords_of(photo.id)):
            row = about | {"keyword": keyword, "source": ledger.source(photo.id).value}
            if yes := latest.get((photo.id, keyword)):
                at = datetime.fromtimestamp(yes.at, UTC).isoformat(timespec="seconds")
                row |= {"source": str(yes.source), "who": yes.who, "at": at}
            rows.append(row)
        for keyword, probability in guessed.get(photo.id, {}).items():
            rows.append(about | {"keyword": keyword, "source": Source.MODEL.value, "probability": probability})
    return rows


def _latest_yeses(ledger: Ledger) -> dict[tuple[int, str], Entry]:
    """By photo and keyword, the last entry that said yes."""
    latest = {}
    for entry in ledger.entries:
        for keyword in filter(entry.says, entry.keywords):
            if keyword not in entry.yields or (entry.photo, keyword) not in latest:
                latest[entry.photo, keyword] = entry
    return latest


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
