"""The picture of the checked range against the goal, on Progress and Export."""

import streamlit as st

from annotator.locations import STATIC
from annotator.wording import percentage
from annotator.workflow.progress.account import Account
from annotator.workflow.progress.report import headline

_SPANS = (0.05, 0.1, 0.25, 0.5, 1)
"""How far below 100% the scale may start. Each gives round numbers at the ticks."""
_TICKS = 5


def show(account: Account) -> None:
    """A scale that ends at 100%, with the goal and the checked range, or else the model's belief."""
    quality = account.quality
    belief = float(quality.expected.f1[-1])
    low, high = (belief if end is None else float(end[-1]) for end in (quality.low, quality.high))
    span = next((span for span in _SPANS if 1.1 * (1 - min(low, account.goal)) <= span), 1)
    marks = {"low": low, "high": high, "goal": account.goal}
    places = "; ".join(f"--{name}: {1 - (1 - share) / span:.1%}" for name, share in marks.items())
    ticks = "".join(f"<span>{percentage(1 - span * left / _TICKS)}</span>" for left in range(_TICKS, -1, -1))
    if quality.low is None:
        kind = "believed"
        meaning = "The model's own belief, which may be too high. Random checks will show how right it really is."
    else:
        kind = "reached" if account.is_at_goal else "checked"
        meaning = "The truth very likely lies in this range. " + _verdict(account, low, high)
    st.html(STATIC / "shared" / "range.css")
    st.html(
        f'<div class="range {kind}" style="{places}">'
        f'<div role="img" aria-label="{headline(account)} The goal is {percentage(account.goal)}.">'
        '<div class="track"><span class="enough"></span><span class="band"></span><span class="goal"></span>'
        f'<b>Your goal: {percentage(account.goal)}</b></div><div class="ticks">{ticks}</div></div>'
        f"<p><i></i>{meaning}</p></div>"
    )


def _verdict(account: Account, low: float, high: float) -> str:
    if account.is_at_goal:
        return "Even its lower end meets your goal."
    if low >= account.goal:
        return "The new photos have yet to meet your goal."
    if high < account.goal:
        return "All of it is short of your goal, so there are mistakes to mend."
    return "Your goal is reached once its lower end gets there."
