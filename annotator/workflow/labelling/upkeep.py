"""Keep the keywords tidy. Each change is one action, and none rewrites a label."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping

from annotator.errors import AnnotatorError
from annotator.formats.keyword_list import from_lines
from annotator.keywords import clean, key, leaf
from annotator.project import Project
from annotator.workflow.transfer import importing

KIND = "keywords"
_LONG_ENOUGH_FOR_A_TYPO = 7


def add(project: Project, who: str, lines: str) -> None:
    importing.apply(project, importing.plan_keywords(project.history.ledger(), "a list", from_lines(lines)), who, KIND)


def describe(project: Project, who: str, keyword: str, meaning: str) -> None:
    with project.history.change(KIND, who, f"Changed the meaning of {keyword}") as change:
        change.describe(keyword, meaning.strip())


def rename(project: Project, who: str, keyword: str, name: str, verb: str = "Renamed") -> None:
    if not (name := clean(name)):
        raise AnnotatorError("Type the new name first.")
    if key(name) != key(keyword) and (taken := project.history.ledger().vocabulary.find(name)) in _keywords(project):
        raise AnnotatorError(f"There is a keyword called {taken!r} already. Merge the two, or choose another name.")
    _rename_branch(project, who, keyword, name, f"{verb} {keyword} to {name}")


def move(project: Project, who: str, keyword: str, parent: str) -> None:
    """An empty parent is the top level."""
    if _is_within(parent, keyword):
        raise AnnotatorError(f"{keyword!r} cannot be moved under itself.")
    rename(project, who, keyword, f"{parent}|{leaf(keyword)}", "Moved")


def merge(project: Project, who: str, keyword: str, into: str) -> None:
    _rename_branch(project, who, keyword, into, f"Merged {keyword} into {into}")


def delete(project: Project, who: str, keyword: str) -> None:
    with project.history.change(KIND, who, f"Deleted {keyword}") as change:
        change.rename(keyword, None)


def parents(keywords: Iterable[str]) -> list[str]:
    """Every keyword, and every level above one."""
    return sorted({name.rsplit("|", up)[0] for name in keywords for up in range(name.count("|") + 1)}, key=key)


def near_duplicates(counts: Mapping[str, int]) -> list[tuple[str, str]]:
    """Pairs of a rarer and a commoner keyword that differ by a plural, accents, punctuation, a typo or a parent."""
    groups, pairs = defaultdict[str, list[str]](list), {}
    for name in sorted(counts, key=lambda name: (-counts[name], len(name))):
        for form in sorted(_forms(name)):
            for other in groups[form][:1]:
                if "|" not in name or "|" not in other or _parent(name) == _parent(other):
                    pairs[name] = other
            groups[form].append(name)
    return list(pairs.items())


def _forms(name: str) -> set[str]:
    plain = re.sub(r"[\s_\-.'\u0300-\u036f]", "", unicodedata.normalize("NFKD", key(leaf(name))))
    forms = {plain, re.sub(r"(?<=..[^s])s$", "", plain), re.sub("ies$", "y", plain)}
    forms.add(re.sub(r"(?<=..[sxzho])es$", "", plain))
    if len(plain) >= _LONG_ENOUGH_FOR_A_TYPO and plain.isalpha():
        forms |= {plain[:at] + plain[at + 1 :] for at in range(1, len(plain))}
    return forms - {""}


def _parent(name: str) -> str:
    return key(name).rpartition("|")[0]


def _keywords(project: Project) -> Mapping[str, int]:
    return project.history.ledger().counts


def _is_within(name: str, branch: str) -> bool:
    return f"{key(name)}|".startswith(f"{key(branch)}|")


def _rename_branch(project: Project, who: str, keyword: str, name: str, summary: str) -> None:
    """The keywords below it go along, unless it is going below itself."""
    depth, goes_below = keyword.count("|") + 1, key(name) != key(keyword) and _is_within(name, keyword)
    branch = [keyword] if goes_below else [each for each in _keywords(project) if _is_within(each, keyword)]
    with project.history.change(KIND, who, summary) as change:
        for each in branch:
            change.rename(each, clean("|".join([name, *each.split("|")[depth:]])))
