"""What is shared with the class, and this browser's place in it."""

from functools import partial

import streamlit as st

from dashboard import escape
from dashboard.frame import access, hosting, links, page, teaching
from dashboard.storage import lessons
from dashboard.views.library import common


def shared_graphs() -> None:
    shared = hosting.shared_library()
    entries = sorted(shared.graphs(), key=lambda entry: -entry.created)
    if not entries:
        return
    in_lessons = {lesson.link.get("shared") for lesson in lessons.own(shared).values()}
    with st.container(border=True, key="shared_graphs", gap="xsmall"):
        st.caption("Shared with the class. Opening one puts a copy in your library.")
        for entry in entries:
            with st.container(horizontal=True, vertical_alignment="center"):
                title = escape.markdown(entry.title)
                st.container().markdown(f"**{title}** :gray[· {entry.nodes:,} nodes, {entry.edges:,} edges]")
                if st.button("Open", key=f"open shared {entry.id}", help="Your work on it is yours alone."):
                    links.open_shared(entry.id)
                    st.switch_page(page.script("Data"))
                if teaching.is_lecturer():
                    warning = "Those who have opened it keep their copies."
                    if entry.id in in_lessons:
                        warning += " For the others, its lessons will no longer open."
                    stop = partial(teaching.stop_sharing, entry)
                    common.confirmed_button(f"unshare {entry.id}", "Stop sharing", warning, "Stop sharing it", stop)


def membership() -> None:
    with st.container(horizontal=True):
        warning = "Delete this whole workspace, and ask this browser for the passcode again? For a shared computer."
        common.confirmed_button("sign out", "Leave the class", warning, "Delete everything and leave", access.sign_out)
        if not teaching.is_lecturer():
            with st.popover("I am the lecturer", type="tertiary"), st.form("lecturer", border=False):
                access.ask_passcode("The lecturer's passcode, which the server printed when it started.")
