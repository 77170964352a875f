"""The account on the Progress page: how much is done, and what is expected to be wrong in the rest."""

import streamlit as st

from annotator.arrays import among
from annotator.ui import state
from annotator.ui.panels import checklist, settings
from annotator.ui.panels.filling_in import differs, redraw_when
from annotator.ui.words import as_typed
from annotator.wording import counted, percentage
from annotator.workflow.jobs import JobKind, Latest
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.progress_jobs import Overview, overview
from annotator.workflow.progress.account import Account
from annotator.workflow.progress.report import audit_line, headline, is_reached
from annotator.workflow.rounds.next_step import NextStep

_QUALITY = (
    "How good the keywords would be if you stopped here: your answers, and the model's guesses for the rest. "
    "Wrong and missing keywords both lower it. It is their F1 over the whole collection."
)


def show(snapshot: Snapshot, shown: Overview) -> None:
    # Each part has a place of its own, so that one that comes or goes does not move the others.
    figures = st.container()
    status = st.container()
    account = shown.account.result
    with figures:
        if account is None:
            _counts(snapshot)
        else:
            _account(snapshot, account, shown.step.result if shown.step.is_current else None)
    with status:
        _status(shown)
    with st.container():
        if account and account.keywords:
            checklist.show(account)


def _counts(snapshot: Snapshot) -> None:
    """What is known without a model."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    photos = len(collection.present)
    labelled = len(among(collection.rows(ledger.labels), collection.present))
    partly = len(among(collection.rows(ledger.partial), collection.present))
    st.header(f"{labelled:,} of {counted(photos, 'photo')} are labelled.", anchor=False)
    first, second, third = st.columns(3)
    with first:
        _figure("Labelled", percentage(labelled / max(photos, 1)), f"{photos - labelled:,} have no label")
    with second:
        _figure("Partly answered", f"{partly:,}", "in sweeps and the Gallery")
    with third:
        _figure("Keywords", f"{len(ledger.counts):,}", f"given {counted(sum(ledger.counts.values()), 'time')}")


def _account(snapshot: Snapshot, account: Account, step: NextStep | None) -> None:
    if not account.keywords:
        st.info(
            f"None of the {counted(account.photos, 'photo')} has a keyword yet. Label a few, and this page shows "
            "how much is done, how many errors to expect, and which keywords need work.",
            icon=":material/checklist:",
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        icon = ":green[:material/check_circle:] " if is_reached(account, step) else ""
        st.header(icon + headline(account, step), anchor=False)
        if state.person().is_owner and not account.is_complete:
            with st.container(width=130):
                settings.goal(snapshot)
    _figures(account)
    _grounds(account)


def _figures(account: Account) -> None:
    total = account.total
    answered, quality, wrong, missing = st.columns(4)
    with answered:
        questions = f"{total.answered.item():,.0f} of {total.pairs.item():,.0f} questions"
        hint = "Each photo and keyword make a yes-or-no question. Labels, sweeps and the Gallery all answer them."
        title = "Answered, by you or simulated" if state.workspace().is_demo else "Answered by people"
        _figure(title, percentage(account.answered), questions, hint)
    if not account.has_figures:
        return
    with quality:
        shares = f"{percentage(total.precision.item())} right, {percentage(total.recall.item())} found"
        _figure("Expected quality", percentage(total.f1.item()), shares, _QUALITY)
    with wrong:
        among = f"among {total.guesses.item():,.0f} guessed by the model"
        _figure("Keywords expected wrong", f"{total.wrong.item():,.0f}", among)
    with missing:
        _figure("Keywords expected missing", f"{total.missing.item():,.0f}", "neither given nor guessed")


def _figure(title: str, value: str, note: str, hint: str | None = None) -> None:
    st.metric(title, value, note, "off", help=hint, border=True, delta_arrow="off")


def _grounds(account: Account) -> None:
    """Say what the figures rest on."""
    line = audit_line(account)
    if line and account.audit and account.audit.disagrees:
        st.warning(line, icon=":material/fact_check:")
    elif line:
        st.caption(line)
    if account.test_photos:
        st.caption(f"The reference's {counted(account.test_photos, 'test photo')} stay unanswered and are not counted.")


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
        latest = overview(workspace, workspace.snapshot(), state.person())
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
