"""Which columns of a table hold the photo and its keywords. What is not plain is asked."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice

from annotator.errors import AnnotatorError
from annotator.formats import ticks
from annotator.formats.record import Hints
from annotator.formats.sheet import Sheet, heading
from annotator.images.find import EXTENSIONS, extension
from annotator.wording import shortened

IMAGE = (
    *("image", "filename", "file", "path", "filepath", "imagepath", "imagename", "imagefile", "sourcefile"),
    *("photo", "picture", "img", "images", "photos", "imageid", "name"),
)
"""What people call the photo, in a header or a JSON object. Earlier names are preferred."""
KEYWORDS = ("keywords", "keyword", "tags", "tag", "labels", "label", "subject", "categories", "category", "class")
_VAGUE = ("subject", "categories", "category", "class")
"""These also mean other things, such as a taxonomic rank, so any other column of words may be the one."""
NAMES_THINGS = re.compile(r"keyword|^tag|tags?$|label|categor|class|species|taxon|(common|scientific)name")
_FOLDER = re.compile(r"(sub|rel|relative|image|file|parent)?(folder|directory|dir|path)(name|path)?")
_REMARK = re.compile(
    r"(note|comment|remark|description|caption|url|date|time|datetime|timestamp|rootfolder)s?"
    r"|(file|image|photo)?(path|id)|(file|image)name|file|uuid"
)
_FLAG = re.compile(
    r".*flag(ged)?|(is)?(reviewed|checked|verified|done|deleted?|favou?rite|highlighted)|rating|stars|score|count"
)
_ROW_NUMBERS = ("", "id", "index")
_SAMPLED_ROWS = 50


@dataclass(frozen=True)
class KeywordColumns:
    """The columns whose cells list keywords, and those that are named for one and say yes or no."""

    lists: list[int]
    ticks: list[int]


def unclear(cause: str, names: Iterable[str], what: str = "keyword") -> AnnotatorError:
    """The error that asks for the keyword or the image column."""
    candidates = shortened(", ".join(filter(None, names)), 500)
    return AnnotatorError(
        f"{cause} Choose the {what} column among: {candidates}.", in_terminal=f"The option is --{what}-column."
    )


def of_photo(sheet: Sheet, hints: Hints, held: ticks.Survey) -> tuple[int, int | None]:
    """The column of the photo's name, and that of its folder if there is one."""
    headings = [heading(cell) for cell in sheet.header]
    sample = [cells for _, cells in islice(sheet.rows(), _SAMPLED_ROWS)]
    folders = [at for at, name in enumerate(headings) if _FOLDER.fullmatch(name) and at in held.texts]
    named = [at for name in IMAGE if (at := sheet.column([name])) is not None]
    files = {}
    for at in named + folders:
        if any(extension(cells[at].strip()) in EXTENSIONS for cells in sample):
            files[at] = [re.split(r"[/\\]", cells[at].strip()) for cells in sample]
    if hints.image_column:
        image = _chosen(sheet, hints.image_column, "image")
    elif not named:
        raise unclear("It has no header row with a column called image.", sheet.header, "image")
    elif "image" in headings and headings.index("image") in files:
        image = headings.index("image")
    elif len({tuple(path[-1] for path in paths) for paths in files.values()}) > 1:
        raise unclear("Several columns name photos.", (sheet.header[at] for at in files), "image")
    else:
        image = max(files, key=lambda at: sum(map(len, files[at])), default=named[0])  # the fullest path
    return image, next((at for at in folders if at != image and at not in files), None)


def of_keywords(sheet: Sheet, hints: Hints, held: ticks.Survey, but: Collection[int | None]) -> KeywordColumns:
    """The columns that were chosen, or else those that plainly hold the keywords. `but` has those with other roles."""
    names = [heading(cell).rstrip("0123456789") or cell for cell in sheet.header]
    if hints.keyword_columns:
        chosen = list(dict.fromkeys(_chosen(sheet, name, "keyword") for name in hints.keyword_columns))
        unnamed = [at for at in chosen if names[at] not in KEYWORDS]
        if len(chosen) > 1:
            ticks.refuse_strays(sheet, held.texts.intersection(unnamed))
        ticked = [at for at in unnamed if at in held.ticked]
        return KeywordColumns([at for at in chosen if at not in ticked], ticked)
    sheet.column(KEYWORDS)  # refuses two of one name
    if "sourcefile" in names:  # exiftool has XMP's keywords and IPTC's apart, and its Label is a colour
        own = [heading(cell.rpartition(":")[2]) for cell in sheet.header]
        if listing := [at for at, name in enumerate(own) if name in ("subject", "keywords")]:
            return KeywordColumns(listing, [])
        raise unclear("It is exiftool's table, with neither Subject nor Keywords.", sheet.header)
    free = [at for at, name in enumerate(names) if at not in but and name not in _ROW_NUMBERS]
    ticked = [at for at in free if at in held.ticked]
    words = [at for at in free if at in held.words and not _REMARK.fullmatch(names[at])]
    groups = [group for wanted in KEYWORDS if (group := [at for at in free if names[at] == wanted])]
    lists = max(groups, key=lambda group: not (held.texts | held.ticked).isdisjoint(group), default=[])
    if lists and not set(lists) < set(ticked):
        is_filled = not held.words.isdisjoint(lists)
        is_vague = names[lists[0]] in _VAGUE or not is_filled
        rivals = [at for at in words if at not in lists and (is_vague or NAMES_THINGS.search(names[at]))]
        is_named = names[lists[0]].startswith("keyword")
        if rivals and not (is_named and ("source" in names or (is_filled and not _fill_gaps(sheet, lists, rivals)))):
            raise unclear("Several columns may hold the keywords.", (sheet.header[at] for at in lists + rivals))
        return KeywordColumns(lists, [])
    ticks.refuse_strays(sheet, held.texts.intersection(free))
    has_flags = any(_FLAG.fullmatch(names[at]) for at in ticked)
    if words or has_flags or len(ticked) < (2 if held.texts.intersection(free) else 1):
        cause = "It has no column called keywords, and is no plain table of 0/1 columns."
        raise unclear(cause, (sheet.header[at] for at in dict.fromkeys(words + free or range(len(names)))))
    return KeywordColumns([], ticked)


def _fill_gaps(sheet: Sheet, lists: list[int], rivals: list[int]) -> bool:
    """Whether some row has nothing in the lists, and something in a rival. It would become an empty label."""

    def has_any(cells: list[str], columns: list[int]) -> bool:
        return any(cells[at].strip() not in ticks.BLANKS for at in columns)

    return any(has_any(cells, rivals) and not has_any(cells, lists) for _, cells in sheet.rows())


def _chosen(sheet: Sheet, name: str, what: str) -> int:
    column = sheet.header.index(name) if sheet.header.count(name) == 1 else sheet.column([heading(name)])
    if column is None:
        raise unclear(f"It has no column called {name!r}.", sheet.header, what)
    return column
