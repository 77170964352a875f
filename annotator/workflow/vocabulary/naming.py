"""Which keywords a person means by what they type. static/shared/names.js does the same in the browser."""

from collections import Counter

from annotator.keywords import MAX_LENGTH, clean, distinct, key, leaf
from annotator.project.ledger import Ledger


def aliases(ledger: Ledger) -> dict[str, str]:
    """The keys of the synonyms and the former names, each with the keyword that it leads to."""
    today = set(map(key, ledger.counts))
    former = {alias: name for alias, name in ledger.vocabulary.ever_called().items() if name in ledger.counts}
    synonyms = {alias: synonym.keyword for alias, synonym in ledger.synonyms.items()}
    return {alias: name for alias, name in (former | synonyms).items() if alias not in today}


class Names:
    """The keywords of a ledger, by everything that a person may call them."""

    def __init__(self, ledger: Ledger) -> None:
        today = {key(name): name for name in ledger.counts}
        sharing = Counter(map(leaf, today))
        leaves = {leaf(whole): name for whole, name in today.items() if sharing[leaf(whole)] == 1}
        self._keywords = leaves | aliases(ledger) | today

    def find(self, typed: str) -> str | None:
        """The keyword with this name today, or else this synonym or former name, or the only one with this leaf."""
        return self._keywords.get(key(typed)) if len(typed) <= MAX_LENGTH else None

    def resolve(self, typed: str) -> str:
        """The keyword that a name stands for, which is a new one if none is found."""
        return self.find(typed) or clean(typed)

    def readings(self, typed: str) -> list[tuple[str, ...]]:
        """What a text may mean. With commas that is several keywords or else one, unless the whole is a known name."""
        if known := self.find(typed):
            return [(known,)]
        parts = distinct(map(self.resolve, typed.split(",")))
        if len(parts) > 1 and len(typed) <= MAX_LENGTH:
            return [parts, (clean(typed),)]
        return [parts] if parts else []
