import json

import pytest
from lxml import etree
from PIL import Image

from annotator.formats import faces, takeout
from annotator.project import Project
from annotator.workflow.vocabulary import upkeep
from tests.support.exiftool import exiftool
from tests.support.moving import swap

PACKET = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:mwg-rs="http://www.metadataworkinggroup.com/schemas/regions/"
 xmlns:MP="http://ns.microsoft.com/photo/1.2/" xmlns:MPRI="http://ns.microsoft.com/photo/1.2/t/RegionInfo#"
 xmlns:MPReg="http://ns.microsoft.com/photo/1.2/t/Region#" xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
 xmlns:lr="http://ns.adobe.com/lightroom/1.0/">{}</rdf:Description></rdf:RDF></x:xmpmeta>"""
REGIONS = """<mwg-rs:Regions rdf:parseType="Resource"><mwg-rs:RegionList><rdf:Bag>
<rdf:li><rdf:Description mwg-rs:Name="Mother" mwg-rs:Type="Face"/></rdf:li>
<rdf:li rdf:parseType="Resource"><mwg-rs:Name>Uncle</mwg-rs:Name></rdf:li>
<rdf:li mwg-rs:Type="Face"/><rdf:li mwg-rs:Name="Unknown" mwg-rs:Type="Face"/><rdf:li mwg-rs:Name="Aunt?"/>
<rdf:li rdf:parseType="Resource"><mwg-rs:Name>Centre</mwg-rs:Name><mwg-rs:Type>Focus</mwg-rs:Type></rdf:li>
</rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>"""
MICROSOFT = """<MP:RegionInfo rdf:parseType="Resource"><MPRI:Regions><rdf:Bag><rdf:li MPReg:PersonDisplayName="Niece"/>
<rdf:li MPReg:PersonDisplayName="ffffffffffffffff"/></rdf:Bag></MPRI:Regions></MP:RegionInfo>"""
SHOWN = "<ext:PersonInImage><rdf:Bag>\n<rdf:li>mother</rdf:li><rdf:li>Guide</rdf:li></rdf:Bag></ext:PersonInImage>"
KEYWORD = "<lr:hierarchicalSubject><rdf:Bag><rdf:li>{}</rdf:li></rdf:Bag></lr:hierarchicalSubject>"
LONG = "a photo with a very long name, taken on a holiday"


def keywords(folder):
    with Project(folder) as project:
        ledger = project.history.ledger()
        return [sorted(ledger.keywords_of(photo)) for _, photo in sorted(project.catalogue.paths().items())]


def takeout_file(*names):
    return json.dumps({"title": "a.jpg", "people": [{"name": name} for name in names]})


def regions(sidecar):
    return etree.tostring(etree.parse(sidecar).find(".//{*}Regions"), method="c14n", exclusive=True)


def test_only_named_faces_give_names():
    packet = PACKET.format(REGIONS + MICROSOFT + SHOWN).encode()
    assert faces.names(packet) == ("Mother", "Uncle", "Niece", "Guide")


@pytest.mark.parametrize(
    ("photo", "file", "belongs"),
    [
        ("a.jpg", "a.jpg.json", True),
        ("a.jpg", "a.jpg.supplemental-metadata.json", True),
        ("a.jpg", "a.jpg.suppl.json", True),
        ("a.jpg", "a.supplemental-metadata.json", True),
        ("a-edited.jpg", "a.jpg.json", True),
        ("a(1).jpg", "a.jpg(1).json", True),
        ("a(1).jpg", "a(1).jpg.json", True),
        ("a-bearbeitet(2).jpg", "a.jpg.supplemental-metadata(2).json", True),
        (f"{LONG}.jpg", f"{LONG[:46]}.json", True),
        (f"{LONG}(1).jpg", f"{LONG[:46]}(1).json", True),
        ("a(1).jpg", "a.jpg.json", False),
        ("a.jpg", "a.jpg(1).json", False),
        ("a.jpg", "a.png.json", False),
    ],
)
def test_a_photo_finds_its_takeout_file(photo, file, belongs):
    assert (file in takeout.file_names(photo, owns_stem=True)) == belongs


def test_a_cut_name_that_two_photos_share_is_settled_by_the_title():
    text = json.dumps({"title": f"{LONG} 1.jpg", "people": [{"name": "Guide"}]})
    assert [takeout.names(text, f"{LONG} {number}.jpg") for number in (1, 2)] == [("Guide",), ()]


def test_names_come_in_from_sidecars_photos_and_takeout_without_doubling_a_leaf(make_folder, cli):
    folder = make_folder(4)
    first, second, third, fourth = sorted(folder.glob("*.jpg"))
    first.with_suffix(".xmp").write_text(PACKET.format(REGIONS + KEYWORD.format("Family|Mother")))
    Image.open(second).copy().save(second, xmp=PACKET.format(MICROSOFT).encode())
    third.with_suffix(".jpg.supplemental-me.json").write_text(takeout_file("mother", "Guide"))
    fourth.with_suffix(".jpg.json").write_text("{")
    cli.json("index", folder, "--features", "blobs")
    [problem] = cli.json("import", folder)["problems"]
    assert f"{fourth.name}.json" in problem
    assert keywords(folder) == [["Family|Mother", "Uncle"], ["Niece"], ["Family|Mother", "Guide"], []]
    assert cli.json("import", folder)["imported"] == 0

    third.with_suffix(".xmp").write_text(PACKET.format(KEYWORD.format("sky")))
    cli.json("import", folder)
    assert keywords(folder)[2] == ["Family|Mother", "Guide", "sky"]


def test_a_name_removed_here_stays_away_and_an_export_keeps_the_regions(make_folder, cli, tmp_path):
    folder = make_folder(1)
    [photo] = folder.glob("*.jpg")
    sidecar = photo.with_suffix(".jpg.xmp")
    sidecar.write_text(PACKET.format(REGIONS))
    photo.with_suffix(".jpg.json").write_text(takeout_file("Guide"))
    before = regions(sidecar)
    cli.json("index", folder)
    cli.json("import", folder)
    cli.json("export", folder, "--format", "xmp")
    (tmp_path / "labels.csv").write_text(f"image,keywords\n{photo.name},Mother;Guide\n")
    cli.json("import", folder, tmp_path / "labels.csv", "--complete")
    with Project(folder) as project:
        upkeep.delete(project, "me", "Guide")
    for _ in range(2):
        cli.json("import", folder)
        assert keywords(folder) == [["Mother"]]
        cli.json("export", folder, "--format", "xmp")
    assert regions(sidecar) == before


@pytest.mark.parametrize("edited", [["Subject"], ["TagsList"], ["Subject", "HierarchicalSubject", "TagsList"]])
def test_a_name_removed_from_the_keyword_fields_elsewhere_stays_away(make_folder, cli, edited):
    folder = make_folder(1)
    [photo] = folder.glob("*.jpg")
    sidecar = photo.with_suffix(".jpg.xmp")
    sidecar.write_text(PACKET.format(REGIONS))
    photo.with_suffix(".jpg.supplemental-metadata.json").write_text(takeout_file("Zoë"))
    cli.json("import", folder)
    cli.json("export", folder, "--format", "xmp")
    removals = [f"-XMP:{field}-={name}" for field in edited for name in ("Zoë", "Uncle")]
    exiftool("-overwrite_original", *removals, sidecar)
    before = regions(sidecar)
    for imported in (1, 0):
        assert cli.json("import", folder)["imported"] == imported
        assert keywords(folder) == [["Mother"]]
        cli.json("export", folder, "--format", "xmp")
    assert "Zoë" not in sidecar.read_text(encoding="utf-8")
    assert regions(sidecar) == before


@pytest.mark.parametrize("exports_first", [False, True])
def test_the_faces_in_a_sidecar_that_was_left_behind_name_nobody_in_another_picture(make_project, exports_first):
    project = make_project(2)
    first, second = sorted(project.folder.glob("*.jpg"))
    first.with_suffix(".jpg.xmp").write_text(PACKET.format(REGIONS))
    second.with_suffix(".jpg.xmp").write_text(PACKET.format(KEYWORD.format("dog")))
    project.import_labels()
    swap(first, second)
    if exports_first:
        project.export("xmp")
    for _ in range(2):
        project.import_labels()
        assert keywords(project.folder) == [["dog"], ["Mother", "Uncle"]]
