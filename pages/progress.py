import streamlit as st

from annotator.people import owner_name
from annotator.sources import Source
from annotator.ui import state
from annotator.ui.panels import curves, indexing, mixups, navigation, onward, settings, standing
from annotator.ui.panels.filling_in import patience
from annotator.wording import counted
from annotator.workflow.live import demo
from annotator.workflow.live.corner import curves_lead
from annotator.workflow.live.job_lines import indexing_line
from annotator.workflow.progress.report import new_photos_line
from annotator.workflow.vocabulary.classes import noun_of

workspace = state.workspace()
snapshot = workspace.snapshot()
ledger = snapshot.ledger
is_owner = state.person().is_owner


def demo_buttons() -> None:
    st.button("Label a round for me", icon=":material/play_arrow:", type="primary", on_click=answer_rounds, args=[1])
    st.button("Run five rounds", icon=":material/fast_forward:", on_click=answer_rounds, args=[5])
    with st.popover("Start over", icon=":material/restart_alt:", key="starting_over", on_change="rerun"):
        st.write("This removes every label of the demo, your own too.")
        st.button("Remove the labels", on_click=start_over)


def answer_rounds(count: int) -> None:
    for _ in range(count):
        if not demo.answer_round(workspace, owner_name()):
            st.toast("Every training photo is labelled. Start over to go again.")
            return


def start_over() -> None:
    demo.start_over(workspace.project, owner_name())
    st.session_state.starting_over = False


def study_controls() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        settings.strategy(snapshot)
        settings.targets(snapshot)
        if workspace.is_demo:
            demo_buttons()


def demo_caption() -> None:
    caption = "The sample photos come with a model-labelled reference of 50 keywords; no other keyword is scored."
    if simulated := sum(ledger.source(photo) == Source.SIMULATED for photo in ledger.labels):
        caption += f" {simulated} of {counted(len(ledger.labels), 'label')} are simulated: answered from it."
    st.caption(caption)


with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
    st.title("Progress", width="content")
    if is_owner:
        edit = f"Edit the {noun_of(ledger).plural}" if ledger.counts else "List keywords or classes"
        st.page_link(navigation.page("keywords"), label=edit)
top = st.container()
has_curves_first = curves_lead(workspace, snapshot)
if has_curves_first:
    if is_owner:
        study_controls()
    if workspace.is_demo:
        demo_caption()
    curves.show(snapshot)
    st.divider()
ready = standing.Overview.of(snapshot, patience(snapshot))
standing.show(snapshot, ready)
if not has_curves_first:
    onward.show(ready.step, new_photos_line(ready.account.result) if ready.account.result else "")
standing.show_details(snapshot, ready)
with st.container():
    mixups.show(snapshot)
if not has_curves_first:
    st.divider()
    curves.show(snapshot)
if indexing_line(workspace):  # asked last, since opening the page may have found new photos
    with top:
        indexing.progress()
