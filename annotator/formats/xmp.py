"""Keywords in an XMP packet: flat, in Lightroom's hierarchy and in digiKam's."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath

from lxml import etree

from annotator.formats import xmp_repeats
from annotator.formats.lossy_copies import is_copy
from annotator.formats.record import keys
from annotator.formats.xmp_fields import DUBLIN_CORE, EMPTY, RDF, Field, descriptions, parse, serialized
from annotator.images.find import EXTENSIONS, extension
from annotator.keywords import distinct, key, leaf

_BOOKKEEPING = ("darktable|", "_digikam_internal_tags_|")
ORIGINAL_DATE = "{http://ns.adobe.com/exif/1.0/}DateTimeOriginal"
_DATES = (
    ORIGINAL_DATE,
    "{http://ns.adobe.com/photoshop/1.0/}DateCreated",
    "{http://ns.adobe.com/xap/1.0/}CreateDate",
)
_FLAT = Field("dc", DUBLIN_CORE, "subject")
_LIGHTROOM = Field("lr", "http://ns.adobe.com/lightroom/1.0/", "hierarchicalSubject")
_DIGIKAM = Field("digiKam", "http://www.digikam.org/ns/1.0/", "TagsList", "Seq")
_FROM_MODEL = Field("annotator", "urn:clm-annotator:xmp:1/", "ModelKeywords")
_FOR_EXTENSION = Field("photoshop", "http://ns.adobe.com/photoshop/1.0/", "SidecarForExtension")
_FOR_FILE = (
    Field("xmpMM", "http://ns.adobe.com/xap/1.0/mm/", "DerivedFrom"),
    Field("crs", "http://ns.adobe.com/camera-raw-settings/1.0/", "RawFileName"),
)
_MEDIA_TYPE = Field("dc", DUBLIN_CORE, "format")
_DARKTABLE_NAMESPACE = "http://darktable.sf.net/"

Fields = Mapping[str, tuple[str, ...]]
"""What each keyword field that a file has holds, by the field's name."""
FLAT = _FLAT.name
_OLDER = "older"
_ACDSEE = "categories"
WRITTEN_FIELDS = (FLAT, _LIGHTROOM.name, _DIGIKAM.name)
KEYWORD_FIELDS = (*WRITTEN_FIELDS, _OLDER)
DARKTABLE = "darktable"
"""Stands among the fields of a file that darktable has written, and holds nothing."""


@dataclass(frozen=True)
class Tags:
    """The keyword fields of one or several files."""

    flat: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    from_model: tuple[str, ...] = ()
    fields: Fields = field(default_factory=dict)

    def plus(self, other: "Tags") -> "Tags":
        fields = {name: self.fields.get(name, ()) + values for name, values in other.fields.items()}
        from_model = self.from_model + other.from_model
        return Tags(self.flat + other.flat, self.paths + other.paths, from_model, {**self.fields, **fields})

    def with_older(self, names: Iterable[str]) -> "Tags":
        """With the IPTC and Windows keywords of the same file, less those that are spoilt copies of the others."""
        originals = distinct([*self.flat, *self.paths])
        exact = keys(originals)
        paths = {key(path).replace("|", "/"): path for path in self.paths}  # as Windows writes them
        names = (paths.get(key(name), name) for name in names)
        own = distinct(
            name for name in names if key(name) in exact or not any(is_copy(name, each) for each in originals)
        )
        return self.plus(Tags(own, fields={_OLDER: own})) if own else self

    def keywords(self) -> tuple[str, ...]:
        """Each keyword once. Programs repeat the levels of a path as flat keywords, so those are left out."""
        repeated = levels([*self.paths, *(name for name in self.from_model if "|" in name)])
        names = [*self.paths, *(name for name in self.flat if key(name) not in repeated)]
        return tuple(name for name in distinct(names) if not key(name).startswith(_BOOKKEEPING))

    @property
    def says_none(self) -> bool:
        """Whether it states that there are no keywords, which is more than saying nothing."""
        return self.fields.get(FLAT) == () and not self.paths


def read(packet: bytes) -> Tags:
    return _tags(parse(packet))


def holds(field_name: str, values: tuple[str, ...], keyword: str) -> bool:
    """Whether a field holds a keyword, in that field's way of writing a hierarchy."""
    held = _held(field_name, values)
    if field_name == _DIGIKAM.name:
        return key(keyword.replace("/", "|")) in held
    return key(keyword) in held or (field_name not in (_LIGHTROOM.name, _ACDSEE) and key(leaf(keyword)) in held)


@lru_cache(maxsize=64)  # a merge asks about each of a photo's keywords in turn
def _held(field_name: str, values: tuple[str, ...]) -> set[str]:
    held = keys(values)
    return keys(name.replace("/", "|") for name in held) if field_name == _DIGIKAM.name else held


def is_for(packet: bytes, file_name: str) -> bool | None:
    """Whether a sidecar says that it belongs to this file; None if it names none."""
    rdf = parse(packet)
    name = PurePosixPath(file_name.casefold())
    for stated in _FOR_EXTENSION.texts(rdf):
        return stated.strip(" .").casefold() == name.suffix.removeprefix(".")
    for each in _FOR_FILE:
        for stated in each.texts(rdf):
            return stated.strip().casefold() == name.name
    return None


