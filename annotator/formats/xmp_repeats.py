"""The fields in which other programs repeat a photo's keywords. We add nothing to them, but take removed ones out."""

from collections.abc import Callable

from lxml import etree

from annotator.errors import AnnotatorError
from annotator.formats.safe_xml import parse_xml
from annotator.formats.xmp_fields import Field
from annotator.keywords import key

_ACDSEE = "http://ns.acdsee.com/iptc/1.0/"
_MICROSOFT = ("http://ns.microsoft.com/photo/1.0/", "http://ns.microsoft.com/photo/1.0")
_LISTS = (
    *(Field("MicrosoftPhoto", each, name) for each in _MICROSOFT for name in ("LastKeywordXMP", "LastKeywordIPTC")),
    Field("mediapro", "http://ns.iview-multimedia.com/mediapro/1.0/", "CatalogSets"),
    Field("expressionmedia", "http://ns.microsoft.com/expressionmedia/1.0/", "CatalogSets"),
    Field("acdsee", _ACDSEE, "keywords"),
)
_CATEGORIES = Field("acdsee", _ACDSEE, "categories", None)


def drop(rdf: etree._Element, is_stale: Callable[[str], bool]) -> None:
    """Take out the keywords whose key is stale."""
    for field in _LISTS:
        field.edit(rdf, (), is_stale)
    for text in _CATEGORIES.texts(rdf):
        try:
            tree = parse_xml(text.encode())
        except AnnotatorError:
            continue  # no program can read keywords from it either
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
