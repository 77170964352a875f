"""A list of keywords: one a line, or a table with the columns keyword and meaning."""

from annotator.errors import AnnotatorError
from annotator.formats.sheet import Sheet, unguarded
from annotator.formats.table import split_keywords
from annotator.keywords import MAX_KEYWORDS, clean

KEYWORD = ("keyword", "keywords", "tag", "tags", "label", "labels", "name", "term")
_MEANING = ("meaning", "description", "definition")


def from_sheet(sheet: Sheet) -> dict[str, str]:
    keyword, meaning = sheet.column(KEYWORD) or 0, sheet.column(_MEANING)
    if len(sheet.header) == 1:
        return _checked([(sheet.delimiter.join(cells), "") for _, cells in sheet.rows])
    # A meaning typed without quotes spills over the last column.
    end = None if meaning == len(sheet.header) - 1 else (meaning or 0) + 1
    glue = f"{sheet.delimiter} "
    return _checked(
        [
            (cells[keyword], "" if meaning is None else glue.join(filter(None, map(str.strip, cells[meaning:end]))))
            for _, cells in sheet.rows
        ]
    )


def from_lines(text: str) -> dict[str, str]:
    """Also keywords between semicolons. Tabs in front make a hierarchy, as in Lightroom's keyword lists."""
    pairs: list[tuple[str, str]] = []
    parents: list[str] = []
    for line in text.splitlines():
        name = line.strip()
        if name and not (name.startswith("{") and name.endswith("}")):  # Lightroom's synonyms
            parents[len(line) - len(line.lstrip("\t")) :] = [name]
            pairs += [("|".join([*parents[:-1], part]), "") for part in split_keywords(name)]
    return _checked(pairs)


def _checked(pairs: list[tuple[str, str]]) -> dict[str, str]:
    if len(pairs) > MAX_KEYWORDS:
        raise AnnotatorError(f"It lists {len(pairs):,} keywords; a project holds at most {MAX_KEYWORDS:,}.")
    return {name: unguarded(meaning) for keyword, meaning in pairs if (name := clean(unguarded(keyword.strip())))}
