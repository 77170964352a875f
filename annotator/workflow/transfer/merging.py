"""The three-way merge of one photo's files: what other programs have done to them since they were last seen.

It is pure. docs/develop/architecture.md gives the rules.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from annotator.formats import xmp
from annotator.formats.record import keys
from annotator.keywords import distinct, key, leaf
from annotator.workflow.transfer.photo_files import FileKeywords

Names = tuple[str, ...]


@dataclass(frozen=True)
class Seen:
    """What one photo's files held when they were last read or written, and what was still to be settled."""

    keywords: Names = ()
    """Those that the project and the files agreed on."""
    files: Mapping[str, xmp.Fields] = field(default_factory=dict)
    """Each file's fields. Captions and folders have none."""
    added: Names = ()
    """What our latest export put in, while nothing shows that another program has read it."""
    news: Names = ()
    """Put in by others, and not imported yet."""
    removed: Names = ()
    """Removed by others: people's keywords until they are imported, and guesses for good."""
    unread: Names = ()
    """Ours, overwritten by a program that had not read them, and not written again yet."""


@dataclass(frozen=True)
class Changes:
    """How a photo's files differ from what was last seen."""

    news: Names = ()
    removed: Names = ()
    unread: Names = ()
    leftovers: Names = ()
    """In the files but no keywords: a removed one that some field still repeats, or a piece of one that was cut."""

    def apart_from(self, unsure: Names) -> "Changes":
        """The changes if these keywords came and went by nobody's choice."""
        leftovers = (*self.leftovers, *among(self.news, unsure))
        return Changes(
            without(self.news, unsure), without(self.removed, unsure), without(self.unread, unsure), leftovers
        )


def compare(seen: Seen, found: FileKeywords, theirs: Collection[str]) -> Changes:
    """`theirs` has the keys of the keywords that came from the files, and not from an export."""
    known = keys(seen.keywords)
    pieces = _pieces((*seen.keywords, *found.keywords), found.files)
    unknown = [name for name in found.keywords if key(name) not in known]
    news = tuple(name for name in unknown if key(name) not in pieces and _is_news(name, seen, found))
    lost = [name for name in seen.keywords if _is_lost(name, seen, found)]
    unread = _still_out(seen.unread, seen, found)
    if _was_overwritten(seen, found, lost):
        unread += [name for name in lost if key(name) not in theirs or name in seen.added]
    removed = without([*_still_out(seen.removed, seen, found), *lost], unread)
    return Changes(news, removed, distinct(unread), without(unknown, news))


def without(names: Iterable[str], *others: Iterable[str]) -> Names:
    if not names:  # as most are, and an export asks some twenty times for each photo
        return ()
    unwanted = keys(*others)
    return distinct(name for name in names if key(name) not in unwanted)


def among(names: Iterable[str], *others: Iterable[str]) -> Names:
    wanted = keys(*others) if names else None
    return distinct(name for name in names if key(name) in wanted) if wanted else ()


def _is_news(name: str, seen: Seen, found: FileKeywords) -> bool:
    if not seen.files or key(name) in keys(seen.news):
        return True
    return _was_put_in(name, seen, found)


def _was_put_in(name: str, seen: Seen, found: FileKeywords) -> bool:
    return any(
        _holders(fields, name) - _holders(seen.files.get(file, {}), name) for file, fields in found.files.items()
    )


def _still_out(names: Iterable[str], seen: Seen, found: FileKeywords) -> list[str]:
    return [name for name in names if not _was_put_in(name, seen, found)]


def _is_lost(name: str, seen: Seen, found: FileKeywords) -> bool:
    """Whether a file has lost a keyword. One that is deleted or cannot be read loses nothing."""
    if seen.files:
        return any(_has_lost(name, old, found.files[file]) for file, old in seen.files.items() if file in found.files)
    is_held = key(name) in keys(found.keywords) or any(_is_cut(name, fields) for fields in found.files.values())
    has_a_say = bool(found.keywords) or len(found.files) != 1  # a bare photo may only have lost its sidecar
    return has_a_say and not is_held and not found.problems


def _has_lost(name: str, old: xmp.Fields, new: xmp.Fields) -> bool:
    before = _holders(old, name)
    now = _holders(new, name)
    if now - before:
        return False  # it has moved to another field
    if not now:
        return bool(before)
    # A field vanishes with its last keyword, but also when a program that does not know it rewrites the others.
    edited = {each for each in xmp.KEYWORD_FIELDS if keys(old.get(each, ())) != keys(new.get(each, ()))}
    return any(each in new or each == xmp.FLAT or edited == {each} for each in before - now)


def _holders(fields: xmp.Fields, name: str) -> set[str]:
    """The fields that hold a keyword, whole or cut at its commas."""
    whole = {each for each, values in fields.items() if xmp.holds(each, values, name)}
    return whole | {each for each in fields if _holds_pieces(fields, each, name)}


def _holds_pieces(fields: xmp.Fields, field_name: str, name: str) -> bool:
    if "," not in name:
        return False
    pieces = distinct(name.split(","))
    expected = pieces[:1] if xmp.DARKTABLE in fields else pieces  # darktable 4.2 keeps only the first
    return bool(expected) and all(xmp.holds(field_name, fields[field_name], piece) for piece in expected)


def _is_cut(name: str, fields: xmp.Fields) -> bool:
    return any(
        _holds_pieces(fields, each, name) and not xmp.holds(each, values, name) for each, values in fields.items()
    )


def _pieces(names: Iterable[str], files: Mapping[str, xmp.Fields]) -> set[str]:
    """The keys of what darktable has made of the keywords with a comma."""
    cut = [name for name in names if "," in name and any(_is_cut(name, fields) for fields in files.values())]
    return keys(piece for name in cut for piece in (*name.split(","), *leaf(name).split(",")))


def _was_overwritten(seen: Seen, found: FileKeywords, lost: Iterable[str]) -> bool:
    """Whether darktable wrote what it remembered over our export: all that the export added is gone at once.

    A darktable that first met the photo afterwards has read the sidecar, so there one keyword is too little a sign.
    """
    if not seen.added or without(seen.added, lost):
        return False
    for file, fields in found.files.items():
        old = seen.files.get(file, {})
        is_suspect = xmp.DARKTABLE in fields and (xmp.DARKTABLE in old or len(seen.added) > 1)
        if is_suspect and all(xmp.FLAT in _holders(old, name) - _holders(fields, name) for name in seen.added):
            return True
    return False
