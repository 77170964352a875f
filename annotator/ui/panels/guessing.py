"""The Export page's guesses: how sure they must be, what that writes, and a look at the weakest."""

from functools import partial
from html import escape

import numpy as np
import streamlit as st

from annotator.locations import STATIC
from annotator.models.guesses import LOWEST_CUT
from annotator.sources import Source
from annotator.ui import state
from annotator.ui.panels import navigation, range_picture
from annotator.ui.panels.settings import bound
from annotator.wording import counted, percentage
from annotator.workflow.learning.guessing import guesses, survey
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.learning.tabulating import answers
from annotator.workflow.progress.account import Account
from annotator.workflow.progress.report import headline, new_photos_line
from annotator.workflow.vocabulary.classes import is_one_group, noun_of
from annotator.workflow.vocabulary.upkeep import set_never_guess

_PRECISIONS = (LOWEST_CUT, 0.7, 0.8, 0.9, 0.95, 0.99)
_SAMPLE = 9


def choose(snapshot: Snapshot) -> bool:
    """Ask whether the guesses go along, and how sure the project's guesses must be."""

    st.subheader("Guesses", anchor=False)
    with_guesses = st.toggle("Add the model's guesses", **bound(snapshot.settings, "exports_guesses"))
    st.pills(
        "The share of the guesses that should be right",
        sorted({*_PRECISIONS, snapshot.settings.precision}),
        format_func=lambda share: "All likely" if share == LOWEST_CUT else percentage(share),
        required=True,
        **bound(snapshot.settings, "precision"),
        disabled=not with_guesses,
        wrap=True,
    )
    caption = "A higher share gives fewer guesses, here, in the Gallery and on Progress."
    if snapshot.draws:
        caption += " Checks hold only for the share that they were made with: go back to it, and they count again."
    st.caption(caption)
    _never_guess(snapshot, with_guesses)
    return with_guesses


def show_least_sure(snapshot: Snapshot, is_ready: bool, with_guesses: bool) -> None:
    st.subheader("The least sure guesses", anchor=False)
    if not with_guesses:
        st.caption("No guess is written: the export holds people's answers alone.")
        return
    if is_ready:
        _show_tiles(snapshot)


def _show_tiles(snapshot: Snapshot) -> None:
    sample = survey(snapshot).sample
    weakest = np.where(guesses(snapshot).among(sample), sample.values, np.inf)
    by_photo = weakest.min(axis=1, initial=np.inf)
    places = [place for place in np.argsort(by_photo)[:_SAMPLE] if np.isfinite(by_photo[place])]
    if not places:
        st.caption("No guess is that sure. Ask for a lower share, or label more photos.")
        return
    st.caption("The export goes no lower than these. If too many are wrong, ask for a higher share.")
    st.html(STATIC / "shared" / "export.css")
    figures = (_figure(snapshot, sample.photos[at], int(weakest[at].argmin()), by_photo[at]) for at in places)
    st.html(f'<div class="least-sure">{"".join(figures)}</div>')


def show_figures(snapshot: Snapshot, account: Account | None, with_guesses: bool) -> None:
    """What the export comes to. People's keywords are counted at once, and the rest when the `account` is there."""
    ledger = snapshot.ledger
    table = answers(snapshot)
    yeses = table.yeses.sum(axis=1) * np.isin(table.photos, snapshot.collection.present)
    is_simulated = [ledger.source(photo) == Source.SIMULATED for photo in snapshot.collection.photos(table.photos)]
    simulated = int(yeses[is_simulated].sum())
    figure = partial(st.container(key="written").metric, border=True, height="stretch")
    figure("From people", f"{int(yeses.sum()) - simulated:,}")
    if simulated:
        st.caption(f"Simulated labels add {counted(simulated, noun_of(ledger))}. A table marks their rows.")
    if account and account.is_complete and not with_guesses:
        _show_standing(account)
        return
    if not with_guesses:
        _mention_classless(snapshot, int(yeses.sum()), "Add the model's guesses, or label them.")
        return
    if account is None:
        figure("Guessed", "…")
        figure("Believed wrong", "…")
        return
    expected = account.quality.expected
    about = "≈ " if account.is_sampled else ""
    figure("Guessed", f"{about}{expected.guesses[-1]:,.0f}")
    figure("Believed wrong", f"{about}{expected.wrong[-1]:,.0f}")
    classed = int(yeses.sum()) + round(expected.guesses[-1])
    _mention_classless(snapshot, classed, "Ask for a lower share, or label more.", account.is_sampled)
    _show_standing(account)


def _show_standing(account: Account) -> None:
    icon = ":green[:material/check_circle:]" if account.is_at_goal else ":orange[:material/flag:]"
    with st.container(border=True):
        st.markdown(f"{icon} **{headline(account)}** {new_photos_line(account)}")
        if account.has_figures and not account.is_complete:
            range_picture.show(account)
        if not account.is_at_goal:
            st.page_link(navigation.page("progress"), label="See the next step to your goal")


def _mention_classless(snapshot: Snapshot, classed: int, remedy: str, is_rough: bool = False) -> None:
    left = len(snapshot.collection.present) - classed
    if is_one_group(snapshot.ledger) and left > 0:
        photos = f"{'About ' if is_rough else ''}{counted(left, 'photo')}"
        st.markdown(f":orange[:material/help:] **{photos} will have no class.** {remedy}")


def _figure(snapshot: Snapshot, row: int, column: int, chance: float) -> str:
    collection = snapshot.collection
    return (
        f'<figure><img src="/annotator/photo/{collection.ids[row]}/thumbnail" alt="{escape(collection.paths[row])}">'
        f"<figcaption><b>{escape(snapshot.keywords[column])}</b> {chance:.0%}</figcaption></figure>"
    )


def _never_guess(snapshot: Snapshot, with_guesses: bool) -> None:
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
        disabled=not with_guesses,
        placeholder=f"{noun_of(snapshot.ledger).plural.capitalize()} that only people should give",
    )
