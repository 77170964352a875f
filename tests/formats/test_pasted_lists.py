import pytest

from annotator.formats.keyword_list import as_lines, from_lines


@pytest.mark.parametrize(
    ("pasted", "keywords"),
    [
        ("cat, dog, red fox", ["cat", "dog", "red fox"]),
        ("cat,\ndog", ["cat", "dog"]),
        ("cat, dog\ncow, hen", ["cat", "dog", "cow", "hen"]),
        ("- cat\n* dog\n•cow\n 12. hen\n3) owl", ["cat", "dog", "cow", "hen", "owl"]),
        ("-5 degrees\n3.5 mm\n4x4", ["-5 degrees", "3.5 mm", "4x4"]),
        ("Bath, Somerset\nLondon", ["Bath, Somerset", "London"]),
        ("Bath, Somerset;", ["Bath, Somerset"]),
        ("- pet\n\t- cat", ["pet", "pet|cat"]),
    ],
)
def test_a_pasted_list_is_read_as_it_was_meant(pasted, keywords):
    assert list(from_lines(as_lines(pasted)).meanings) == keywords
