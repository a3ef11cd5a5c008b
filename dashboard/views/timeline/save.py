"""The timeline's files."""

import streamlit as st

from dashboard.frame import work
from engine.exports.timelines import FILES, timeline_file
from engine.temporal.history import Timeline


def show(days: Timeline) -> None:
    for place, (name, (description, _)) in zip(st.columns(2) * len(FILES), FILES.items(), strict=False):
        with place, st.container(horizontal=True, vertical_alignment="center", wrap=False):
            make = work.on_demand(timeline_file, days, name)
            st.download_button(name, make, name, icon=":material/download:", on_click="ignore", width=190)
            st.caption(description)
    st.caption("The timeline is also kept in your library, and goes into run.zip on the Runs page.")
