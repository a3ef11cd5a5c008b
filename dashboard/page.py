"""The frame around every page."""

from pathlib import Path

import streamlit as st

from dashboard import escape, session, work
from engine.graph import Graph

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE if (_PACKAGE / "app.py").exists() else _PACKAGE.parent  # the wheel's layout, or a checkout's
ASSETS = ROOT / "assets"

PAGES = {
    "Home": ("app.py", "home"),
    "Data": ("pages/Data.py", "database"),
    "Hierarchy": ("pages/Hierarchy.py", "account_tree"),
}


def start(name: str, lead: str) -> None:
    """The first call of every page. `lead` is one sentence under the title."""
    st.set_page_config(f"{name} · Shoal", layout="wide")
    work.collect()
    with st.sidebar:
        for other, (script, icon) in PAGES.items():
            if (ROOT / script).exists():
                st.page_link(script, label=other, icon=f":material/{icon}:")
    st.title(name, anchor=False)
    st.caption(lead)


def link(name: str, label: str) -> None:
    script, icon = PAGES[name]
    st.page_link(script, label=label, icon=f":material/{icon}:")


def require_graph() -> Graph:
    """The current graph. Without one, offer the next step and end the page."""
    graph = session.graph()
    if graph is None:
        st.info("No graph is loaded yet.")
        link("Data", "Upload, build or pick a graph")
        st.stop()
    st.caption(escape.markdown(graph.title))
    return graph


def equations(markdown: str) -> None:
    """A page's maths, folded away at its foot."""
    with st.expander("The equations", icon=":material/function:"):
        st.markdown(markdown)
