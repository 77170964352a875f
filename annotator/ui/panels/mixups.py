"""The confusion matrix of each one-of group, on the Progress page."""

from html import escape
from urllib.parse import urlencode

import numpy as np
import streamlit as st

from annotator.locations import STATIC
from annotator.ui.panels.filling_in import differs, patience, redraw_when
from annotator.ui.words import as_typed
from annotator.wording import counted
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.confusion import Mixups, mixups
from annotator.workflow.vocabulary.classes import is_one_group

_MOST_CLASSES = 40


def show(snapshot: Snapshot) -> None:
    if not snapshot.ledger.groups:
        return
    latest = mixups.latest(snapshot, wait=patience(snapshot))
    for group in latest.result or ():
        if len(group.photos):
            _matrix(group, "Mix-ups" if is_one_group(snapshot.ledger) else f"Mix-ups in {as_typed(group.group)}")
    if latest.error:
        st.error(as_typed(latest.error), icon=":material/error:")
    elif not latest.is_current:
        redraw_when(lambda: differs(latest, mixups.latest(snapshot)), "Counting which classes get mixed up…")


def _matrix(group: Mixups, heading: str) -> None:
    counts = group.counts
    mistakes = counts - np.diag(counts.diagonal())
    listed = len(counts) if counts[-1].any() or counts[:, -1].any() else len(counts) - 1  # the last stands for none
    most_mixed = np.argsort(-(mistakes.sum(axis=0) + mistakes.sum(axis=1))[:listed], kind="stable")
    shown = np.sort(most_mixed[:_MOST_CLASSES])
    st.subheader(heading, anchor=False)
    st.caption(
        f"Without seeing people's answer, the model agrees on {counts.trace():,} of "
        f"{counted(len(group.photos), 'answered photo')}. Answered photos are the harder ones, so it does better on "
        "the rest. Click a number to see its photos."
        + (f" These are the {len(shown)} classes with most mix-ups." if len(shown) < listed else "")
    )

    def cell(said: int, taken_for: int) -> str:
        count = int(counts[said, taken_for])
        if not count:
            return "<td></td>"
        names = {"said": group.classes[said], "taken_for": group.classes[taken_for]}
        title = escape(f"{counted(count, 'photo')} of {names['said']}, taken for {names['taken_for']}")
        address = escape(f"gallery?{urlencode(names | {'stacks': 'off'})}")
        return (
            f'<td class="{"agreed" if said == taken_for else "mixed"}" '
            f'style="--share: {(count / counts[said].sum()) ** 0.5:.2f}">'
            f'<a href="{address}" target="_self" title="{title}" aria-label="{title}">{count:,}</a></td>'
        )

    heads = "".join(f'<th scope="col"><span>{escape(group.classes[at])}</span></th>' for at in shown)
    lines = [f'<tr><td class="axes"><span>The model says →</span><span>People say ↓</span></td>{heads}</tr>']
    for said in shown:
        cells = "".join(cell(said, taken_for) for taken_for in shown)
        lines.append(f'<tr><th scope="row">{escape(group.classes[said])}</th>{cells}</tr>')
    st.html(STATIC / "shared" / "mixups.css")
    st.html(f'<div class="mixups"><table>{"".join(lines)}</table></div>')
