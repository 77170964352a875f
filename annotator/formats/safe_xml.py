"""Parse XML from anywhere."""

from lxml import etree

from annotator.errors import AnnotatorError


def parse_xml(data: bytes) -> etree._Element:
    """No file of ours needs a document type, and its entities could read files or fill the memory."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise AnnotatorError(f"It is not well-formed XML: {error.msg}.") from error
    if root.getroottree().docinfo.doctype:
        raise AnnotatorError("It declares a document type or XML entities, which are not allowed.")
    return root
