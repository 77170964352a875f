"""A table is read by the columns that are plain or chosen."""

import io

import openpyxl
import pytest

from annotator import AnnotatorError
from annotator.formats.reading import read_records
from annotator.formats.record import Hints


def read(text, **hints):
    data = text.encode() if isinstance(text, str) else text
    return {record.image: set(record.keywords) for record in read_records("labels", data, Hints(**hints))}


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("File,DeleteFlag,Species,Dark\na.jpg,false,elk,true", "Species"),
        ("File,Tier,Dark,Blurred\na.jpg,elk,1,0", "Tier"),
        ("filename,class,order,common_name\na.jpg,Mammalia,Artiodactyla,elk", "common_name"),
        ("filename,category,animal\na.jpg,wild,elk", "animal"),
        ("filename,label,label_name\na.jpg,3,elk", "label_name"),
        ("filename,tags,species\na.jpg,,elk", "species"),
        ("File,Keywords,Species,Reviewed\na.jpg,,elk,1\na.jpg,night,elk,1", "Species"),
        ("image,elk,reviewed\na.jpg,1,1", "elk"),
        ('{"file": "a.jpg", "class": "Mammalia", "species": "elk"}', "species"),
    ],
)
def test_unclear_keyword_columns_are_named_and_can_be_chosen(text, column):
    with pytest.raises(AnnotatorError, match=f"among: .*{column}") as refusal:
        read(text)
    assert "--keyword-column" in refusal.value.in_terminal
    assert read(text, keyword_columns=(column.upper(),)) == {"a.jpg": {"elk"}}


@pytest.mark.parametrize("text", ["Bild,tags\na.jpg,elk", "Bild,file,path,tags\na.jpg,crop.jpg,x/b.jpg,elk"])
def test_an_unclear_image_column_can_be_chosen(text):
    with pytest.raises(AnnotatorError, match="Choose the image column"):
        read(text)
    assert read(text, image_column="Bild") == {"a.jpg": {"elk"}}


def test_lists_and_ticks_can_be_chosen_together_but_no_column_that_is_missing():
    text = "image,animal,night,ok\na.jpg,elk,1,1"
    assert read(text, keyword_columns=("animal", "night")) == {"a.jpg": {"elk", "night"}}
    with pytest.raises(AnnotatorError, match="no column called 'day'"):
        read(text, keyword_columns=("day",))


@pytest.mark.parametrize(
    "text",
    [
        "File,RelativePath,DateTime,DeleteFlag,Label\na.jpg,north,2024-05-02 06:10,false,elk",
        "Name,Folder Path,tags\na.jpg,north,elk",
        "filename,filepath,width,class\na.jpg,north/a.jpg,640,elk",
        "file,path,tags\n17,north/a.jpg,elk",
    ],
)
def test_a_photo_is_known_by_the_fullest_path_that_the_table_has(text):
    assert read(text) == {"north/a.jpg": {"elk"}}


@pytest.mark.parametrize(
    "text",
    [
        "filename, Unlabeled, elk, fox\na.jpg, 0, 1, 0\nb.jpg, 1, 0, 0",
        "image,elk,fox\na.jpg,1,0\nb.jpg,,",
        "image,elk,fox\na.jpg,TRUE,FALSE\nb.jpg,NA,NA",
        "image,label\na.jpg,elk\nb.jpg,unlabelled",
    ],
)
def test_a_row_that_nobody_has_reached_is_no_answer(text):
    assert read(text) == {"a.jpg": {"elk"}}


def test_a_blank_among_written_noes_is_unknown():
    _, second = read_records("labels.csv", b"image,elk,fox\na.jpg,1,0\nb.jpg,1,")
    assert second.unknown == ("fox",)


def test_a_merged_cell_counts_for_each_row_and_an_escaped_line_break_separates():
    book = openpyxl.Workbook()
    for row in [["Photos"], ["image", "keywords"], ["a.jpg", "elk_x000D_\nsnow"], ["b.jpg"], ["c_x0041_.jpg", "fox"]]:
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("B3:B4")
    book.save(file := io.BytesIO())
    assert read(file.getvalue()) == {"a.jpg": {"elk", "snow"}, "b.jpg": {"elk", "snow"}, "c_x0041_.jpg": {"fox"}}


@pytest.mark.parametrize(
    "text",
    [
        '<annotations><image name="a"><tag label="elk"/><box label="fox"/><box label="x" source="auto"/></image>'
        "</annotations>",
        '{"classes": ["elk", "x", "fox"], "labels": {"a": [0, 2.0], "b": null}}',
        '{"labels": {"a": [{"label": "elk"}, {"label": "fox", "confidence": NaN}]}, "classes": null}',
        '```json\n{"file_name": "a", "keywords": ["elk", "fox"], "score": -Infinity}\n```',
    ],
)
def test_other_tools_exports_give_their_classes(text):
    assert read(text) == {"a": {"elk", "fox"}}


def test_a_number_in_json_stays_as_it_was_written():
    assert read('{"file_name": "a", "keywords": [1e5, 1.50, "NaN"]}') == {"a": {"1e5", "1.50", "NaN"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"info": {}, "images": [{"file": "a.jpg", "detections": []}]}', "MegaDetector"),
        ('<annotations><track label="elk"/></annotations>', "CVAT for images"),
        ('{"classes": ["elk"], "labels": {"a": 1}}', "FiftyOne"),
        ('{"classes": ["elk"], "labels": {"a": "n/a"}}', "FiftyOne"),
        ("image,rating\na.jpg,1", "no column called keywords"),
    ],
)
def test_a_file_that_holds_no_answers_is_refused_for_what_it_is(text, cause):
    with pytest.raises(AnnotatorError, match=cause):
        read(text)
