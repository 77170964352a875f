"""How much a file may hold, so that reading it takes less than 4 GB. benchmarks/limits.py tries the worst shapes."""

from annotator.errors import AnnotatorError

FILE_BYTES = 500 * 10**6
ROWS = 2_000_000
"""Twenty for each of 100,000 photos, in a table with one row a keyword."""
ROW_LENGTH = 10 * 10**6
"""Characters in a row of a table, in a JSON value that is read whole, in a keyword list or in a caption."""
COLUMNS = 50_000
CELLS = 100_000_000
ANSWERS = 10_000_000
"""Keywords, counted once for each row that has them."""
SPELLINGS = 100_000
"""Different keywords. It is more than a project holds, since some are synonyms or differ only in case."""
NAME_LENGTH = 4096
NAME_DEPTH = 100
"""Folders in a photo's path."""
PHOTO_KEYWORDS = 5000
"""In one field of a photo's metadata, or in its caption."""
_SPLIT = "Split it into several files."


def require_at_most(limit: int, count: int, what: str, way_out: str = _SPLIT) -> None:
    if count > limit:
        raise too_many(limit, what, way_out)


def too_many(limit: int, what: str, way_out: str = _SPLIT) -> AnnotatorError:
    """The error for a file that is past a limit. `what` is in the plural."""
    return AnnotatorError(f"It has more than the limit of {limit:,} {what}. {way_out}".strip())


def row_too_long(number: int) -> AnnotatorError:
    return AnnotatorError(f"Row {number} is longer than the limit of {ROW_LENGTH:,} characters.")
