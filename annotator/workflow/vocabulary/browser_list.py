"""The project's keywords, as a browser gets them: all at first, and then only what has changed."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field

from annotator.project.ledger import Ledger
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.vocabulary.naming import aliases

_VERSIONS_KEPT = 8


@dataclass(frozen=True)
class KeywordList:
    """What turns one version of the keywords into another. static/shared/known-keywords.js applies it."""

    base: str
    """The version that it starts from. An empty one has no keywords."""
    version: str
    added: list[str]
    """Commonest first."""
    removed: list[str]
    meanings: list[tuple[str, str]]
    """Each keyword whose meaning has changed, with the new one, which may be empty."""
    aliases: list[tuple[str, str]]
    """Each changed synonym or former name with its keyword, which is empty if it leads to none now."""
    scored: list[str] | None
    """The keywords that the reference knows, if they have changed."""


@dataclass(frozen=True)
class _Listing:
    """One version of the keywords."""

    version: str = ""
    names: list[str] = field(default_factory=list)
    meanings: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    scored: frozenset[str] = frozenset()


def keywords_unless_known(snapshot: Snapshot, known_version: str) -> KeywordList | None:
    """What a browser with this version lacks; None if nothing. One whose version is forgotten gets all."""
    ledger = snapshot.ledger
    recent: deque[_Listing] = snapshot.results.kept(deque, None, lambda: deque(maxlen=_VERSIONS_KEPT))
    inputs = (ledger.vocabulary, ledger.counts.keys(), ledger.reference)
    today = snapshot.results.kept(_Listing, inputs, lambda: _listing(ledger))
    if today.version == known_version:
        return None
    by_version = {listing.version: listing for listing in recent.copy()}
    if today.version not in by_version:
        recent.append(today)
    return _between(by_version.get(known_version, _Listing()), today)


def _listing(ledger: Ledger) -> _Listing:
    names = list(ledger.counts)
    meanings = {name: meaning for name, meaning in ledger.vocabulary.listed().items() if meaning}
    other_names = aliases(ledger)
    scored = frozenset[str]().union(*(entry.keywords for entry in ledger.reference.values()))
    version = hash((frozenset(names), frozenset(meanings.items()), frozenset(other_names.items()), scored))
    return _Listing(str(version), names, meanings, other_names, scored)


def _between(known: _Listing, today: _Listing) -> KeywordList:
    known_names = set(known.names)
    return KeywordList(
        base=known.version,
        version=today.version,
        added=[name for name in today.names if name not in known_names],
        removed=sorted(known_names.difference(today.names)),
        meanings=_changed(known.meanings, today.meanings),
        aliases=_changed(known.aliases, today.aliases),
        scored=None if today.scored == known.scored else sorted(today.scored),
    )


def _changed(before: Mapping[str, str], after: Mapping[str, str]) -> list[tuple[str, str]]:
    """The entries that differ. One that has gone gets an empty value."""
    return [(name, after.get(name, "")) for name in {**before, **after} if before.get(name) != after.get(name)]
