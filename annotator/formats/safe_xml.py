"""Parse XML from anywhere."""

from lxml import etree

from annotator.errors import AnnotatorError
from annotator.formats.limits import require_at_most

_MOST_BYTES = 256 * 10**6
_MOST_MARKS = 5_000_000
"""Photoshop can leave a million ancestors in a photo's XMP. Each takes some hundred bytes once it is parsed."""


def parse_xml(data: bytes) -> etree._Element:
    """No file of ours needs a document type, and its entities could read files or fill the memory."""
    require_at_most(_MOST_BYTES, len(data), "bytes of XML", way_out="")
    require_at_most(_MOST_MARKS, data.count(b"<") + data.count(b"="), "XML tags and attributes", way_out="")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise AnnotatorError(f"It is not well-formed XML: {error.msg}.") from error
    if root.getroottree().docinfo.doctype:
        raise AnnotatorError("It declares a document type or XML entities, which are not allowed.")
    return root
