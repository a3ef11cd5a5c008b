"""What one user has loaded, computed and selected."""

import numpy as np
import streamlit as st

from dashboard.figures.palette import Colouring
from engine.graph import Graph


def graph() -> Graph | None:
    return st.session_state.get("graph")


def set_graph(new: Graph) -> None:
    st.session_state["graph"] = new
    select([])


def cluster_colouring() -> Colouring | None:
    """The current graph's nodes by cluster, with the user's names, if it has been clustered."""
    return None


def selection() -> np.ndarray:
    """Positions of the nodes that are selected in every view; usually none."""
    return st.session_state.get("selection", np.empty(0, dtype=int))


def select(nodes: np.ndarray | list[int]) -> None:
    st.session_state["selection"] = np.unique(np.asarray(nodes, dtype=int))
