"""Parts of a page that are worked out in the background, and appear when they are ready."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from annotator.models.probabilities import MOST_SURVEYED
from annotator.workflow.jobs import Latest
from annotator.workflow.learning.snapshot import Snapshot


def patience(snapshot: Snapshot) -> float:
    """The seconds to wait for a part. A small collection's comes at once, and drawing the page twice would flicker."""
    return 0.1 if len(snapshot.collection.present) > MOST_SURVEYED else 3


def differs(shown: Latest[Any], latest: Latest[Any]) -> bool:
    return latest.result is not shown.result or latest.error != shown.error or latest.is_current > shown.is_current


@st.fragment(run_every=0.5)
def redraw_when(has_news: Callable[[], bool], caption: str) -> None:
    """Show a caption, and draw the page again once there is more to show."""
    if has_news():
        st.rerun()
    st.caption(caption)
