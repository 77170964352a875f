import io
import re

import openpyxl
import pytest

from annotator import AnnotatorError
from annotator.formats.reading import read_records
from annotator.formats.record import Hints
from tests.support.helpers import read_keywords

CLEAN = {"a.jpg": {"café", "sky"}, "b.jpg": {"007"}}


def read(data, name="labels.csv"):
    found = {}
    for record in read_records(name, data.encode() if isinstance(data, str) else data):
        found.setdefault(record.image.strip(), set()).update(record.keywords)
    return found


def workbook(*sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "image,keywords\na.jpg,café; sky\nb.jpg,007",
        'My photos\r\n\r\nFile Name;Tags\r\na.jpg;" café ;sky"\r\n;\r\nb.jpg;007\r\n'.encode("cp1252"),
        "IMAGE\tKEYWORDS\ra.jpg\tcafé; sky\rb.jpg\t007".encode("utf-16"),
        "image,keyword\na.jpg,café\nb.jpg,007\na.jpg,sky".encode("utf-8-sig"),
        "image,café,sky,007\na.jpg,1,x,0\nb.jpg,0,,TRUE",
        '{"file_name": "a.jpg", "keywords": ["café", "sky"]}\n\n{"file_name": "b.jpg", "keywords": ["007"]}',
        workbook(
            [["Notes"]],
            [["My photos"], [], [None, "Image", "Keywords"], [None, "a.jpg", "café; sky"], [None, "b.jpg", "007"]],
        ),
        workbook([["image", "café", "sky", "007"], ["a.jpg", 1, True, 0], ["b.jpg", 0, None, 1]]),
        "Photos, summer, 2024\nimage;keywords\na.jpg;café;sky\nb.jpg;007",
        "[Draft]\nName,Anna\nimage,café,sky,007,notes\na.jpg,✓,x,,fine\nb.jpg,,,1,",
        "SourceFile,Subject,Keywords\na.jpg,café,sky\nb.jpg,007,",
        "image,keywords,tag,tag2,split\na.jpg,,café,sky\u200b,val\nb.jpg,,007,,val",
        "image,café,sky,007,class\na.jpg,1,1,0,0\nb.jpg,0,0,1,0",
        """,file_name,keywords\n0,a.jpg,"['café', 'sky']"\n1,b.jpg,['007']""",
    ],
    ids=range(14),
)
def test_files_as_people_save_them_read_like_a_clean_one(data):
    assert read(data) == CLEAN


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        ("a.jpg,sky", "no header row"),
        ('image,keywords\na.jpg,"sky, sea"', "Row 2.*--separator"),
        ("image,keywords\na.jpg,sky,sea", "more cells than the header"),
        ('image,keywords\na.jpg,"sky\nb.jpg,sea', "quotation mark"),
        ("image,sky\na.jpg,1\nb.jpg,maybe", "Row 3"),
        ("image,Stichwörter,notes\na.jpg,sky,", "no column called keywords"),
        ("image,objects,reviewed\na.jpg,sky,yes", "no column called keywords"),
        ("image,label,value\na.jpg,cat,1\na.jpg,dog,0", "Row 3 .* says no"),
        (workbook([["image", "keywords"], ["a.jpg", "sky", None, "ask about this"]]), "no heading"),
        ("image,keywords\na.jpg," + "x" * 201, "limit is 200"),
        ('{"file_name": "a.jpg", "keywords": [', "not valid JSON"),
        ('{"images": [], "categories": [], "annotations": [{"image_id": 1}]}', "Annotation 1"),
        (workbook(*[[["image", "keywords"], ["a.jpg", "sky"]]] * 2), "Several sheets"),
        (workbook([["image", "keywords"], ["a.jpg", "=B1"]]), "formula in cell B2"),
        (workbook([["image"]])[:300], "not a readable .xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_an_ambiguous_or_broken_file_names_its_cause(data, cause):
    with pytest.raises(AnnotatorError) as refusal:
        read(data)
    assert re.search(cause, f"{refusal.value} {refusal.value.in_terminal}")


@pytest.mark.parametrize(
    "data",
    [
        b"Places\n\tSpain\nsky",
        b"keyword,meaning\nPlaces,\nPlaces|Spain,\nsky,",
        workbook([["Keyword"], ["Places"], ["Places|Spain"], ["sky"]]),
        workbook([["Places"], ["Places|Spain"], ["sky"]]),
        b'[Places]\n\tSpain\n\t\t{Espana}\n"sky"',
        b"image,keywords\na.jpg,Places; Places|Spain\nb.jpg,sky",
        b"```text\r\nPlaces\r\n\tSpain\r\nsky\r\n```\r\n",
    ],
    ids=range(7),
)
def test_a_keyword_list_is_read(data):
    assert list(read_keywords("list", data)) == ["Places", "Places|Spain", "sky"]


@pytest.mark.parametrize("project_kind", ["choices", "taxonomy"])
def test_label_studios_three_exports_agree(shared, project_kind):
    full, *others = (
        read((shared / "label-studio" / name).read_bytes(), name)
        for name in (f"{project_kind}.{end}" for end in ("json", "min.json", "csv"))
    )
    assert others == [full, full]
    assert full.get("animal-giraffe.jpg", full.get("photos/animal-giraffe.jpg")) == set()
    if project_kind == "choices":
        assert len(full) == 11  # the fourth was skipped
        assert full["animal-narwhal.jpg"] == {"black, white"}
    else:
        assert full["photos/animal-bison.jpg"] == {"animal", "animal|mammal", "grass", "tree"}


def test_a_tick_is_any_spelling_of_one_and_a_column_of_other_numbers_is_not_dropped_in_silence():
    records = read_records("ticks.csv", "image;sky;sea\na.jpg;1.00E+00;0,00\nb.jpg;0;１\n".encode())
    assert [record.keywords for record in records] == [("sky",), ("sea",)]
    with pytest.raises(AnnotatorError, match="Row 2: the column 'sky' holds '2'"):
        read_records("ticks.csv", b"image,sky,sea\na.jpg,2,1\nb.jpg,0,1\n")


def test_a_markdown_fence_is_no_row_and_leaves_the_row_numbers():
    records = read_records("labels.csv", b"```csv\nimage,keywords\na.jpg,sky\n```")
    assert [(record.image, record.row) for record in records] == [("a.jpg", 3)]


def test_a_list_on_one_line_needs_its_separator():
    with pytest.raises(AnnotatorError, match="one keyword with a comma, or several"):
        read_keywords("list", b"sky, sea")
    assert list(read_keywords("list", b"sky, sea", Hints(","))) == ["sky", "sea"]


@pytest.mark.parametrize("encoding", ["cp9999", "utf-8"])
def test_a_named_encoding_is_used_or_refused(encoding):
    data = "image,keywords\na.jpg,море".encode("cp1251")
    assert read_records("in.csv", data, Hints(encoding="cp1251"))[0].keywords == ("море",)
    with pytest.raises(AnnotatorError, match=encoding):
        read_records("in.csv", data, Hints(encoding=encoding))


def test_a_column_of_folders_is_part_of_the_path():
    assert read("Directory,FileName,Keywords\n2019,a.jpg,x\n2020,a.jpg,y") == {"2019/a.jpg": {"x"}, "2020/a.jpg": {"y"}}
