"""What a shell does to a command's words elsewhere, and leaves to the program on Windows."""

import glob
import os
from collections.abc import Sequence


def expanded(words: Sequence[str]) -> list[str]:
    """The words with ~ for the home folder, and with patterns for the files of `predict`.

    Click would take every word for a pattern, and so turn `--exclude "20*"` into the files of the working folder.
    """
    takes_files = words[:1] == ["predict"]
    result = []
    for word in words:
        if word.startswith(("~/", "~\\")) or word == "~":
            word = os.path.expanduser(word)  # noqa: PTH111
        found = glob.glob(word.replace("[", "[[]")) if takes_files else []  # noqa: PTH207
        result += sorted(found) or [word]
    return result
