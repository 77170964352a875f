"""The guests' link for the owner, and what only guests are shown."""

from urllib.parse import urlsplit

import streamlit as st

from annotator.ui import state
from annotator.ui.panels.frame import plain_errors
from annotator.ui.server.access import LOOPBACK, Access
from annotator.ui.server.joining import NAME_PATH
from annotator.ui.words import as_typed


def guests_link(access: Access) -> None:
    st.header("The guests' link", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.code(f"{_address_for_guests()}?secret={access.guest}", language=None, wrap_lines=True)
        with st.popover("Renew the link", icon=":material/autorenew:", key="renewing", on_change="rerun"):
            st.write("Every guest is shut out at once, until you send them the new link. Their labels stay.")
            st.button("Renew it and shut guests out", type="primary", on_click=_renew)
    st.caption("Point at the link for a button that copies it. Anybody who has it can see the photos and label them.")


def own_name(name: str) -> None:
    with st.container(horizontal=True):
        st.markdown(f"You are labelling as **{as_typed(name)}**.", width="content")
        # A link in Markdown would open another tab, and leave this one under the old name.
        st.html(f'<a href="{NAME_PATH}" style="color: inherit">Change your name</a>', width="content")


def leave_when_renewed() -> None:
    st.html('<script>import("/annotator/static/joining/watch.js")</script>', unsafe_allow_javascript=True)


def _address_for_guests() -> str:
    """The address that the owner came by, such as a proxy's, unless it works on this machine alone."""
    own = urlsplit(st.context.url or "")
    return state.public_address if own.hostname in (None, *LOOPBACK) else f"{own.scheme}://{own.netloc}/"


def _renew() -> None:
    st.session_state.renewing = False
    with plain_errors():
        state.renew_guests_link()
        st.toast("The link is renewed. Send the new one to your guests.", icon=":material/check:")
