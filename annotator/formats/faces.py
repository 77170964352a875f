"""People's names in an XMP packet: on MWG face regions, on Microsoft's, and in IPTC's list of the people shown."""

from lxml import etree

from annotator.formats.safe_xml import parse_xml
from annotator.keywords import distinct, key

_NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "mwg": "http://www.metadataworkinggroup.com/schemas/regions/",
    "microsoft": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "iptc": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
}
# RDF lets a field be an attribute or an element. An MWG region may also be a pet, a focus point or a bar code.
_MWG_FACE = "//mwg:RegionList//*[not((@mwg:Type | mwg:Type)[translate(normalize-space(), 'FACE', 'face') != 'face'])]"
_PLACES = (
    f"{_MWG_FACE}/@mwg:Name",
    f"{_MWG_FACE}/mwg:Name/text()",
    "//@microsoft:PersonDisplayName",
    "//microsoft:PersonDisplayName/text()",
    "//@iptc:PersonInImage",
    "//iptc:PersonInImage//text()",
)
_NAMES = etree.XPath(" | ".join(_PLACES), namespaces=_NAMESPACES, smart_strings=False)
_PLACEHOLDERS = frozenset({"unknown", "unconfirmed", "ignored", "unnamed", "_unknown_", "ffffffffffffffff"})
"""What programs write for a face that nobody has named."""


def names(packet: bytes) -> tuple[str, ...]:
    """The people whom a packet names, each once."""
    written: list[str] = _NAMES(parse_xml(packet))
    return tuple(name for name in distinct(written) if not _is_unnamed(name))


def _is_unnamed(name: str) -> bool:
    return key(name) in _PLACEHOLDERS or name.endswith("?")  # a program's guess is shown as a question
