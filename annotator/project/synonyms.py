"""Synonyms: further names that find a keyword, and that no photo is given."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from annotator.keywords import key, leaf
from annotator.project.kinds import EditKind
from annotator.project.merges import KeywordEdit


@dataclass(frozen=True)
class Synonym:
    name: str
    keyword: str
    """By today's name."""


def read_synonyms(edits: Iterable[KeywordEdit], name_of: Callable[[int], str | None]) -> dict[str, Synonym]:
    """The synonyms that the edits in force leave, by key. Of two keywords that claim one, the later has it."""
    claims: dict[tuple[str, int], str] = {}
    for edit in edits:
        if edit.name and edit.kind.is_about_synonym:
            claims.pop((key(edit.name), edit.keyword), None)
            if edit.kind == EditKind.ADD_SYNONYM:
                claims[key(edit.name), edit.keyword] = edit.name
    synonyms = {}
    for (its_key, keyword), name in claims.items():
        if today := name_of(keyword):
            synonyms[its_key] = Synonym(name, today)
    return synonyms


class SynonymClaims:
    """Which keyword each name stands for, so that no synonym comes to stand for two."""

    def __init__(self, keywords: Iterable[str], synonyms: Mapping[str, Synonym]) -> None:
        names = list(keywords)
        self._named = {key(leaf(name)): name for name in names} | {key(name): name for name in names}
        self._owners = {its_key: synonym.keyword for its_key, synonym in synonyms.items()}

    def is_settled(self, synonym: str, keyword: str) -> bool:
        """Whether it is the keyword's own name, or its synonym already."""
        is_own_name = key(synonym) in (key(keyword), key(leaf(keyword)))
        return is_own_name or key(self._owners.get(key(synonym), "")) == key(keyword)

    def claim(self, synonym: str, keyword: str) -> str | None:
        """Give a keyword a synonym, or else return the sentence that says why it cannot have it."""
        refusal = f"{synonym!r} cannot be a synonym of {keyword!r}"
        if other := self._named.get(key(synonym)):
            return f"{refusal}: it names the keyword {other!r}. Merge the two if they mean the same."
        if other := self._owners.get(key(synonym)):
            return f"{refusal}: it is one of {other!r}. Remove it there first."
        self._owners[key(synonym)] = keyword
        return None
