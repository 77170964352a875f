"""The limits are lowered here, so that small files meet them. benchmarks/limits.py tries the real ones."""

import io
import json
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator import AnnotatorError
from annotator.formats import arff, captions, json_text, limits, xmp
from annotator.formats.reading import read_records
from annotator.formats.text import decode
from annotator.formats.xmp_fields import EMPTY
from tests.formats.test_reading import workbook
from tests.support.helpers import read_keywords

HEADER = "image,keywords\n"
LINE = '{"file_name": "a.jpg", "keywords": ["sky", "sea"]}\n'
TEXTS = st.text('a"\\\n,]}🌊', max_size=3)


@pytest.mark.parametrize(
    ("limit", "value", "within", "past", "cause"),
    [
        ("ROWS", 3, HEADER + "a.jpg,sky\n" * 2, "a.jpg,sky\n", "limit of 3 rows"),
        ("ROWS", 3, LINE * 3, LINE, "limit of 3 rows"),
        ("CELLS", 9, "image,sky,sea\na.jpg,1,0\nb.jpg,0,1\n", "c.jpg\n", "limit of 9 cells"),
        ("ANSWERS", 4, LINE * 2, LINE, "limit of 4 keywords in all"),
        ("SPELLINGS", 2, HEADER + "a.jpg,sky; sea\n", "b.jpg,tree\n", "2 different keywords"),
        ("ROW_LENGTH", 60, HEADER + "a.jpg,sky\n", "b.jpg," + "sky;" * 20, "Row 3 is longer"),
        ("ROW_LENGTH", 60, HEADER + "a.jpg,sky\n", 'b.jpg,"' + "sky\n" * 20 + '"', "Row 3 is longer"),
        ("ROW_LENGTH", 60, LINE * 5, LINE.replace("sky", "sky" * 60), "Row 6 is longer"),
        ("NAME_DEPTH", 2, HEADER + "a/b/c.jpg,sky\n", "a/b/c/d.jpg,sky\n", "Row 3: .* too long"),
    ],
    ids=range(9),
)
def test_a_file_is_read_up_to_a_limit_and_refused_past_it(monkeypatch, limit, value, within, past, cause):
    monkeypatch.setattr(limits, limit, value)
    assert "sky" in read_records("labels", within.encode())[0].keywords
    with pytest.raises(AnnotatorError, match=cause):
        read_records("labels", (within + past).encode())


@given(st.lists(st.lists(TEXTS, max_size=1), max_size=12), st.sampled_from([None, 0, 1]))
def test_a_json_list_may_be_longer_than_the_limit_of_one_entry(items, indent):
    text = json.dumps({"name": "a", "skipped": items, "items": items}, indent=indent)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "ROW_LENGTH", 50)
        found = {name: [item for _, item in each] for name, each in json_text.Json(text.encode()).members()}
    assert found == {"name": [], "skipped": items, "items": items}


@pytest.mark.parametrize("between", [",", ",\n"])
def test_a_fault_far_into_json_is_found_at_its_row(monkeypatch, between):
    text = "[" + between.join(['{"a": 1}'] * 30 + ['{"a" 1}'] + ['{"a": 1}'] * 30) + "]"
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(text)
    monkeypatch.setattr(limits, "ROW_LENGTH", 20)
    with pytest.raises(AnnotatorError, match=f"Row {expected.value.lineno} is not valid JSON: .*object key"):
        list(json_text.Json(text.encode()).rows())


def test_a_space_after_a_cell_of_several_lines_is_harmless():
    records = read_records("labels.csv", b'image,keywords,notes\na.jpg,"sky\n""a"" b" ,"x" \n"b.jpg" ,sea,')
    assert [(record.row, record.keywords) for record in records] == [(2, ("sky", '"a" b')), (4, ("sea",))]


def test_a_letter_far_into_a_file_decides_its_encoding():
    text = decode(b"a" * 3_000_000 + "é".encode("cp1252"))
    assert text.assumed_encoding == "Windows-1252"
    assert text.whole().endswith("aé")


@pytest.mark.parametrize(("part", "cause"), [("xl/worksheets/sheet1.xml", "one row"), ("xl/styles.xml", "styles")])
def test_a_small_workbook_that_unpacks_to_a_huge_part_is_refused_unparsed(part, cause):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(part, b"<c/>" * 6_000_000)
    with pytest.raises(AnnotatorError, match=cause):
        read_records("labels.xlsx", packed.getvalue())


def test_formulas_below_plain_rows_give_their_own_results():
    sound = zipfile.ZipFile(
        io.BytesIO(workbook([["image", "keywords"], ["a.jpg", "sky"], ["b.jpg", "=1+1"], ["c", "x"]]))
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sound.namelist():
            archive.writestr(name, re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>2</v>", sound.read(name)))
    assert [record.keywords for record in read_records("a.xlsx", packed.getvalue())] == [("sky",), ("2",), ("x",)]


def test_sparse_rows_count_for_their_whole_width():
    table = b"@attribute a numeric\n" * 20_000 + b"@data\n" + b"{}\n" * 20_000
    with pytest.raises(AnnotatorError, match="250,000,000 numbers"):
        arff.read(decode(table))


def test_too_many_keywords_for_one_photo_or_one_list_are_refused(monkeypatch):
    packet = xmp.updated(EMPTY, ["a", "b", "c"], [], [])
    monkeypatch.setattr(limits, "PHOTO_KEYWORDS", 2)
    with pytest.raises(AnnotatorError, match="2 keywords for one photo"):
        xmp.read(packet)
    with pytest.raises(AnnotatorError, match="2 keywords for one photo"):
        captions.read(b"a, b, c")
    with pytest.raises(AnnotatorError, match="at most 20,000"):
        read_keywords("list", b"a;" * 20_001)
