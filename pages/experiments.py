from functools import partial

import streamlit as st

from annotator.errors import AnnotatorError
from annotator.evaluation.simulation import Protocol
from annotator.features.kinds import ENCODERS, title_of
from annotator.file_names import typed_path
from annotator.locations import SAMPLE_DATA
from annotator.models import MODELS
from annotator.models.thresholds import THRESHOLDS
from annotator.selection import STRATEGIES
from annotator.ui import state
from annotator.ui.panels import runs
from annotator.ui.panels.frame import plain_errors
from annotator.ui.words import as_typed
from annotator.workflow.experiments import runs as experiments
from annotator.workflow.experiments.series import Run
from annotator.workflow.jobs import Job, JobKind
from annotator.workflow.live.job_lines import time_left

workspace = state.workspace()
project = workspace.project
SAMPLE = "The sample photos"
OWN = "This project's labels"
FOLDER = "A data set folder"


def ask() -> experiments.Experiment | None:
    left, right = st.columns(2, gap="large")
    with left:
        source = st.radio("Photos and their right answers", [SAMPLE, OWN, FOLDER], horizontal=True)
        typed = ""
        if source == FOLDER:
            typed = st.text_input("Folder", placeholder="With class folders, a reference.csv, or Mulan ARFF files")
        offered = dict.fromkeys([*ENCODERS, *project.settings.read().features])
        features = st.multiselect("Features", offered, format_func=title_of, placeholder="The data set's default")
        models = st.multiselect("Models", MODELS, ["clmfl"])
        strategies = st.multiselect("Strategies", STRATEGIES, ["diverse", "random"], help="One learning curve each.")
    with right:
        cells = [*st.columns(4), *st.columns(2), *st.columns(2)]
        protocol = Protocol(
            initial=cells[0].number_input(
                "First labels", 0, value=20, help="Drawn at random, the same for each strategy."
            ),
            batch=cells[1].number_input("Labels a round", 1, value=20),
            rounds=cells[2].number_input("Rounds", 0, value=5, help="Fewer, if the photos run out."),
            seeds=cells[3].number_input("Seeds", 1, value=5, help="Repeats, which make the bands."),
            targets=cells[4].selectbox(
                "Targets",
                ["pool", "test"],
                help="What rounds aim at: the training pool, or the test photos as in the paper, which flatters.",
            ),
            min_count=cells[5].number_input("Fewest training photos of a scored keyword", 0, value=1),
        )
        own = "The model's own"
        thresholds = cells[6].selectbox(
            "Thresholds", THRESHOLDS, None, placeholder=own, help="For the measures, not the curves."
        )
        length = cells[7].number_input("Fixed length", 1, value=None, placeholder=own, help="Keywords for each photo.")
    busy = workspace.jobs.is_running(JobKind.EXPERIMENT)
    if not st.button(
        "Run",
        type="primary",
        icon=":material/play_arrow:",
        disabled=busy or not models or (source == FOLDER and not typed),
    ):
        return None
    folder = {SAMPLE: SAMPLE_DATA, OWN: None, FOLDER: typed_path(typed)}[source]
    title = folder.name if folder and source == FOLDER else source
    return experiments.Experiment(title, folder, features, models, strategies, protocol, thresholds, length)


@st.fragment(run_every=0.5)
def watch(job: Job[str]) -> None:
    if not job.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.done / max(job.total, 1), "Cancelling…" if job.cancelled else f"Running{time_left(job)}")
        st.button("Cancel", on_click=job.cancel)


@st.cache_data(max_entries=50, show_spinner=False)
def read(run: str) -> Run:
    return experiments.read_run(project, run)


def rename(chosen: list[str]) -> None:
    with st.form("rename", border=False):
        typed = {}
        for run in chosen:
            label = as_typed(f"Name of {kept[run]}")
            typed[run] = st.text_input(label, kept[run], max_chars=experiments.LONGEST_NAME)
        if not st.form_submit_button("Save"):
            return
    try:
        for run, name in typed.items():
            experiments.rename_run(project, run, name)
    except AnnotatorError as error:
        st.error(as_typed(error))
        return
    st.session_state[selection] = chosen
    st.rerun()


st.title("Experiments")
st.caption(
    "Compare models and ways of picking photos, on photos whose keywords are known. Your labels are not changed."
)
kept = experiments.run_names(project)
# A rename redraws the list of runs, which keeps its selection under this key until a run comes or goes.
selection = f"shown of {list(kept)}"
with st.expander("New run", expanded=not kept), plain_errors():
    if experiment := ask():
        workspace.jobs.start(JobKind.EXPERIMENT, partial(experiments.run_experiment, project, experiment))
if job := workspace.jobs.newest(JobKind.EXPERIMENT):
    if job.running:
        watch(job)
    elif job.error:
        st.error(as_typed(job.error))
    elif job.cancelled:
        st.info("The run was cancelled.")

chosen = []
if kept:
    first = st.session_state.get(selection, list(kept)[:1])
    chosen = st.multiselect("Runs to show; choose several to overlay them", kept, first, format_func=kept.__getitem__)
if chosen:
    views = {
        "Learning curves": runs.curves,
        "Measures": runs.measures,
        "Keywords": runs.keywords,
        "Examples": runs.examples,
        "Commands": runs.commands,
    }
    for tab, view in zip(st.tabs(list(views)), views.values(), strict=True):
        with tab:
            view({kept[run]: read(run) for run in chosen})
    if any(read(run)["title"] == SAMPLE for run in chosen):
        st.caption("The sample photos' reference keywords are model-labelled.")
    actions = st.container(horizontal=True)
    with actions.popover("Rename"):
        rename(chosen)
    with actions.popover("Delete"):
        if st.button("Delete the runs shown"):
            for run in chosen:
                experiments.delete_run(project, run)
            st.rerun()
