"""Find the photo that a name in somebody else's file means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import product
from typing import NamedTuple
from urllib.parse import unquote

from annotator.images.find import RAW_EXTENSIONS, extension, stem

_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}(?:-|__)")
_CLASH_SUFFIX = re.compile(r"_(?=\w*[A-Z])(?=\w*[a-z])[A-Za-z0-9]{7}(?=\.\w+$)")
_ROBOFLOW_SUFFIX = re.compile(r"\.rf\.[0-9a-z]{20,32}\.\w+$")


class UploadName(str):
    """A file name that an annotation tool may have rewritten, so that a photo of just this name may have rivals."""


class Match(NamedTuple):
    """The photo that a name means, or the problem that keeps it from meaning one."""

    photo: int | None
    problem: str = ""
    exact: bool = False


def _normal(name: str) -> str:
    path = unicodedata.normalize("NFC", name.strip()).replace("\\", "/")
    return "/".join(part for part in path.split("/") if part not in ("", "."))


def _parts(name: str) -> list[str]:
    """The folders and the file name, without regard to case."""
    return _normal(name).casefold().split("/")


def _endings(name: str) -> list[str]:
    """The whole path, and then ever shorter endings of it, down to the file name."""
    parts = _parts(name)
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _differ_by_folder(first: str, second: str) -> bool:
    """Whether two names have one file name, though neither is the ending of the other."""
    pairs = zip(reversed(_parts(first)), reversed(_parts(second)), strict=False)
    same_file_name, *same_folders = [ours == theirs for ours, theirs in pairs]
    return same_file_name and not all(same_folders)


def _spelt_as(name: str, paths: list[str]) -> list[str]:
    """Of paths that differ only in case or Unicode form, the one with just this name's letters. Otherwise all."""
    if len(paths) == 1 or len({tuple(_parts(path)) for path in paths}) > 1:
        return paths
    rooted = "/" + name.strip().replace("\\", "/")
    return [path for path in paths if rooted.endswith(f"/{path}") or f"/{path}".endswith(rooted)] or paths


def _upload_names(file_name: str) -> set[str]:
    """What annotation tools call a file that is uploaded: Label Studio, then Roboflow."""
    by_label_studio = re.sub(r"[^-\w.]", "", file_name.replace(" ", "_"))
    by_roboflow = re.sub(r"\W+", "-", stem(file_name)) + "_" + extension(file_name)
    return {by_label_studio, by_roboflow}


def _without_upload_marks(name: str) -> list[str]:
    """An upload's file name, and then without more and more of what a tool may have added to make it unique."""
    whole = _normal(unquote(name)).rpartition("/")[2]
    unprefixed = _UPLOAD_PREFIX.sub("", whole)
    spellings = [whole, unprefixed, _CLASH_SUFFIX.sub("", unprefixed), _ROBOFLOW_SUFFIX.sub("", whole)]
    return [spelling.casefold() for spelling in spellings]


class Matcher:
    """Finds photos by relative path, else by the longest shared ending: an absolute or Windows path, or a file name."""

    def __init__(self, paths: Mapping[str, int]) -> None:
        self._paths = paths

    def match_all(self, names: Iterable[str]) -> dict[str, Match]:
        """Each name's match. `2019/a.jpg` and `2020/a.jpg` are two photos, even where only one a.jpg is here."""
        matches = {name: self.match(name) for name in dict.fromkeys(names)}
        claims = defaultdict(list)
        for name, match in matches.items():
            if match.photo is not None:
                claims[match.photo].append(name)
        for rivals in claims.values():
            for name, other in product(rivals, rivals[:10]):  # all pairs would take hours in a large table
                if not matches[name].exact and _differ_by_folder(name, other):
                    matches[name] = Match(None, f"only its file name matches, and {other} matches that photo too")
        return matches

    def match(self, name: str) -> Match:
        rivals = self._uploaded_as(name) if isinstance(name, UploadName) else []
        if len({_parts(path)[-1] for path in rivals}) > 1:
            return self._unique(rivals, exact=False)
        if name in self._paths:
            return Match(self._paths[name], exact=True)
        normal = _normal(name)
        if normal in self._by_normal_path:
            return self._unique(_spelt_as(name, self._by_normal_path[normal]), exact=True)
        # The longest ending of the name that some path also ends with. A whole path beats the ending of a longer one.
        for ending in _endings(name):
            if paths := self._by_ending.get(ending):
                whole = [path for path in paths if _normal(path).casefold() == ending]
                return self._unique(_spelt_as(name, whole or paths), exact=bool(whole) and "/" in ending)
        file_name = _parts(name)[-1]
        if extension(normal) in RAW_EXTENSIONS:  # its JPEG stands for it
            twins = self._by_stem.get(stem(file_name), [])
            beside_it = [twin for twin in twins if stem(normal).endswith(stem(_normal(twin)))]
            return self._unique(beside_it or twins, exact=False)
        return self._unique(self._by_stem.get(file_name) or self._uploaded_as(name), exact=False)

    def _uploaded_as(self, name: str) -> list[str]:
        """The paths that an annotation tool may have given this name."""
        candidates = (self._by_upload_name.get(spelling, []) for spelling in _without_upload_marks(name))
        return next(filter(None, candidates), [])

    def _unique(self, paths: list[str], exact: bool) -> Match:
        """The one photo behind these paths."""
        if not paths:
            return Match(None, "no photo has this name")
        photo = self._paths[paths[0]]
        if any(self._paths[path] != photo for path in paths):
            more = ", …" if len(paths) > 3 else ""
            return Match(None, f"it matches several photos: {', '.join(paths[:3])}{more}")
        return Match(photo, exact=exact)

    @cached_property
    def _by_normal_path(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._paths:
            paths[_normal(path)].append(path)
        return paths

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        endings = defaultdict(list)
        for path in self._paths:
            for ending in _endings(path):
                endings[ending].append(path)
        return endings

    @cached_property
    def _by_upload_name(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for path in self._paths:
            file_name = _parts(path)[-1]
            for name in {file_name, *_upload_names(file_name)}:
                names[name].append(path)
        return names

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        stems = defaultdict(list)
        for path in self._paths:
            file_name = _parts(path)[-1]
            stems[file_name.rpartition(".")[0]].append(path)
        return stems
