"""The Home page's two halves: the way in, and the open graph."""

import streamlit as st

from dashboard.files import ASSETS
from dashboard.frame import links, page, runs, work, workspace
from dashboard.parts import networks
from engine.drawing import palette


def welcome() -> None:
    st.markdown(
        "Shoal trains **CeeGCN**, a graph network whose attention can cut an edge to exactly zero, and shows what it "
        "learned. Bring a graph, or build one from vessel tracks or film ratings."
    )
    st.button(
        "Show me an example",
        type="primary",
        icon=":material/play_arrow:",
        on_click=links.load_example,
        help="Clusters 800 simulated fishing boats by how often they meet, to find their four home ports.",
    )
    page.link("Data", "**Data:** upload, build or pick a graph")
    page.link("Train", "**Train:** tune the model and run it")
    page.link("Clusters", "**Clusters:** explore and name what it found")
    page.link("Attention", "**Attention:** see which edges it kept")
    page.link("Hierarchy", "**Hierarchy:** shrink the graph")
    page.link("Compare", "**Compare:** hold it against Leiden and others")
    page.link("Lessons", "**Lessons:** short ones, each a link")
    page.link("Library", "**Library:** go back to earlier work")


def picture() -> None:
    for slot in (links.SLOT, runs.SLOT):
        work.watch(slot)
    if work.running(links.SLOT):
        return
    if result := workspace.result():
        if not work.running(runs.SLOT):
            page.mark_if_stale(result)
        networks.coloured_network(result.graph, palette.by_cluster(result), "home_network", height=420)
    elif graph := workspace.graph():  # its nodes are placed while it trains
        networks.coloured_network(graph, palette.plain(graph), "home_graph", height=420)
    else:
        st.image(str(ASSETS / "shoal.svg"), width="stretch", alt="Three shoals of fish, each of one colour")
