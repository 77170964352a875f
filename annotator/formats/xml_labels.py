"""Labels in XML: CVAT's export for images, and Pascal VOC's file for one photo."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from annotator.errors import AnnotatorError
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.record import Record, parsed
from annotator.formats.safe_xml import parse_xml
from annotator.sources import Source


def _read(file: InputFile) -> Iterator[Record]:
    root = parse_xml(file.data)
    if root.tag == "annotation":
        return iter([_voc(root, file.name)])
    if root.tag != "annotations":
        raise AnnotatorError("It is XML, but neither CVAT's nor Pascal VOC's. For sidecars, import their folder.")
    if root.find("image") is None:
        raise AnnotatorError("It is CVAT's XML with no images. Export it as CVAT for images.")
    return _cvat(root)


def _cvat(root: etree._Element) -> Iterator[Record]:
    """A photo's keywords are the labels of its tags and shapes, less those that a model made and nobody touched."""
    for image in root.iterfind("image"):
        marks = image.findall("*[@label]")
        names = [mark.get("label", "") for mark in marks if mark.get("source") != "auto"]
        source = Source.MODEL if marks and not names else Source.HUMAN
        yield replace(parsed(image.sourceline or 0, image.get("name", ""), names, source), is_silent=not names)


def _voc(root: etree._Element, file_name: str) -> Record:
    image = root.findtext("filename") or file_name.rpartition(".")[0]
    names = [each.text or "" for each in root.iterfind("object/name")]
    return replace(parsed(1, f"{root.findtext('folder') or '.'}/{image.strip()}", names), is_silent=not names)


def is_voc(file: InputFile) -> bool:
    return file.is_xml and bool(re.search(rb"<annotation[\s>]", file.data[:1000]))


READER = Reader(recognises=lambda file: file.is_xml, read=_read)
