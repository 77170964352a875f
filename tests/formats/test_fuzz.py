"""Whatever is done to a real file, our readers give records or a plain message. FUZZ=20000 searches longer."""

import contextlib
import io
import json
import os

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator import AnnotatorError
from annotator.formats import arff, captions, jpeg, xmp
from annotator.formats.reading import read_records
from annotator.formats.text import decode
from annotator.images.matching import Matcher
from tests.support.helpers import read_keywords

EXAMPLES = settings(max_examples=int(os.environ.get("FUZZ", 100)))
TOKENS = [
    *(bytes([mark]) for mark in b"\"',;|\t\r\n\\{}[]<>&:%\0\xff "),
    b"\\ud800",
    b"null",
    b"NaN",
    b"-1",
    b"1e999",
    b"\xef\xbb\xbf",
]
VALUES = st.recursive(
    st.sampled_from([None, True, 1, -0.5, "", "a.jpg", "\ud800.jpg", "http://[", "x" * 300]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["value", "choices", "result", "data", "image", "id"]), inner, max_size=2)
    ),
    max_leaves=4,
)
TEXTS = {
    "labels.csv": b'Photos\n\nimage,keywords,source,split\na.jpg,"sky; a\\;b",human,train\nb.jpg,,model,test\n',
    "ticks.csv": b"file;sky;sea\na.jpg;1;0\nb.jpg;;x\n",
    "labels.jsonl": b'{"file_name": "a.jpg", "keywords": ["sky"], "partial": true, "absent": ["sea"]}',
    "keywords.txt": b"Places\n\tSpain\n\t\t{Espana}\nsky; sea\n",
    "table.arff": b"@relation r\n@attribute 'a b' {0,1}\n@attribute c numeric\n@data\n0,1.5\n{1 2}\n",
}
DOCUMENTS = [
    "labels.jsonl",
    *(f"label-studio/{kind}.{end}" for kind in ("choices", "taxonomy") for end in ("json", "min.json")),
    *(f"photo-files/labels/{name}.json" for name in ("coco_made", "labelstudio_boxes", "labelstudio_legacy")),
]
OTHERS = [
    "labels.xlsx",
    "label-studio/taxonomy.csv",
    *(f"photo-files/sidecars/{name}.xmp" for name in ("digikam.jpg", "lightroom")),
    *(f"photo-files/keywords/{name}.jpg" for name in ("iptc_utf8", "xpkeywords", "hierarchical")),
]


def original(name, shared):
    if name.endswith(".xlsx"):
        (book := openpyxl.Workbook()).active.append(["image", "keywords"])
        book.active.append(["a.jpg", "sky"])
        book.save(data := io.BytesIO())
        return data.getvalue()
    return TEXTS.get(name) or (shared / name).read_bytes()


def read(name, data):
    if name.endswith(".arff"):
        names, table = arff.read(decode(data))
        assert table.shape[1] == len(names)
    elif name.endswith(".xmp"):
        assert "new" in xmp.read(xmp.updated(data, ["new"], [], ["sky"])).keywords()
    elif name.endswith(".jpg"):
        assert jpeg.with_keywords(data, ["new"], [], ["sky"]).endswith(jpeg.split(data)[1])
    elif name.endswith(".txt"):
        assert all([*read_keywords(name, data), *captions.read(data)])
    else:
        records = read_records(name, data)
        assert all(record.image.encode() and all(record.keywords) for record in records)
        Matcher({"a.jpg": 1}).match_all(record.image for record in records)


@pytest.mark.parametrize("name", dict.fromkeys([*TEXTS, *DOCUMENTS, *OTHERS]))
def test_spliced_bytes_give_records_or_a_message(name, shared):
    read(name, sound := original(name, shared))
    splices = st.tuples(st.integers(0, min(len(sound), 4000)), st.integers(0, 12), st.sampled_from([b"", *TOKENS]))

    @EXAMPLES
    @given(st.lists(splices, min_size=1, max_size=4))
    def check(edits):
        data = sound
        for start, length, token in edits:
            data = data[:start] + token + data[start + length :]
        with contextlib.suppress(AnnotatorError):
            read(name, data)

    check()


@pytest.mark.parametrize("name", DOCUMENTS)
def test_json_of_another_shape_gives_records_or_a_message(name, shared):
    def slots(node):
        for key in list(node) if isinstance(node, dict) else range(min(2, len(node))) if isinstance(node, list) else ():
            yield node, key
            yield from slots(node[key])

    @EXAMPLES
    @given(st.data())
    def check(data):
        places = list(slots(document := json.loads(original(name, shared))))
        node, key = places[data.draw(st.integers(0, len(places) - 1))]
        node[key] = data.draw(VALUES)
        with contextlib.suppress(AnnotatorError):
            read(name, json.dumps(document).encode())

    check()


def test_half_a_character_in_a_photos_name_does_not_reach_the_project():
    [record] = read_records("labels.jsonl", rb'{"file_name": "\ud800.jpg", "keywords": []}')
    assert record.image.isascii()
