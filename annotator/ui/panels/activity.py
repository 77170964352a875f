"""The parts of the Activity page."""

from datetime import datetime, timedelta
from html import escape

import streamlit as st

from annotator.keywords import key
from annotator.people import Person
from annotator.project import Project, activity
from annotator.project.history import Action
from annotator.project.timeline import Timeline
from annotator.ui.panels.undoing import STYLE, ask, thumbnail
from annotator.ui.words import as_typed, when
from annotator.workflow.history import undoing
from annotator.workflow.history.summaries import author, summaries
from annotator.workflow.vocabulary.classes import noun_of

_ACTIONS_A_PAGE = 20
_THUMBNAILS = 4
_SPANS = {
    "The last 10 minutes": timedelta(minutes=10),
    "The last hour": timedelta(hours=1),
    "The last 24 hours": timedelta(days=1),
    "The last 7 days": timedelta(days=7),
}
_BETWEEN = "Between two times"


def filters(project: Project) -> activity.Filter:
    """The controls that narrow the list, and what they are set to."""
    person, keyword, time = st.columns(3)
    who = person.selectbox(
        "Person", project.history.authors(), None, key="who", placeholder="Everybody", bind="query-params"
    )
    with keyword:
        name = _keyword_filter(project)
    span = time.selectbox("Time", [*_SPANS, _BETWEEN], None, key="time", placeholder="Any time", bind="query-params")
    since = datetime.now() - _SPANS[span] if span in _SPANS else None
    until = None
    if span == _BETWEEN:
        since = keyword.datetime_input("From", None, step=300)
        until = time.datetime_input("Until", None, step=300)
    choices = (who, name, span, (since, until) if span == _BETWEEN else None)
    if st.session_state.get("activity_choices") != choices:
        st.session_state.activity_choices = choices
        st.session_state.page_ends = []
    return activity.Filter(who, name, _timestamp(since), _timestamp(until))


def undo_all_button(project: Project, person: Person, wanted: activity.Filter) -> None:
    """A button that takes back everything in the list, once that is one person's."""
    if wanted.who is None or not (person.is_owner or wanted.who == person.name):
        whose = "a person" if person.is_owner else "your name"
        st.caption(f"To undo many actions at once, choose {whose} and a time.")
        return
    subject = f"by {wanted.who}"
    if wanted.keyword:
        subject += f" about {wanted.keyword}"
    if wanted.since:
        subject += f" since {when(wanted.since)}"
    if wanted.until:
        subject += f" until {when(wanted.until)}"
    if st.button(f"Undo all {as_typed(subject)}", "undo_all", icon=":material/undo:"):
        ask("Undo", f"All actions {subject}", undoing.all_matching(project, person, wanted))


def listing(project: Project, person: Person, wanted: activity.Filter) -> None:
    """One page of the actions, with the buttons that turn it."""
    page_ends: list[int] = st.session_state.page_ends
    found = activity.matching(project, wanted, min(page_ends, default=None), _ACTIONS_A_PAGE + 1)
    actions = found[:_ACTIONS_A_PAGE]
    if not actions:
        st.info("No action matches." if wanted != activity.Filter() else "Actions appear here from the first label on.")
        return
    timeline = project.history.ledger().timeline
    sentences = summaries(project, actions)
    st.html(STYLE)
    with st.container(gap=None):
        for action in actions:
            with st.container(key=f"action-{action.id}", horizontal=True, vertical_alignment="center"):
                st.html(_row(project, timeline, action, sentences[action.id]))
                _switch_button(project, timeline, person, action, sentences[action.id])
    with st.container(horizontal=True, horizontal_alignment="center"):
        _turn_button("Newer", page_ends[:-1], is_possible=bool(page_ends))
        _turn_button("Older", [*page_ends, actions[-1].id], is_possible=found != actions)


def _keyword_filter(project: Project) -> str | None:
    """The chosen keyword. It is remembered by its id too, since an undo may take its name away."""
    ids = activity.keyword_ids(project)
    remembered = st.session_state.get("about_id")
    if st.session_state.get("about") not in (None, *ids):
        st.session_state.about = next((name for name in ids if remembered in ids[name]), None)
    noun = noun_of(project.history.ledger())
    name = st.selectbox(
        noun.capitalize(), sorted(ids, key=key), None, key="about", placeholder=f"Any {noun}", bind="query-params"
    )
    st.session_state.about_id = name and ids[name][0]
    return name


def _timestamp(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None


def _turn_button(label: str, page_ends: list[int], is_possible: bool) -> None:
    st.button(label, disabled=not is_possible, on_click=lambda: st.session_state.update(page_ends=page_ends))


def _row(project: Project, timeline: Timeline, action: Action, sentence: str) -> str:
    facts = [author(action), when(action.at), f"action {action.id}"]
    text = escape(sentence)
    if timeline.is_undone(action.id):
        facts.append("undone")
        text = f"<s>{text}</s>"
    photos = activity.first_photos(project, timeline.original(action.id), _THUMBNAILS)
    pictures = "".join(map(thumbnail, photos))
    return f'<div class="action"><p>{text}<small>{escape(" · ".join(facts))}</small></p>{pictures}</div>'


def _switch_button(project: Project, timeline: Timeline, person: Person, action: Action, sentence: str) -> None:
    """Undo, or Redo for an action that is undone, if this person may."""
    if undoing.refusal(project, timeline, person, action):
        return
    if timeline.is_undone(action.id):
        latest_switch = timeline.switches_of(timeline.original(action.id))[-1]
        if st.button("Redo", f"redo-{action.id}", icon=":material/redo:", width=96):
            ask("Redo", sentence, [latest_switch.moment])
    elif st.button("Undo", f"undo-{action.id}", icon=":material/undo:", width=96):
        ask("Undo", sentence, [action.id])
