"""The account on the Progress page: how much is done, and what is expected to be wrong in the rest."""

import streamlit as st

from annotator.ui import state
from annotator.ui.panels import checklist, settings
from annotator.ui.words import as_typed
from annotator.wording import counted, percentage
from annotator.workflow.jobs import JobKind
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.account import Account
from annotator.workflow.progress.next_step import next_step
from annotator.workflow.progress.report import audit_line, headline, is_reached
from annotator.workflow.progress_jobs import current_account

_QUALITY = (
    "How good the keywords would be if you stopped here: your answers, and the model's guesses for the rest. "
    "Wrong and missing keywords both lower it. It is their F1 over the whole collection."
)


def show(snapshot: Snapshot) -> None:
    account = current_account(state.workspace(), snapshot)
    if not account.keywords:
        st.info(
            f"None of the {counted(account.photos, 'photo')} has a keyword yet. Label a few, and this page shows "
            "how much is done, how many errors to expect, and which keywords need work.",
            icon=":material/checklist:",
        )
        return
    step = next_step(snapshot, state.person())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        icon = ":green[:material/check_circle:] " if is_reached(account, step) else ""
        st.header(icon + headline(account, step), anchor=False)
        if state.person().is_owner and not account.is_complete:
            with st.container(width=130):
                settings.goal(snapshot)
    _figures(account)
    _grounds(account)
    checklist.show(account)


def _figures(account: Account) -> None:
    total = account.total
    answered, quality, wrong, missing = st.columns(4)
    with answered:
        questions = f"{total.answered.item():,.0f} of {total.pairs.item():,.0f} questions"
        hint = "Each photo and keyword make a yes-or-no question. Labels, sweeps and the Gallery all answer them."
        _figure("Answered by people", percentage(account.answered), questions, hint)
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
    if not account.is_sampled:
        return
    if failure := state.workspace().jobs.failure(JobKind.ACCOUNT):
        st.error(as_typed(f"{failure} These figures are from a sample."), icon=":material/error:")
    else:
        _redraw_when_counted()


@st.fragment(run_every=2)
def _redraw_when_counted() -> None:
    workspace = state.workspace()
    if workspace.jobs.failure(JobKind.ACCOUNT) or not current_account(workspace, workspace.snapshot()).is_sampled:
        st.rerun()
    st.caption("These figures are from a sample, while all photos are being counted…")
