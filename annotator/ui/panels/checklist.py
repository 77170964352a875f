"""The keywords with what is left to do for each: a checklist on Progress, and a table on Keywords."""

from collections.abc import Callable
from dataclasses import asdict

import streamlit as st

from annotator.ui import state
from annotator.ui.panels.frame import go_to
from annotator.ui.words import as_typed
from annotator.wording import Noun, counted
from annotator.workflow.progress.account import ENOUGH_EXAMPLES, Account, KeywordAccount, KeywordState
from annotator.workflow.progress.report import range_in_words
from annotator.workflow.rounds.offering import change_settings

_MOST_BUTTONS = 40
_WIDEST_RANGE = 0.75
"""A wider one says nothing, and is not shown."""


def show(account: Account, noun: Noun) -> None:
    done = account.in_state(KeywordState.DONE)
    st.subheader(f"{noun.capitalize()} by {noun}", anchor=False)
    scope = "Your goal is reached, so the rest is optional" if account.is_at_goal else "Your goal is for all together"
    st.caption(
        f"{scope}. To show that one {noun} meets it on its own takes many more checks, or a sweep of all its photos. "
        f"A range says how right a {noun} is, where the random checks can tell."
    )
    doubtful = sorted(account.in_state(KeywordState.NEEDS_SWEEP), key=_errors, reverse=True)
    if keyword := _group(
        ":orange[:material/grid_view:] **Needs a sweep**",
        "Click one to say yes or no to a grid of its photos. Those with most mistakes come first.",
        {line.keyword: _checked(line) or f"about {max(_errors(line), 1):,.0f} to mend" for line in doubtful},
    ):
        go_to("gallery", sweep=keyword)
    if keyword := _group(
        ":blue[:material/school:] **Needs examples**",
        f"With fewer than {ENOUGH_EXAMPLES} photos, these cannot be judged. Click one to teach it.",
        {line.keyword: _with_photos(line) for line in account.in_state(KeywordState.NEEDS_EXAMPLES)},
    ):
        if state.person().is_owner and account.labelled < account.photos:
            _teach(keyword)
        else:
            go_to("gallery", sweep=keyword)
    if keyword := _group(
        ":gray[:material/fact_check:] **Needs checks**",
        "The model believes that these meet the goal, but random checks do not show it yet.",
        {line.keyword: _checked(line) for line in account.in_state(KeywordState.NEEDS_CHECKS)},
    ):
        go_to("gallery", sweep=keyword)
    if keyword := _group(
        ":green[:material/check_circle:] **Done**",
        "Checks or answers show that these meet the goal. Click one to see its photos.",
        {line.keyword: _checked(line) if line.answered < 1 else "all answered" for line in done},
    ):
        go_to("gallery", text=keyword)


def teach_button(keyword: str, noun: Noun) -> None:
    if st.button(f"Teach this {noun}", icon=":material/school:", help="The next round shows its likeliest photos."):
        _teach(keyword)


def quality_table(lines: list[KeywordAccount], noun: Noun, height: int, on_pick: Callable[[str], None]) -> None:
    def picked() -> None:
        for row, _ in st.session_state.qualities.selection.cells:
            on_pick(lines[row].keyword)

    share = {"format": "percent", "step": 0.01, "width": 64}
    columns = {
        "keyword": st.column_config.TextColumn(noun.capitalize()),
        "state": st.column_config.TextColumn("State"),
        "photos": st.column_config.NumberColumn("Photos", width=64),
        "checked": st.column_config.TextColumn("Checked", width=96),
        "precision": st.column_config.NumberColumn("Right", help="Of the photos that get it", **share),  # type: ignore[arg-type]
        "recall": st.column_config.NumberColumn("Found", help="Of the photos that show it", **share),  # type: ignore[arg-type]
    }
    st.dataframe(
        [asdict(line) | {"state": line.state.value, "checked": _checked(line) or None} for line in lines],
        hide_index=True,
        key="qualities",
        on_select=picked,
        selection_mode="single-cell",
        height=min(height, 36 + 35 * len(lines)),
        placeholder="–",
        column_order=list(columns),
        column_config=columns,
    )


def _group(title: str, hint: str, notes: dict[str, str]) -> str | None:
    """Draw a button for each keyword, with its note. Returns the keyword that was clicked."""
    if not notes:
        return None
    keywords = list(notes)
    clicked = None
    with st.container(border=True):
        st.markdown(f"{title} &nbsp; :gray[{hint}]")
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            for keyword in keywords[:_MOST_BUTTONS]:
                note = f" &nbsp;:gray[{notes[keyword]}]" if notes[keyword] else ""
                if st.button(as_typed(keyword) + note, key=f"checklist-{keyword}"):
                    clicked = keyword
            if others := keywords[_MOST_BUTTONS:]:
                more = f"{len(others):,} more"
                chosen = st.selectbox(title, others, None, placeholder=more, label_visibility="collapsed", width=170)
                clicked = clicked or chosen
    return clicked


def _errors(line: KeywordAccount) -> float:
    return (line.wrong or 0) + (line.missing or 0)


def _checked(line: KeywordAccount) -> str:
    if line.low is None or line.high is None or line.high - line.low > _WIDEST_RANGE:
        return ""
    return range_in_words(line.low, line.high)


def _with_photos(line: KeywordAccount) -> str:
    return " · ".join(filter(None, [_checked(line), counted(line.photos, "photo")]))


def _teach(keyword: str) -> None:
    change_settings(state.workspace().project, teach=keyword)
    go_to("label")