def is_for_no_photo(packet: bytes) -> bool:
    """Whether a sidecar says that it belongs to another kind of file, such as a video."""
    rdf = parse(packet)
    stated = [f".{text}" for text in _FOR_EXTENSION.texts(rdf)] + [
        text for each in _FOR_FILE for text in each.texts(rdf)
    ]
    if stated and (ending := extension(stated[0].strip())):
        return ending not in EXTENSIONS
    return any(text.strip().startswith(("video/", "audio/")) for text in _MEDIA_TYPE.texts(rdf))


def dates(packet: bytes) -> list[str]:
    """What a packet says of when its photo was taken, the most reliable first."""
    return stated(packet, _DATES)


def stated(packet: bytes, tags: Sequence[str]) -> list[str]:
    """The values of some simple properties, in their order."""
    nested = list(parse(packet).iter(f"{RDF}Description"))
    return list(filter(None, (each.get(tag) or each.findtext(tag) for tag in tags for each in nested)))


def caveat(keyword: str) -> str | None:
    if key(keyword).startswith(_BOOKKEEPING):
        return f"XMP readers take {keyword!r} for a program's own bookkeeping, and an import leaves it out."
    if "/" in keyword:
        return f"digiKam cannot hold {keyword!r}: like Immich, it reads the / as a level of its hierarchy."
    return None


def updated(
    packet: bytes | None,
    keywords: Sequence[str],
    from_model: Sequence[str],
    removed: Collection[str],
    inside: Sequence[str] = (),
    synonyms: Collection[str] = (),
) -> bytes:
    """The packet with the keywords, less those `removed` or that the model gave earlier. All else stays.

    `inside` has the keywords in the photo of a sidecar. An empty list is written where that is needed to hide them.
    `synonyms` stay in the fields that hold them, and enter no other; one among `keywords` is only a flat keyword.
    """
    packet = EMPTY if packet is None else packet
    rdf = parse(packet)
    before = etree.tostring(rdf)
    tags = _tags(rdf)
    gone = keys(removed, tags.from_model) - keys(keywords, from_model)
    final = distinct(name for name in (*tags.keywords(), *keywords, *from_model) if key(name) not in gone)
    kept_paths = [path for path in tags.paths if key(path) not in gone]
    stale_levels = levels(gone) - levels([*final, *kept_paths])
    stale_paths = {name.replace("|", "/") for name in gone} - {key(name).replace("|", "/") for name in final}
    unspread = keys(synonyms)
    everywhere = [name for name in final if key(name) not in unspread]

    def is_stale(name: str) -> bool:
        return name in stale_levels or name.replace("|", "/") in stale_paths

    _FLAT.edit(rdf, map(leaf, [*everywhere, *keywords]), is_stale)
    _LIGHTROOM.edit(rdf, everywhere, lambda name: name in gone)
    _DIGIKAM.edit(rdf, (name.replace("|", "/") for name in everywhere), lambda name: name in stale_paths)
    _FROM_MODEL.edit(rdf, from_model, lambda name: name not in keys(from_model))
    xmp_repeats.drop(rdf, is_stale)
    if keys(inside) & gone and not _FLAT.is_in(rdf):
        _FLAT.write(rdf, [])
    if etree.tostring(rdf) == before:
        return packet
    return serialized(rdf, has_declaration=packet.startswith(b"<?xml"))


def _tags(rdf: etree._Element) -> Tags:
    fields = {each.name: each.keywords(rdf) for each in (_FLAT, _LIGHTROOM, _DIGIKAM) if each.is_in(rdf)}
    if any(_DARKTABLE_NAMESPACE in each.nsmap.values() for each in descriptions(rdf)):
        fields[DARKTABLE] = ()
    lightroom = fields.get(_LIGHTROOM.name, ())
    repeated = {key(path).replace("|", "/") for path in lightroom}
    digikam = (path.replace("/", "|") for path in fields.get(_DIGIKAM.name, ()) if key(path) not in repeated)
    paths = [*lightroom, *digikam]
    # What Windows last wrote may be stale, so it only says which of the flat keywords are paths.
    slashed = {key(name) for name in xmp_repeats.from_windows(rdf) if "/" in name} - keys(lightroom)
    if slashed and FLAT in fields:
        paths += [name.replace("/", "|") for name in fields[FLAT] if key(name) in slashed]
        fields[FLAT] = distinct(name.replace("/", "|") if key(name) in slashed else name for name in fields[FLAT])
    if categories := xmp_repeats.categories(rdf):
        fields[_ACDSEE] = categories
        paths += [path for path in categories if key(path).replace("|", "/") not in repeated]
    return Tags(fields.get(FLAT, ()), tuple(paths), _FROM_MODEL.keywords(rdf), fields)


def levels(paths: Iterable[str]) -> set[str]:
    """The keys of every level in some hierarchical keywords."""
    return {level for path in paths for level in key(path).split("|")}
