import pandas as pd
import streamlit as st

from annotator.evaluation import live
from annotator.evaluation.live import Series
from annotator.people import owner_name
from annotator.project.settings import Checks, Targets
from annotator.sources import Source
from annotator.ui import state
from annotator.ui.panels import settings, stopping
from annotator.ui.panels.charts import GREY, TEAL, Line, learning_curves
from annotator.ui.words import MODELS, as_typed
from annotator.wording import counted
from annotator.workflow import demo
from annotator.workflow.jobs import JobKind
from annotator.workflow.progress.curves import Curves, table
from annotator.workflow.scheduling import latest_curves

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


def with_reference(curves: Curves) -> None:
    lines: dict[str, Line] = {
        Series.YOURS: Line("Your labels", TEAL),
        Series.PICKS: Line("The same photos, with the reference's answers", TEAL, dashed=True),
        Series.RANDOM: Line("Random photos, with the reference's answers", GREY),
    }
    learning_curves(table(curves.quality), lines, height=290)
    st.caption(
        f"Scored on {counted(curves.test_photos, 'test photo')} and {counted(curves.test_keywords, 'keyword')}; "
        f"a small test inflates every measure. The band is one standard deviation of {live.RANDOM_SEEDS} random draws. "
        "The verdict compares the dashed line with the grey one, since they differ by the choice of photos alone. "
        "Where your answers are the reference's, the solid line hides it."
    )
    if snapshot.settings.targets == Targets.TEST:
        st.caption("Rounds aim at the test photos, as in the paper. That uses none of their keywords, but it flatters.")


def by_checks(curves: Curves) -> None:
    if curves.comparison:
        lines: dict[str, Line] = {
            Series.SELECTED: Line("Picked photos", TEAL),
            Series.RANDOM: Line("Random photos", GREY),
        }
        learning_curves(table(curves.comparison), lines)
        st.caption(
            f"The {counted(curves.test_photos, 'check photo')} are split {live.CHECK_SPLITS} times: "
            f"{curves.test_photos // 3} to score on, and the rest to stand for random picks, so the lines end where "
            "those run out. Bands are one standard deviation. So small a test inflates every measure: read the gap."
        )
    st.subheader("Quality after each round")
    learning_curves(table(curves.quality), {Series.YOURS: Line("Trained on the picked photos", TEAL)})
    st.caption(
        f"Scored on all {counted(curves.test_photos, 'check photo')} and "
        f"their {counted(curves.test_keywords, 'keyword')}."
    )


def before_data() -> None:
    chosen = snapshot.settings
    has_reference = bool(ledger.test_photos)
    if chosen.checks == Checks.NONE and not has_reference:
        remedy = "Switch them on on the Project page." if is_owner else "The project's owner can switch them on."
        st.info(f"Curves need check photos, which are switched off. {remedy}")
        return
    verdict = (
        "two rounds" if has_reference else f"{live.MIN_CHECKS} check photos, the random ones mixed into each round"
    )
    st.info(
        f"After your first round of {chosen.round_size} photos, curves appear here: how many of the model's keywords "
        f"are right (precision), how many it finds (recall), and how many keywords work in a search (#Ret_Query). "
        f"Whether the picked photos beat random ones is said after {verdict}.",
        icon=":material/insights:",
    )


@st.fragment(run_every=1)
def redraw_when_ready(model: str) -> None:
    if latest_curves(workspace, workspace.snapshot(), model).is_current:
        st.rerun()
    st.caption("Updating the curves…")


st.title("Progress")
with st.container(horizontal=True, vertical_alignment="bottom"):
    hint = "The model that the curves are drawn for. CLMFL, the paper's, picks the photos in any case."
    model = st.selectbox(
        "Draw the curves of",
        ["clmfl", "detectors", "clm", "rlm"],
        format_func=MODELS.__getitem__,
        help=hint,
        key="drawn",
        persist_state="session",
    )
    if is_owner:
        settings.strategy(snapshot)
        settings.targets(snapshot)
    if workspace.is_demo and is_owner:
        demo_buttons()
if workspace.is_demo:
    simulated = sum(ledger.source(photo) == Source.SIMULATED for photo in ledger.labels)
    st.caption(
        "The sample photos come with a model-labelled reference of 50 keywords; no other keyword is scored. "
        + (
            f"{simulated} of {counted(len(ledger.labels), 'label')} are simulated: answered from it."
            if simulated
            else ""
        )
    )

latest = latest_curves(workspace, snapshot, model, wait=3)
curves = latest.result
with st.container():
    if latest.error:
        st.error(as_typed(f"The curves could not be drawn. {latest.error}"), icon=":material/error:")
        st.button("Try again", on_click=workspace.jobs.forget_failures, args=[JobKind.CURVES])
    if curves and curves.quality:
        st.subheader(curves.sentence(), anchor=False)
        st.caption("Each measure is a mean over the keywords. To judge the result, see [When to stop](#when-to-stop).")
        (with_reference if curves.has_reference else by_checks)(curves)
        figures = pd.DataFrame(table(curves.quality + curves.comparison)).to_csv(index=False)
        if is_owner:
            st.download_button("Download the figures", figures, "curves.csv", "text/csv", icon=":material/download:")
    elif latest.is_current and not latest.error:
        before_data()
    if not latest.is_current:
        redraw_when_ready(model)
stopping.show(snapshot)
