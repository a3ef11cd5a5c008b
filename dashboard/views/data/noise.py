"""Adding random edges."""

import streamlit as st

from dashboard.frame import controls, work, workspace
from engine.core.graph import Graph
from engine.sources.noise import NoiseSettings, add_noise


def show(graph: Graph) -> None:
    st.caption("Random edges test how well a method withstands noise. They replace any added before; 0 removes them.")
    for column, name in zip(st.columns(2), ("rate", "seed"), strict=True):
        with column:
            controls.widget(NoiseSettings, name)
    if st.button("Apply noise", help="Makes a new graph from this one."):
        work.start(
            "graph",
            "Adding noise",
            workspace.set_derived_graph,
            add_noise,
            graph,
            **controls.read(NoiseSettings).as_dict(),
        )
        st.rerun()
