"""Keywords in an XMP packet: flat, in Lightroom's hierarchy and in digiKam's."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from lxml import etree

from annotator.errors import AnnotatorError
from annotator.formats.safe_xml import parse_xml
from annotator.keywords import distinct, key, leaf

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_BOOKKEEPING = ("darktable|", "_digikam_internal_tags_|")
_EMPTY = b"""<?xpacket begin="\xef\xbb\xbf" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about=""/>
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>"""


class _Property(NamedTuple):
    prefix: str
    namespace: str
    name: str
    container: str = "Bag"

    @property
    def tag(self) -> str:
        return f"{{{self.namespace}}}{self.name}"


_FLAT = _Property("dc", "http://purl.org/dc/elements/1.1/", "subject")
_LIGHTROOM = _Property("lr", "http://ns.adobe.com/lightroom/1.0/", "hierarchicalSubject")
_DIGIKAM = _Property("digiKam", "http://www.digikam.org/ns/1.0/", "TagsList", "Seq")
_FROM_MODEL = _Property("annotator", "urn:clm-annotator:xmp:1/", "ModelKeywords")


class Tags(NamedTuple):
    """What one or several files say."""

    flat: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    from_model: tuple[str, ...] = ()

    def plus(self, other: "Tags") -> "Tags":
        return Tags(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))

    def keywords(self) -> tuple[str, ...]:
        """Programs repeat the levels of a path as flat keywords, so those are left out."""
        levels = _levels(self.paths)
        names = (*self.paths, *(name for name in self.flat if key(name) not in levels))
        return tuple(name for name in distinct(names) if not key(name).startswith(_BOOKKEEPING))


def read(packet: bytes) -> Tags:
    return _tags(_parse(packet))


def caveat(keyword: str) -> str | None:
    if key(keyword).startswith(_BOOKKEEPING):
        return f"XMP readers take {keyword!r} for a program's own bookkeeping, and an import leaves it out."
    if "/" in keyword:
        return f"digiKam cannot hold {keyword!r}: it reads the / as a level of its hierarchy."
    return None


def updated(
    packet: bytes | None, keywords: Sequence[str], from_model: Sequence[str], removed: Collection[str]
) -> bytes:
    """With the keywords, and without those `removed` or that the model gave earlier. All else stays as it is."""
    packet = _EMPTY if packet is None else packet
    rdf = _parse(packet)
    before, tags = etree.tostring(rdf), _tags(rdf)
    gone = {*map(key, [*removed, *tags.from_model])} - {*map(key, [*keywords, *from_model])}
    final = distinct(name for name in (*tags.keywords(), *keywords, *from_model) if key(name) not in gone)
    stale_levels = _levels(gone) - _levels([*final, *(path for path in tags.paths if key(path) not in gone)])
    stale_paths = {name.replace("|", "/") for name in gone}
    _edit(rdf, _FLAT, map(leaf, final), lambda name: name in stale_levels or ("|" in name and name in gone))
    _edit(rdf, _LIGHTROOM, final, gone.__contains__)
    _edit(rdf, _DIGIKAM, (name.replace("|", "/") for name in final), stale_paths.__contains__)
    _edit(rdf, _FROM_MODEL, from_model, lambda name: name not in map(key, from_model))
    if etree.tostring(rdf) == before:
        return packet
    return etree.tostring(rdf.getroottree(), encoding="UTF-8", xml_declaration=packet.startswith(b"<?xml")) + b"\n"


def _parse(packet: bytes) -> etree._Element:
    if (rdf := next(parse_xml(packet).iter(f"{_RDF}RDF"), None)) is None:
        raise AnnotatorError("It is XML, but not XMP.")
    return rdf


def _tags(rdf: etree._Element) -> Tags:
    lightroom = _values(rdf, _LIGHTROOM)
    repeated = {key(path).replace("|", "/") for path in lightroom}
    digikam = (path.replace("/", "|") for path in _values(rdf, _DIGIKAM) if key(path) not in repeated)
    return Tags(_values(rdf, _FLAT), (*lightroom, *digikam), _values(rdf, _FROM_MODEL))


def _levels(paths: Iterable[str]) -> set[str]:
    return {level for path in paths for level in key(path).split("|")}


def _values(rdf: etree._Element, field: _Property) -> tuple[str, ...]:
    """A list, or one plain value as an element or an attribute. Nested descriptions, such as faces, are not ours."""
    found: list[str] = []
    for description in rdf.iterfind(f"{_RDF}Description"):
        found.append(description.get(field.tag, ""))
        for element in description.iterfind(field.tag):
            found += [item.text or "" for item in (element, *element.iter(f"{_RDF}li"))]
    return distinct(found)


def _edit(rdf: etree._Element, field: _Property, wanted: Iterable[str], is_stale: Callable[[str], bool]) -> None:
    old = _values(rdf, field)
    new = distinct([*(name for name in old if not is_stale(key(name))), *wanted])
    if set(new) == set(old):
        return
    descriptions = rdf.findall(f"{_RDF}Description") or [
        etree.SubElement(rdf, f"{_RDF}Description", {f"{_RDF}about": ""})
    ]
    home, container = descriptions[0], field.container
    for description in descriptions:
        description.attrib.pop(field.tag, None)
        for element in description.findall(field.tag):
            home, container = description, "Seq" if element.find(f"{_RDF}Seq") is not None else container
            description.remove(element)
    if new:
        element = etree.SubElement(home, field.tag, nsmap={field.prefix: field.namespace})
        items = etree.SubElement(element, _RDF + container)
        for name in new:
            etree.SubElement(items, f"{_RDF}li").text = name
        etree.indent(element, " ", level=3)
        element.tail = "\n  "
