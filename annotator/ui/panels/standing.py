"""The account on the Progress page: how right the collection is, and what is left to do."""

from dataclasses import dataclass

import streamlit as st

from annotator.arrays import among
from annotator.ui import state
from annotator.ui.panels import checklist, range_picture, settings
from annotator.ui.panels.filling_in import differs, redraw_when
from annotator.ui.panels.onward import follow
from annotator.ui.words import as_typed
from annotator.wording import counted, percentage
from annotator.workflow.jobs import JobKind, Latest
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.scheduling import begin_checks
from annotator.workflow.progress.account import Account
from annotator.workflow.progress.account import account as account_of
from annotator.workflow.progress.report import headline, new_photos_line, outdated_checks_line
from annotator.workflow.rounds.next_step import NextStep, next_step
from annotator.workflow.vocabulary.classes import is_one_group, noun_of

_RIGHT = (
    "How good the result would be if you stopped here: people's answers, and the model's guesses for the rest. "
    "Wrong and missing guesses both lower it. People's own mistakes cannot be seen."
)


@dataclass(frozen=True)
class Overview:
    """As much of the account and the next step as is ready."""

    account: Latest[Account]
    step: Latest[NextStep]

    @classmethod
    def of(cls, snapshot: Snapshot, wait: float = 0) -> "Overview":
        step = next_step.latest(snapshot, state.person(), wait=wait)
        return cls(account_of.latest(snapshot, wait=wait), step)

    @property
    def error(self) -> str | None:
        return self.account.error or self.step.error

    @property
    def is_final(self) -> bool:
        """Whether nothing better is on its way."""
        return self.account.is_current and self.step.is_current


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


def show_details(snapshot: Snapshot, shown: Overview) -> None:
    # Each part has a place of its own, so that one that comes or goes does not move the others.
    account = shown.account.result
    with st.container():
        if account and account.keywords:
            _figures(snapshot, account)
    with st.container():
        _status(shown)
    with st.container():
        if account and account.keywords:
            checklist.show(account, noun_of(snapshot.ledger))


def _counts(snapshot: Snapshot) -> None:
    """What is known without a model."""
    collection = snapshot.collection
    labelled = len(among(collection.rows(snapshot.ledger.labels), collection.present))
    st.header(f"{labelled:,} of {counted(len(collection.present), 'photo')} are labelled.", anchor=False)


def _headline(snapshot: Snapshot, account: Account, step: NextStep | None) -> None:
    icon = ":green[:material/check_circle:] " if account.is_at_goal else ""
    st.header(icon + headline(account), anchor=False, help=_RIGHT)
    if line := new_photos_line(account):
        st.info(line, icon=":material/add_photo_alternate:")
    if account.is_complete:
        return
    if account.has_figures:
        range_picture.show(account)
    if line := outdated_checks_line(account):
        st.caption(line)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if state.person().is_owner:
            with st.container(width=150):
                settings.goal(snapshot)
        if account.has_figures and not account.is_growing:
            _check_now(step)


def _check_now(step: NextStep | None) -> None:
    hint = "Answer some photos that are drawn at random. That narrows the range, and the answers count like any others."
    if st.button("Check now", icon=":material/fact_check:", help=hint, disabled=step is None):
        follow(begin_checks(state.workspace(), state.person()).destination)


def _figures(snapshot: Snapshot, account: Account) -> None:
    noun = noun_of(snapshot.ledger)
    expected = account.quality.expected
    with st.container(key="figures"):
        questions = f"{expected.pairs[-1] - expected.open[-1]:,.0f} of {expected.pairs[-1]:,.0f} answers"
        hint = f"Each photo and {noun} make a yes-or-no question. Labels, sweeps and the Gallery all answer them."
        if is_one_group(snapshot.ledger):
            named = account.photos - sum(len(part.survey.open_photos) for part in account.parts)
            share = named / max(account.photos, 1)
            _figure("Answered", percentage(share), f"{named:,} of {counted(account.photos, 'photo')}")
        else:
            _figure("Answered", percentage(account.answered), questions, hint)
        if account.has_figures and not account.is_complete:
            _figure("Guessed", f"{expected.guesses[-1]:,.0f}", f"{noun.plural}, as exported")
            _figure("Believed wrong", f"{expected.wrong[-1]:,.0f}", "of those guesses")
            _figure("Believed missing", f"{expected.missing[-1]:,.0f}", "and not guessed")
    if account.is_sampled:
        st.caption("These figures are from a sample of the photos.")
    if account.test_photos:
        st.caption(f"The reference's {counted(account.test_photos, 'test photo')} stay unanswered and are not counted.")


def _figure(title: str, value: str, note: str, hint: str | None = None) -> None:
    with st.container(border=True, height="stretch", gap=None):
        st.metric(title, value, help=hint)
        st.caption(note)


def _status(shown: Overview) -> None:
    """Say how final the figures are, and fill in the rest."""
    workspace = state.workspace()
    if shown.error:
        st.error(as_typed(f"{JobKind.ACCOUNT.value} failed. {shown.error}"), icon=":material/error:")
        st.button("Try again", "count_again", on_click=workspace.jobs.forget_failures, args=[JobKind.ACCOUNT])
    if shown.is_final:
        return

    def has_news() -> bool:
        latest = Overview.of(workspace.snapshot())
        return differs(shown.account, latest.account) or differs(shown.step, latest.step)

    redraw_when(has_news, _awaited(shown.account))


def _awaited(account: Latest[Account]) -> str:
    if account.result is None:
        return "Estimating the quality, and what needs work…"
    if not account.is_current:
        return "These figures are from before the latest changes, while new ones are being counted…"
    return ""
