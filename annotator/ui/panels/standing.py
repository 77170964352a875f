"""The account on the Progress page: how right the collection is, and what is left to do."""

import math
from dataclasses import dataclass

import streamlit as st

from annotator.arrays import among
from annotator.locations import STATIC
from annotator.ui import state
from annotator.ui.panels import checklist, settings
from annotator.ui.panels.filling_in import differs, redraw_when
from annotator.ui.panels.onward import follow
from annotator.ui.words import as_typed
from annotator.wording import counted, percentage
from annotator.workflow.jobs import JobKind, Latest
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.account import Account, latest_account
from annotator.workflow.progress.report import headline, new_photos_line
from annotator.workflow.rounds.next_step import NextStep, next_step, store_draw
from annotator.workflow.rounds.planner import Task

_RIGHT = (
    "How good the keywords would be if you stopped here: people's answers, and the model's guesses for the rest. "
    "Wrong and missing keywords both lower it. People's own mistakes cannot be seen."
)


@dataclass(frozen=True)
class Overview:
    """As much of the account and the next step as is ready."""

    account: Latest[Account]
    step: Latest[NextStep]

    @classmethod
    def of(cls, snapshot: Snapshot, wait: float = 0) -> "Overview":
        step = next_step.latest(snapshot, state.person(), wait=wait)
        return cls(latest_account(snapshot, wait, may_count_all=step.is_current), step)

    @property
    def error(self) -> str | None:
        return self.account.error or self.step.error

    @property
    def is_final(self) -> bool:
        """Whether nothing better is on its way."""
        counted = self.account.result
        is_whole = bool(self.account.error) or (counted is not None and not counted.is_sampled)
        return self.account.is_current and self.step.is_current and is_whole


def show(snapshot: Snapshot, shown: Overview) -> None:
    """The sentence and its picture."""
    account = shown.account.result
    with st.container():
        if account is None:
            _counts(snapshot)
        elif not account.keywords:
            st.info(
                f"None of the {counted(account.photos, 'photo')} has a keyword yet. Label a few, and this page shows "
                "how much is done, how right the rest is, and which keywords need work.",
                icon=":material/checklist:",
            )
        else:
            _headline(snapshot, account, shown.step.result if shown.step.is_current else None)


def show_details(shown: Overview) -> None:
    # Each part has a place of its own, so that one that comes or goes does not move the others.
    account = shown.account.result
    with st.container():
        if account and account.keywords:
            _figures(account)
    with st.container():
        _status(shown)
    with st.container():
        if account and account.keywords:
            checklist.show(account)


def _counts(snapshot: Snapshot) -> None:
    """What is known without a model."""
    collection = snapshot.collection
    labelled = len(among(collection.rows(snapshot.ledger.labels), collection.present))
    st.header(f"{labelled:,} of {counted(len(collection.present), 'photo')} are labelled.", anchor=False)


def _headline(snapshot: Snapshot, account: Account, step: NextStep | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        icon = ":green[:material/check_circle:] " if account.is_at_goal else ""
        st.header(icon + headline(account), anchor=False, help=_RIGHT)
        if state.person().is_owner and not account.is_complete:
            with st.container(width=130):
                settings.goal(snapshot)
    if line := new_photos_line(account):
        st.info(line, icon=":material/add_photo_alternate:")
    if account.is_complete or not account.has_figures:
        return
    _range_picture(account)
    is_checking = step is not None and step.task in (Task.DRAW, Task.CHECK_LABELS, Task.CHECK_PAGE)
    hint = "Answer some photos that are drawn at random. That narrows the range, and the answers count like any others."
    if st.button("Check now", icon=":material/fact_check:", help=hint, disabled=is_checking or step is None):
        store_draw(state.workspace().project, snapshot, state.person())
        follow(next_step(state.snapshot(), state.person()).destination)


def _range_picture(account: Account) -> None:
    """A scale that ends at 100%, with the goal and the checked range, or else the model's belief."""
    quality = account.quality
    belief = float(quality.expected.f1[-1])
    low, high = (belief if end is None else float(end[-1]) for end in (quality.low, quality.high))
    start = max(0.0, math.floor(20 * (1 - 1.3 * (1 - min(low, account.goal, 0.97)))) / 20)

    def place(share: float) -> str:
        return f"{100 * (share - start) / (1 - start):.1f}%"

    kind = "believed" if quality.low is None else "reached" if account.is_at_goal else "checked"
    caption = "the model's own belief" if quality.low is None else "by random checks"
    st.html(STATIC / "shared" / "range.css")
    st.html(
        f'<div class="range" role="img" aria-label="{headline(account)} The goal is {percentage(account.goal)}.">'
        f'<i class="{kind}" style="left: {place(low)}; right: calc(100% - {place(high)})"><span>{caption}</span></i>'
        f'<b style="left: {place(account.goal)}"><span>goal {percentage(account.goal)}</span></b>'
        f"<small>{percentage(start)}</small><small>100%</small></div>"
    )


def _figures(account: Account) -> None:
    expected = account.quality.expected
    with st.container(horizontal=True):
        questions = f"{expected.pairs[-1] - expected.open[-1]:,.0f} of {expected.pairs[-1]:,.0f} questions"
        hint = "Each photo and keyword make a yes-or-no question. Labels, sweeps and the Gallery all answer them."
        title = "Answered, by you or simulated" if state.workspace().is_demo else "Answered by people"
        _figure(title, percentage(account.answered), questions, hint)
        if account.has_figures and not account.is_complete:
            _figure("Guessed by the model", f"{expected.guesses[-1]:,.0f}", "keywords, as an export writes them")
            _figure("Believed wrong", f"{expected.wrong[-1]:,.0f}", "among those guesses")
            _figure("Believed missing", f"{expected.missing[-1]:,.0f}", "neither given nor guessed")
    if account.test_photos:
        st.caption(f"The reference's {counted(account.test_photos, 'test photo')} stay unanswered and are not counted.")


def _figure(title: str, value: str, note: str, hint: str | None = None) -> None:
    st.metric(title, value, note, "off", help=hint, border=True, delta_arrow="off")


def _status(shown: Overview) -> None:
    """Say how final the figures are, and fill in the rest."""
    workspace = state.workspace()
    account = shown.account.result
    if shown.error:
        caveat = " These figures are from a sample." if account and account.is_sampled else ""
        st.error(as_typed(f"{JobKind.ACCOUNT.value} failed. {shown.error}{caveat}"), icon=":material/error:")
        st.button("Try again", "count_again", on_click=workspace.jobs.forget_failures, args=[JobKind.ACCOUNT])
    if shown.is_final:
        return

    def has_news() -> bool:
        latest = Overview.of(workspace.snapshot())
        return differs(shown.account, latest.account) or differs(shown.step, latest.step)

    redraw_when(has_news, _awaited(shown.account))


def _awaited(account: Latest[Account]) -> str:
    if account.result is None:
        return "Estimating the quality, and which keywords need work…"
    if not account.is_current:
        return "These figures are from before the latest changes, while new ones are being counted…"
    if account.result.is_sampled:
        return "These figures are from a sample, while all photos are being counted…"
    return ""
