"""The project's keywords, as a browser gets them."""

from dataclasses import dataclass

from annotator.workflow.labelling.naming import aliases
from annotator.workflow.learning.snapshot import Snapshot


@dataclass(frozen=True)
class Keyword:
    name: str
    meaning: str


@dataclass(frozen=True)
class KeywordList:
    version: str
    all: list[Keyword]
    aliases: list[tuple[str, str]]
    """Former names and leaves, each with the keyword that it leads to."""
    scored: list[str] | None
    """Those that the reference knows, if there is one."""


def keywords_unless_known(snapshot: Snapshot, known_version: str) -> KeywordList | None:
    ledger = snapshot.ledger
    meanings = ledger.meanings
    version = str(hash(frozenset(meanings.items())))
    if version == known_version:
        return None
    scored = {keyword for entry in ledger.reference.values() for keyword in entry.keywords}
    keywords = [Keyword(name, meaning) for name, meaning in meanings.items()]
    return KeywordList(version, keywords, aliases(ledger), sorted(scored) or None)
