"""Keywords in an XMP packet: flat, in Lightroom's hierarchy and in digiKam's."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from lxml import etree

from annotator.errors import AnnotatorError
from annotator.formats.record import keys
from annotator.formats.safe_xml import parse_xml
from annotator.keywords import distinct, key, leaf

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_BOOKKEEPING = ("darktable|", "_digikam_internal_tags_|")
_DATES = (
    "{http://ns.adobe.com/exif/1.0/}DateTimeOriginal",
    "{http://ns.adobe.com/photoshop/1.0/}DateCreated",
    "{http://ns.adobe.com/xap/1.0/}CreateDate",
)
_EMPTY = b"""<?xpacket begin="\xef\xbb\xbf" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about=""/>
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>"""


@dataclass(frozen=True)
class _Property:
    """A field of XMP that holds a list of keywords."""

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


@dataclass(frozen=True)
class Tags:
    """The keyword fields of one or several files."""

    flat: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    from_model: tuple[str, ...] = ()

    def plus(self, other: "Tags") -> "Tags":
        return Tags(self.flat + other.flat, self.paths + other.paths, self.from_model + other.from_model)

    def keywords(self) -> tuple[str, ...]:
        """Each keyword once. Programs repeat the levels of a path as flat keywords, so those are left out."""
        repeated = levels(self.paths)
        names = [*self.paths, *(name for name in self.flat if key(name) not in repeated)]
        return tuple(name for name in distinct(names) if not key(name).startswith(_BOOKKEEPING))


def read(packet: bytes) -> Tags:
    return _tags(_parse(packet))


def dates(packet: bytes) -> list[str]:
    """What a packet says of when its photo was taken, the most reliable first."""
    descriptions = list(_parse(packet).iter(f"{_RDF}Description"))
    stated = [each.get(tag) or each.findtext(tag) for tag in _DATES for each in descriptions]
    return [date for date in stated if date]


def caveat(keyword: str) -> str | None:
    if key(keyword).startswith(_BOOKKEEPING):
        return f"XMP readers take {keyword!r} for a program's own bookkeeping, and an import leaves it out."
    if "/" in keyword:
        return f"digiKam cannot hold {keyword!r}: it reads the / as a level of its hierarchy."
    return None


def updated(
    packet: bytes | None, keywords: Sequence[str], from_model: Sequence[str], removed: Collection[str]
) -> bytes:
    """The packet with the keywords, less those `removed` or that the model gave earlier. All else stays."""
    packet = _EMPTY if packet is None else packet
    rdf = _parse(packet)
    before = etree.tostring(rdf)
    tags = _tags(rdf)
    gone = keys(removed, tags.from_model) - keys(keywords, from_model)
    final = distinct(name for name in (*tags.keywords(), *keywords, *from_model) if key(name) not in gone)
    kept_paths = [path for path in tags.paths if key(path) not in gone]
    stale_levels = levels(gone) - levels([*final, *kept_paths])
    stale_paths = {name.replace("|", "/") for name in gone}
    _edit(rdf, _FLAT, map(leaf, final), lambda name: name in stale_levels or ("|" in name and name in gone))
    _edit(rdf, _LIGHTROOM, final, lambda name: name in gone)
    _edit(rdf, _DIGIKAM, (name.replace("|", "/") for name in final), lambda name: name in stale_paths)
    _edit(rdf, _FROM_MODEL, from_model, lambda name: name not in keys(from_model))
    if etree.tostring(rdf) == before:
        return packet
    return etree.tostring(rdf.getroottree(), encoding="UTF-8", xml_declaration=packet.startswith(b"<?xml")) + b"\n"


def _parse(packet: bytes) -> etree._Element:
    rdf = next(parse_xml(packet).iter(f"{_RDF}RDF"), None)
    if rdf is None:
        raise AnnotatorError("It is XML, but not XMP.")
    return rdf


def _tags(rdf: etree._Element) -> Tags:
    lightroom = _values(rdf, _LIGHTROOM)
    repeated = {key(path).replace("|", "/") for path in lightroom}
    digikam = (path.replace("/", "|") for path in _values(rdf, _DIGIKAM) if key(path) not in repeated)
    return Tags(_values(rdf, _FLAT), (*lightroom, *digikam), _values(rdf, _FROM_MODEL))


def levels(paths: Iterable[str]) -> set[str]:
    """The keys of every level in some hierarchical keywords."""
    return {level for path in paths for level in key(path).split("|")}


def _values(rdf: etree._Element, field: _Property) -> tuple[str, ...]:
    """A field's values: a list, an element or an attribute. Nested descriptions, such as faces, are not ours."""
    found: list[str] = []
    for description in rdf.iterfind(f"{_RDF}Description"):
        found.append(description.get(field.tag, ""))
        for element in description.iterfind(field.tag):
            found += [item.text or "" for item in (element, *element.iter(f"{_RDF}li"))]
    return distinct(found)


def _edit(rdf: etree._Element, field: _Property, wanted: Iterable[str], is_stale: Callable[[str], bool]) -> None:
    """Make a field hold the `wanted` names, and drop those whose key is stale."""
    old = _values(rdf, field)
    new = distinct([*(name for name in old if not is_stale(key(name))), *wanted])
    if set(new) == set(old):
        return
    descriptions = rdf.findall(f"{_RDF}Description") or [
        etree.SubElement(rdf, f"{_RDF}Description", {f"{_RDF}about": ""})
    ]
    home = descriptions[0]
    container = field.container
    for description in descriptions:
        description.attrib.pop(field.tag, None)
        for element in description.findall(field.tag):
            home = description
            if element.find(f"{_RDF}Seq") is not None:
                container = "Seq"
            description.remove(element)
    if new:
        element = etree.SubElement(home, field.tag, nsmap={field.prefix: field.namespace})
        items = etree.SubElement(element, _RDF + container)
        for name in new:
            etree.SubElement(items, f"{_RDF}li").text = name
        etree.indent(element, " ", level=3)
        element.tail = "\n  "
