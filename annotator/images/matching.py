"""Find the photo that a name in somebody else's file means."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from annotator.images.find import RAW_EXTENSIONS, extension, stem


class Match(NamedTuple):
    photo: int | None
    problem: str = ""
    exact: bool = False


def _normal(name: str) -> str:
    path = unicodedata.normalize("NFC", name.strip()).replace("\\", "/")
    return "/".join(part for part in path.split("/") if part not in ("", "."))


def _shared_ending(first: list[str], second: list[str]) -> int:
    pairs = zip(reversed(first), reversed(second), strict=False)
    return next((count for count, (a, b) in enumerate(pairs) if a != b), min(len(first), len(second)))


class Matcher:
    """By relative path, else by the longest shared ending: an absolute or Windows path, or a unique file name."""

    def __init__(self, paths: Mapping[str, int]) -> None:
        self._paths = paths

    def match_all(self, names: Iterable[str]) -> dict[str, Match]:
        """`2019/a.jpg` and `2020/a.jpg` are two photos, even where only one a.jpg is here."""
        matches = {name: self.match(name) for name in dict.fromkeys(names)}
        claims = defaultdict(list)
        for name, match in matches.items():
            if match.photo is not None:
                claims[match.photo].append(name)
        for rivals in (names for names in claims.values() if len(names) > 1):
            parts = {name: _normal(name).casefold().split("/") for name in rivals}
            for name in (name for name in rivals if not matches[name].exact):
                for other in rivals:
                    same_name = parts[name][-1] == parts[other][-1]
                    shorter = min(len(parts[name]), len(parts[other]))
                    if same_name and _shared_ending(parts[name], parts[other]) < shorter:
                        matches[name] = Match(None, f"only its file name matches, and {other} matches that photo too")
        return matches

    def match(self, name: str) -> Match:
        if name in self._paths:
            return Match(self._paths[name], exact=True)
        if (path := _normal(name)) in self._by_normal_path:
            return Match(self._by_normal_path[path], exact=True)
        parts = path.casefold().split("/")
        # The longest ending of the name that some path also ends with. A whole path beats the ending of a longer one.
        for ending in ("/".join(parts[start:]) for start in range(len(parts))):
            if paths := self._by_ending.get(ending):
                whole = [path for path in paths if _normal(path).casefold() == ending]
                return self._unique(whole or paths, exact=bool(whole) and "/" in ending)
        if extension(path) in RAW_EXTENSIONS:  # its JPEG stands for it
            twins = self._by_stem.get(stem(parts[-1]), [])
            return self._unique(
                [twin for twin in twins if stem(path).endswith(stem(_normal(twin)))] or twins, exact=False
            )
        return self._unique(self._by_stem.get(parts[-1], []), exact=False)

    def _unique(self, paths: list[str], exact: bool) -> Match:
        if not paths:
            return Match(None, "no photo has this name")
        if any(self._paths[path] != self._paths[paths[0]] for path in paths):
            return Match(None, f"it matches several photos: {', '.join(paths[:3])}{', …' if len(paths) > 3 else ''}")
        return Match(self._paths[paths[0]], exact=exact)

    @cached_property
    def _by_normal_path(self) -> dict[str, int]:
        return {_normal(path): photo for path, photo in self._paths.items()}

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        endings = defaultdict(list)
        for path in self._paths:
            parts = _normal(path).casefold().split("/")
            for start in range(len(parts)):
                endings["/".join(parts[start:])].append(path)
        return endings

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        stems = defaultdict(list)
        for path in self._paths:
            stems[_normal(path).casefold().rpartition("/")[2].rpartition(".")[0]].append(path)
        return stems
