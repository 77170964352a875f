"""The fields of an XMP packet, and how a list of keywords is read from one and written to it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from lxml import etree

from annotator.errors import AnnotatorError
from annotator.formats import limits
from annotator.formats.safe_xml import parse_xml
from annotator.keywords import distinct, key

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DESCRIPTION = f"{RDF}Description"
DUBLIN_CORE = "http://purl.org/dc/elements/1.1/"
EMPTY = b"""<?xpacket begin="\xef\xbb\xbf" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about=""/>
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>"""


@dataclass(frozen=True)
class Field:
    """A field of XMP. Nested descriptions, such as faces, are never looked into."""

    prefix: str
    namespace: str
    name: str
    container: str | None = "Bag"
    """Bag, Seq or Alt; None for a plain text."""

    @cached_property
    def tag(self) -> str:
        return f"{{{self.namespace}}}{self.name}"

    def is_in(self, rdf: etree._Element) -> bool:
        return any(self.tag in each.attrib or list(each.iterchildren(self.tag)) for each in descriptions(rdf))

    def texts(self, rdf: etree._Element) -> list[str]:
        """What it holds as a list, an element or an attribute."""
        found: list[str] = []
        for description in descriptions(rdf):
            found.append(description.get(self.tag, ""))
            for element in description.iterchildren(self.tag):
                found += [item.text or "" for item in (element, *element.iter(f"{RDF}li"))]
        return [text for text in found if text.strip()]

    def keywords(self, rdf: etree._Element) -> tuple[str, ...]:
        if not (texts := self.texts(rdf)):
            return ()
        limits.require_at_most(limits.PHOTO_KEYWORDS, len(texts), "keywords for one photo", way_out="")
        return distinct(texts)

    def edit(self, rdf: etree._Element, wanted: Iterable[str], is_stale: Callable[[str], bool]) -> None:
        """Make it hold the `wanted` keywords, and drop those whose key is stale."""
        old = self.keywords(rdf)
        if not old and not wanted:
            return
        new = distinct([*(name for name in old if not is_stale(key(name))), *wanted])
        if set(new) != set(old):
            self.write(rdf, new or None)

    def write(self, rdf: etree._Element, texts: Iterable[str] | None) -> None:
        """Make it hold just these texts. None takes the field out."""
        homes = descriptions(rdf) or [etree.SubElement(rdf, _DESCRIPTION, {f"{RDF}about": ""})]
        home = homes[0]
        container = self.container
        for description in homes:
            description.attrib.pop(self.tag, None)
            for element in list(description.iterchildren(self.tag)):
                home = description
                if element.find(f"{RDF}Seq") is not None:
                    container = "Seq"
                description.remove(element)
        if texts is None:
            return
        element = etree.SubElement(home, self.tag, nsmap={self.prefix: self.namespace})
        element.tail = "\n  "
        if container is None:
            element.text = ", ".join(texts)
            return
        items = etree.SubElement(element, RDF + container)
        language = {"{http://www.w3.org/XML/1998/namespace}lang": "x-default"} if container == "Alt" else {}
        for text in texts:
            etree.SubElement(items, f"{RDF}li", language).text = text
        etree.indent(element, " ", level=3)


def parse(packet: bytes) -> etree._Element:
    rdf = next(parse_xml(packet).iter(f"{RDF}RDF"), None)
    if rdf is None:
        raise AnnotatorError("It is XML, but not XMP.")
    return rdf


def serialized(rdf: etree._Element, has_declaration: bool = False) -> bytes:
    return etree.tostring(rdf.getroottree(), encoding="UTF-8", xml_declaration=has_declaration) + b"\n"


def descriptions(rdf: etree._Element) -> list[etree._Element]:
    return list(rdf.iterchildren(_DESCRIPTION))
