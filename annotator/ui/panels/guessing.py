"""The Export page's guesses: how sure they must be, what that writes, and a look at the weakest."""

from html import escape

import streamlit as st

from annotator.evaluation.account import CUT
from annotator.locations import STATIC
from annotator.project.ledger import Ledger
from annotator.sources import Source
from annotator.ui import state
from annotator.wording import counted, percentage
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.export_jobs import Outlook
from annotator.workflow.transfer.guesses import Guess, Guesses, expected_of
from annotator.workflow.vocabulary.upkeep import set_never_guess

_PRECISIONS = (0.7, 0.8, 0.9, 0.95, 0.99)
_DEFAULT = 0.9
_ALL_LIKELY = "All likely"
_NO_GUESSES = "No guesses"
_SAMPLE = 9


def choose_precision() -> float | None:
    """Ask how sure the guesses must be. None stands for people's keywords alone."""
    st.subheader("How sure", anchor=False)
    precisions = {_ALL_LIKELY: CUT} | {f"{precision:.0%}": precision for precision in _PRECISIONS}
    chosen = st.pills(
        "The share of the guesses that should be right",
        [*precisions, _NO_GUESSES],
        default=f"{_DEFAULT:.0%}",
        required=True,
        key="precision",
        persist_state="session",
        wrap=True,
        help=f"“{_ALL_LIKELY}” writes every guess from {CUT:.0%}, which is what Progress counts.",
    )
    return precisions.get(chosen or _NO_GUESSES)


def show_least_sure(snapshot: Snapshot, outlook: Outlook | None, precision: float | None) -> None:
    st.subheader("The least sure guesses", anchor=False)
    if precision is None:
        st.caption("No guess is written: the export holds people's keywords alone.")
        return
    if outlook:
        _show_tiles(snapshot, outlook.likely.surest(precision))
    _never_guess(snapshot)


def _show_tiles(snapshot: Snapshot, guesses: Guesses) -> None:
    if guesses.taken:
        st.caption("The export goes no lower than these. If too many are wrong, ask for a higher share.")
        st.html(STATIC / "shared" / "export.css")
        # The guesses may be of an earlier collection, while the next are worked out.
        shown = [guess for guess in guesses.least_sure(_SAMPLE) if guess.photo in snapshot.collection.row]
        figures = "".join(_figure(snapshot, guess) for guess in shown)
        st.html(f'<div class="least-sure">{figures}</div>')
    else:
        st.caption("No guess is that sure. Ask for a lower share, or label more photos.")


def show_figures(ledger: Ledger, outlook: Outlook | None, precision: float | None) -> None:
    """What the export comes to. People's keywords are counted at once, and the rest when the `outlook` is there."""
    simulated = sum(len(label) for photo, label in ledger.labels.items() if ledger.source(photo) == Source.SIMULATED)
    by_people, guessed, wrong = st.columns(3)
    by_people.metric("Keywords from people", f"{sum(ledger.counts.values()) - simulated:,}", border=True)
    if simulated:
        st.caption(f"Simulated labels add {counted(simulated, 'keyword')}. A table marks their rows as simulated.")
    if outlook is None:
        guessed.metric("Guessed", "…", border=True)
        wrong.metric("Expected wrong", "…", border=True)
        return
    account = outlook.account
    expected = expected_of(account.total, account.audit, outlook.likely.surest(precision))
    about = "" if outlook.likely.scale == 1 else "≈ "
    guessed.metric("Guessed", f"{about}{expected.guesses.item():,.0f}", border=True)
    wrong.metric("Expected wrong", f"{about}{expected.wrong.item():,.0f}", border=True)
    if not account.has_figures:
        return
    quality = expected.f1.item()
    words = f"What is written has an expected quality of **{percentage(quality)}**"
    missing = f"About {expected.missing.item():,.0f} keywords will be missing."
    if quality >= account.goal:
        st.markdown(f"{words}, which meets your goal of {account.goal:.0%}. {missing}")
        return
    st.warning(f"{words}, short of your goal of {account.goal:.0%}. {missing}", icon=":material/flag:")
    fullest = expected_of(account.total, account.audit, outlook.likely).f1.item()
    if fullest > quality:
        st.button(
            f"Write all guesses from {CUT:.0%}, for {percentage(fullest)}",
            help="Progress counts these. More keywords are found, and more are wrong.",
            on_click=lambda: st.session_state.update(precision=_ALL_LIKELY),
        )


def _figure(snapshot: Snapshot, guess: Guess) -> str:
    collection = snapshot.collection
    path = collection.paths[collection.row[guess.photo]]
    return (
        f'<figure><img src="/annotator/photo/{guess.photo}/thumbnail" alt="{escape(path)}">'
        f"<figcaption><b>{escape(guess.keyword)}</b> {guess.chance:.0%}</figcaption></figure>"
    )


def _never_guess(snapshot: Snapshot) -> None:
    marked = snapshot.never_guessed() & snapshot.ledger.counts.keys()

    def store() -> None:
        project = state.workspace().project
        chosen = set(st.session_state.never_guess)
        set_never_guess(project, chosen - marked, is_on=True)
        set_never_guess(project, marked - chosen, is_on=False)

    st.session_state.never_guess = sorted(marked)
    st.multiselect(
        "Never guess",
        sorted(snapshot.ledger.counts),
        key="never_guess",
        on_change=store,
        placeholder="Keywords that only people should give, such as names",
    )
