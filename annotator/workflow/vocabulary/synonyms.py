"""Change a keyword's synonyms. Each change is one action."""

from annotator.errors import AnnotatorError
from annotator.formats.record import keys
from annotator.keywords import distinct, key
from annotator.project import Project
from annotator.project.synonyms import SynonymClaims
from annotator.workflow.vocabulary.upkeep import KIND, existing


def add(project: Project, who: str, keyword: str, *names: str) -> None:
    with project.database.transaction():
        ledger = project.history.ledger()
        replace(project, who, keyword, *ledger.synonyms_of(existing(ledger, keyword)), *names)


def remove(project: Project, who: str, keyword: str, *names: str) -> None:
    with project.database.transaction():
        ledger = project.history.ledger()
        keyword = existing(ledger, keyword)
        before = ledger.synonyms_of(keyword)
        for name in names:
            if key(name) not in keys(before):
                raise AnnotatorError(f"{keyword!r} has no synonym {name!r}.")
        replace(project, who, keyword, *(name for name in before if key(name) not in keys(names)))


def replace(project: Project, who: str, keyword: str, *names: str) -> None:
    """Give a keyword these synonyms in place of those that it has."""
    with project.database.transaction():
        ledger = project.history.ledger()
        keyword = existing(ledger, keyword)
        claims = SynonymClaims(ledger.counts, ledger.synonyms)
        added = [name for name in distinct(names) if not claims.is_settled(name, keyword)]
        removed = [name for name in ledger.synonyms_of(keyword) if key(name) not in keys(names)]
        for name in added:
            if refusal := claims.claim(name, keyword):
                raise AnnotatorError(refusal)
        if not added and not removed:
            raise AnnotatorError(f"This changes nothing about the synonyms of {keyword!r}.")
        parts = [f"{verb} {'; '.join(some)}" for verb, some in (("added", added), ("removed", removed)) if some]
        with project.history.change(KIND, who, f"Changed the synonyms of {keyword}: {', '.join(parts)}") as change:
            change.add_synonyms(keyword, added)
            change.remove_synonyms(keyword, removed)
