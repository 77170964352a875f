"""The pages, and the bar that leads to them. Four lead; the others wait in a menu until they have something to say."""

from collections.abc import Mapping

import streamlit as st

from annotator.locations import BUNDLED
from annotator.ui import state
from annotator.ui.streamlit_internals import StreamlitPage
from annotator.workflow.gallery.search import count_conflicts
from annotator.workflow.indexing import edits
from annotator.workflow.learning.derived import Derived
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.live.corner import curves_lead
from annotator.workflow.vocabulary.classes import noun_of

_ICONS = {
    "label": "sell",
    "gallery": "photo_library",
    "progress": "trending_up",
    "export": "download",
    "review": "fact_check",
    "team": "group",
    "experiments": "science",
    "keywords": "label",
    "activity": "history",
    "project": "folder",
}
_LEADING = ("label", "gallery", "progress", "export")
_OWNERS = ("export", "experiments", "project")
_RECOUNT_SECONDS = 2
_conflicts = Derived(count_conflicts)


def page(name: str, title: str | None = None) -> StreamlitPage:
    icon = f":material/{_ICONS[name]}:"
    return st.Page(BUNDLED / "pages" / f"{name}.py", title=title, icon=icon, default=name == "label")


def current_page() -> StreamlitPage:
    """Draw the bar, and return the page that the address names."""
    titles = {name: name.capitalize() for name in _ICONS}
    titles["keywords"] = noun_of(state.snapshot().ledger).plural.capitalize()
    closed = () if state.person().is_owner else _OWNERS
    pages = {name: page(name, title) for name, title in titles.items() if name not in closed}
    stand_ins = [st.Page(_explain_closed, title="For the owner", url_path=name) for name in closed]
    current = st.navigation([*pages.values(), *stand_ins], position="hidden")
    here = current.url_path or "label"
    # Review's count falls while its page is worked on, which draws nothing again.
    with st.container(key="top"):
        st.fragment(_bar, run_every=_RECOUNT_SECONDS if here == "review" else None)(pages, here)
    return current


def _bar(pages: Mapping[str, StreamlitPage], here: str) -> None:
    snapshot = state.snapshot()
    to_review = _to_review(snapshot)
    has_news = {
        "review": to_review > 0,
        "team": bool(state.access and state.access.guest),
        "experiments": curves_lead(state.workspace(), snapshot),
    }
    in_front = [name for name in pages if name in _LEADING or has_news.get(name)]
    with st.container(key="bar", horizontal=True, vertical_alignment="center", gap=None, wrap=False):
        st.html('<img src="/annotator/static/shared/icon.svg" alt="Annotator">', width="content")
        with st.container(key="links", horizontal=True, gap=None, wrap=False, width="content"):
            for name in in_front:
                count = f" :orange-badge[{to_review:,}]" if name == "review" else ""
                st.page_link(pages[name], label=pages[name].title + count)
        # Each page has a menu of its own, so the one that led here is shut.
        with st.popover("More", type="tertiary", key=f"menu-{here}", on_change="rerun"):
            for name in pages:
                if name not in in_front:
                    st.page_link(pages[name], width="stretch")


def _to_review(snapshot: Snapshot) -> int:
    """How many photos wait for somebody's decision."""
    changed = edits.waiting(state.workspace().project, snapshot.ledger) if state.person().is_owner else []
    return _conflicts(snapshot) + len(changed)


def _explain_closed() -> None:
    st.title("This page is for the project's owner", anchor=False)
    st.write(
        "You are here as a guest, and can use every page that is listed above. "
        "Ask the owner if you need a setting changed, or answers imported or exported."
    )
