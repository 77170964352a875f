"""Plan the import of a keyword list."""

from collections.abc import Mapping

from annotator.formats.keyword_list import KeywordList
from annotator.keywords import distinct
from annotator.project.ledger import Ledger
from annotator.project.synonyms import SynonymClaims
from annotator.workflow.transfer.importing.plan import Plan


def plan_keywords(ledger: Ledger, origin: str, meanings: Mapping[str, str]) -> Plan:
    """What listing these keywords, each with its meaning, would change."""
    plan = Plan(origin, is_keyword_list=True)
    listed = ledger.vocabulary.listed()
    for keyword, meaning in meanings.items():
        name = ledger.find(keyword) or keyword
        if name in listed and meaning in ("", listed[name]):
            plan.unchanged += 1
        else:
            plan.meanings[name] = meaning
    return plan


def plan_list(ledger: Ledger, origin: str, listed: KeywordList) -> Plan:
    """What a keyword list would change. A synonym that stands for another keyword is left out, as a problem."""
    plan = plan_keywords(ledger, origin, listed.meanings)
    claims = SynonymClaims([*ledger.counts, *plan.meanings], ledger.synonyms)
    for keyword, synonyms in listed.synonyms.items():
        name = ledger.find(keyword) or keyword
        for synonym in distinct(synonyms):
            if not name or claims.is_settled(synonym, name):
                continue
            if refusal := claims.claim(synonym, name):
                plan.problems.append(refusal)
            else:
                plan.synonyms.setdefault(name, []).append(synonym)
    for name in plan.synonyms:
        if name not in plan.meanings:
            plan.meanings[name] = ""
            plan.unchanged -= 1
    return plan
