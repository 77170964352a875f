"""The account in words and plain figures, the same for the pages and the command line."""

from typing import Any

from annotator.wording import counted, percentage
from annotator.workflow.progress.account import ENOUGH_EXAMPLES, Account, KeywordState
from annotator.workflow.rounds.next_step import Destination, NextStep


def is_reached(account: Account, step: NextStep | None) -> bool:
    """Whether the figures meet the goal and nothing is left but the export."""
    return account.is_at_goal and step is not None and step.destination == Destination.EXPORT


def headline(account: Account, step: NextStep | None = None) -> str:
    """Where the work stands, in a sentence. Without the next step, it cannot call the goal reached."""
    if account.is_complete:
        return "Finished: every keyword is answered for every photo."
    quality = percentage(account.total.f1.item())
    if account.is_at_goal and account.is_all_labelled:
        return f"Every photo is labelled: the expected quality is {quality}."
    if is_reached(account, step):
        return f"Goal reached: the expected quality is {quality}."
    if account.is_at_goal and step and step.time_left:
        return f"Expected quality is {quality}, with some checks still to do."
    if account.is_all_labelled:
        return "Every photo is labelled. Keywords that came late still need a sweep."
    if not account.has_figures:
        return f"The quality can be estimated once a keyword has {ENOUGH_EXAMPLES} photos."
    if account.total.f1.item() >= account.goal and not account.is_well_founded:
        return f"Expected quality is {quality}, but on too few examples to trust."
    return f"Expected quality is {quality}, and the goal is {account.goal:.0%}."


def audit_line(account: Account) -> str:
    """What the check or test photos say about the figures. It is empty where there are no guesses to doubt."""
    audit = account.audit
    if account.is_complete or not account.has_figures:
        return ""
    if audit is None:
        return "These are the model's own estimates: there are too few check photos to test them."
    photos = counted(audit.photos, "test photo" if account.test_photos else "random check photo")
    comparison = (
        f"On {photos}, the model expected {audit.wrong.expected:,.0f} wrong and {audit.missing.expected:,.0f} "
        f"missing keywords, and had {audit.wrong.found:,} and {audit.missing.found:,}."
    )
    if audit.disagrees:
        return f"{comparison} That is more than chance, so the figures follow those photos and not the model."
    return f"{comparison} That agrees within chance."


def summary(account: Account) -> dict[str, Any]:
    """The account for `status --quality --json`. What cannot be estimated yet is None."""
    total = account.total
    figures = {
        "precision": total.precision,
        "recall": total.recall,
        "f1": total.f1,
        "expected_errors": total.expected_errors,
        "expected_wrong": total.wrong,
        "expected_missing": total.missing,
    }
    return {
        "answered": account.answered,
        **{name: figure.item() if account.has_figures else None for name, figure in figures.items()},
        "goal": account.goal,
        "at_goal": account.is_at_goal,
        "corrected_by_audit": bool(account.audit and account.audit.disagrees),
        "keywords": {line.keyword: line.state.value for line in account.lines},
    }


def text_lines(account: Account) -> list[str]:
    """The account for `status --quality`."""
    total = account.total
    figures = {"Answered": percentage(account.answered)}
    if account.has_figures:
        figures["Precision"] = percentage(total.precision.item())
        figures["Recall"] = percentage(total.recall.item())
        figures["Expected errors"] = f"{total.expected_errors.item():,.0f}"
    table = [f"{name:<16}{figure:>8}" for name, figure in figures.items()]
    states = [f"Keywords marked '{state}': {len(account.in_state(state)):,}" for state in KeywordState]
    return [line for line in (headline(account), *table, *states, audit_line(account)) if line]
