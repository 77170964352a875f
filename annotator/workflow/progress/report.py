"""The account in words and plain figures, the same for the pages, the command line and the exports."""

import math
from typing import Any

from annotator.wording import counted, percentage
from annotator.workflow.progress.account import Account, KeywordState


def range_in_words(low: float, high: float) -> str:
    """Rounded outwards, so that it never claims more than was shown. Near 100% it has tenths."""
    scale = 1000 if low >= 0.97 else 100
    ends = (math.floor(scale * low + 1e-9), math.ceil(scale * high - 1e-9))
    return "{:g} to {:g}%".format(*(100 * end / scale for end in ends))


def checked_line(account: Account) -> str:
    """How right people's keywords and the guesses are together, as far as that is known."""
    quality = account.quality
    if account.is_complete:
        return "Every photo is fully answered."
    if quality.low is None or quality.high is None or not account.keywords:
        return "Not checked yet."
    outdated = _outdated_checks(account)
    checks = counted(quality.checks + outdated, "random check")
    basis = f"the latest {quality.checks:,} of {checks}" if outdated else checks
    return f"{range_in_words(quality.low[-1], quality.high[-1])} right, by {basis}."


def outdated_checks_line(account: Account) -> str:
    """Why the range rests on fewer checks than were answered. It is empty if it does not."""
    if outdated := _outdated_checks(account):
        return f"The first {outdated:,} checks met guesses that have improved since, so they count only as answers."
    return ""


def _outdated_checks(account: Account) -> int:
    if not account.quality.checks:
        return 0
    batches = (batch for part in account.parts if part.quality.checks for batch in part.batches)
    return sum(len(batch.stored.photos) for batch in batches if not len(batch.waiting)) - account.quality.checks


def headline(account: Account) -> str:
    """Where the work stands, in a sentence or two."""
    if account.is_complete:
        return "Finished: every photo is fully answered."
    if account.is_growing:
        return "Not checked yet: photos are still being read."
    if account.is_at_goal:
        return f"Goal reached: {checked_line(account)}"
    if account.quality.low is None and account.new:
        return f"{counted(account.new.count, 'new photo')}, not checked yet."
    if account.quality.low is None and account.has_figures:
        return f"Not checked yet. The model believes it is {percentage(account.quality.expected.f1[-1])} right."
    return checked_line(account)


def new_photos_line(account: Account) -> str:
    """What has come since the collection was finished. It is empty if nothing has, or if that is finished too."""
    new = account.new
    if new is None or account.is_at_goal:
        return ""
    verb = "looks" if new.unlike == 1 else "look"
    return (
        f"{counted(new.count, 'photo')} came after the goal was reached, and {new.unlike:,} of them {verb} unlike any "
        "that was there. They must reach the goal by themselves."
    )


def summary(account: Account) -> dict[str, Any]:
    """The account for `status --quality --json`. What cannot be estimated yet is None."""
    quality = account.quality
    expected = quality.expected
    beliefs = {
        "precision": expected.precision,
        "recall": expected.recall,
        "f1": expected.f1,
        "expected_errors": expected.errors,
        "expected_wrong": expected.wrong,
        "expected_missing": expected.missing,
    }
    ends = {"low": quality.low, "high": quality.high}
    return {
        "answered": account.answered,
        **{name: float(belief[-1]) if account.has_figures else None for name, belief in beliefs.items()},
        **{name: float(end[-1]) if end is not None and account.keywords else None for name, end in ends.items()},
        "checks": quality.checks,
        "guesses": round(expected.guesses[-1]),
        "new_photos": account.new.count if account.new and not account.is_at_goal else 0,
        "goal": account.goal,
        "at_goal": account.is_at_goal,
        "corrected_by_audit": quality.checks > 0,
        "keywords": {line.keyword: line.state.value for line in account.lines},
        "ranges": {line.keyword: [line.low, line.high] for line in account.lines if line.low is not None},
    }


def text_lines(account: Account) -> list[str]:
    """The account for `status --quality`."""
    expected = account.quality.expected
    figures = {"Goal": percentage(account.goal), "Answered": percentage(account.answered)}
    if account.has_figures:
        figures["Guesses"] = f"{expected.guesses[-1]:,.0f}"
        figures["Expected wrong"] = f"{expected.wrong[-1]:,.0f}"
        figures["Expected missing"] = f"{expected.missing[-1]:,.0f}"
    table = [f"{name:<16}{figure:>8}" for name, figure in figures.items()]
    states = [f"Keywords marked '{state}': {len(account.in_state(state)):,}" for state in KeywordState]
    return [line for line in (headline(account), new_photos_line(account), *table, *states) if line]
