"""The folders of a data set that name a split, and so say nothing about what a photo shows."""

import re
from collections import defaultdict
from collections.abc import Iterable

_SPLIT = re.compile(
    r"(?:(?P<train>train(?:ing)?)|(?P<test>test(?:ing)?)|(?P<validation>val|valid|validation|dev|eval))"
    r"[-_ ]?(?:set|data|images|\d*)",
    re.IGNORECASE,
)
_UNLABELLED = re.compile(r"(un|not[-_ ]?)(labell?ed|annotated)", re.IGNORECASE)


def split_named(folder: str) -> str | None:
    """`train`, `test` or `validation`, if a folder's name is a spelling of one."""
    found = _SPLIT.fullmatch(folder)
    return found.lastgroup if found else None


def means_unlabelled(name: str) -> bool:
    """Whether a folder, a column or a cell says that nobody has labelled a photo."""
    return bool(_UNLABELLED.fullmatch(name.strip()))


def telling_folders(paths: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The folders above each file, less the splits. Beside `bus` and `car`, `train` is no split."""
    folders = {path: tuple(path.split("/")[:-1]) for path in paths}
    children = defaultdict[tuple[str, ...], set[str]](set)
    for names in set(folders.values()):
        for depth, name in enumerate(names):
            children[names[:depth]].add(name)
    splits = set()
    for parent, names_inside in children.items():
        named = [(*parent, name) for name in names_inside if split_named(name)]
        if len(named) > 1 or (len(names_inside) == 1 and named and named[0] in children):
            splits.update(named)
    telling = {
        names: tuple(
            name for at, name in enumerate(names, 1) if names[:at] not in splits and not means_unlabelled(name)
        )
        for names in set(folders.values())
    }
    return {path: telling[names] for path, names in folders.items()}
