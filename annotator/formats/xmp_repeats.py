"""The fields in which other programs repeat a photo's keywords. We add nothing to them, but take removed ones out."""

import contextlib
from collections.abc import Callable, Iterator

from lxml import etree

from annotator.errors import AnnotatorError
from annotator.formats.safe_xml import parse_xml
from annotator.formats.xmp_fields import Field
from annotator.keywords import distinct, key

_ACDSEE = "http://ns.acdsee.com/iptc/1.0/"
_MICROSOFT = ("http://ns.microsoft.com/photo/1.0/", "http://ns.microsoft.com/photo/1.0")
_WINDOWS = [
    Field("MicrosoftPhoto", each, name) for each in _MICROSOFT for name in ("LastKeywordXMP", "LastKeywordIPTC")
]
_LISTS = (
    *_WINDOWS,
    Field("mediapro", "http://ns.iview-multimedia.com/mediapro/1.0/", "CatalogSets"),
    Field("expressionmedia", "http://ns.microsoft.com/expressionmedia/1.0/", "CatalogSets"),
    Field("acdsee", _ACDSEE, "keywords"),
)
_CATEGORIES = Field("acdsee", _ACDSEE, "categories", None)


def from_windows(rdf: etree._Element) -> list[str]:
    """The keywords that Windows last wrote. It puts slashes between levels, here and among the flat keywords."""
    return [name for field in _WINDOWS for name in field.keywords(rdf)]


def categories(rdf: etree._Element) -> tuple[str, ...]:
    """The paths of ACDSee's categories that the photo is assigned to."""
    assigned = (each for tree in _trees(rdf) for each in tree.iterfind(".//Category[@Assigned='1']"))
    paths = ([each, *each.iterancestors("Category")] for each in assigned)
    return distinct("|".join(level.text or "" for level in reversed(path)) for path in paths)


def _trees(rdf: etree._Element) -> Iterator[etree._Element]:
    for text in _CATEGORIES.texts(rdf):
        with contextlib.suppress(AnnotatorError):  # no program can read keywords from it either
            yield parse_xml(text.encode())


def drop(rdf: etree._Element, is_stale: Callable[[str], bool]) -> None:
    """Take out the keywords whose key is stale."""
    for field in _LISTS:
        field.edit(rdf, (), is_stale)
    for tree in _trees(rdf):
        before = etree.tostring(tree)
        _prune(tree, "", is_stale)
        if etree.tostring(tree) != before:
            _CATEGORIES.write(rdf, [etree.tostring(tree, encoding="unicode")] if len(tree) else None)


def _prune(parent: etree._Element, path: str, is_stale: Callable[[str], bool]) -> None:
    """ACDSee's categories are a tree of XML. A stale one stays, unassigned, only above one that is kept."""
    for category in parent.findall("Category"):
        name = f"{path}|{category.text or ''}"
        had_children = len(category) > 0
        _prune(category, name, is_stale)
        is_gone = is_stale(key(name))
        if is_gone:
            category.set("Assigned", "0")
        if (is_gone or had_children) and not len(category) and category.get("Assigned") != "1":
            parent.remove(category)
