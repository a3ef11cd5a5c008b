"""What one user has loaded, computed and selected."""

from dataclasses import replace

import numpy as np
import streamlit as st

from dashboard.frame import hosting
from engine.core.cache import size_in_bytes
from engine.core.graph import Graph
from engine.core.scores import renumbered
from engine.drawing import palette
from engine.results.result import Result

MAX_RUNS = 20


def graph() -> Graph | None:
    return st.session_state.get("graph")


def set_graph(new: Graph) -> None:
    st.session_state["graph"] = new


def is_current(other: Graph) -> bool:
    current = graph()
    return current is not None and current.fingerprint == other.fingerprint


def runs() -> dict[int, Result]:
    """This session's results by run number, oldest first."""
    return st.session_state.setdefault("runs", {})


def run_number() -> int | None:
    return st.session_state.get("run number")


def result() -> Result | None:
    """The run that the pages show. It may be of an earlier graph."""
    return runs().get(run_number() or 0)


def show_run(number: int) -> None:
    st.session_state["run number"] = number


def add_run(new: Result) -> None:
    """Show a new result, in the colours of the one before. The oldest runs make room for it."""
    before = result()
    if before and not new.colour_numbers and np.array_equal(before.graph.ids, new.graph.ids):
        new = replace(new, colour_numbers=palette.colours_following(new, before))
    number = max(runs(), default=0) + 1
    runs()[number] = new
    show_run(number)
    while len(runs()) > MAX_RUNS or (len(runs()) > 1 and size_in_bytes(runs()) > hosting.SESSION_BYTES):
        del runs()[min(runs())]


def rename_cluster(cluster: int, name: str) -> None:
    if (current := result()) and (number := run_number()):
        runs()[number] = replace(current, cluster_names=current.cluster_names | {cluster: name.strip()})


def cluster_colouring() -> palette.Colouring | None:
    """The current graph's nodes by cluster, with the user's names, if it has been clustered."""
    current = result()
    return palette.by_cluster(current) if current and is_current(current.graph) else None


def colour_numbers(clusters: np.ndarray) -> np.ndarray:
    """For other clusters of the current graph: each node's place in the palette, as like the shown run's as can be."""
    current = result()
    if current is None or not is_current(current.graph):
        return clusters
    shown = np.array(current.colour_numbers or range(current.k))[current.clusters.clip(0, current.k - 1)]
    return renumbered(clusters, np.where(current.is_main, shown, -1))


def selection(of: Graph | None = None) -> np.ndarray:
    """Positions of the nodes that are selected in every view of the graph, by default the current one."""
    of = of or graph()
    owner, nodes = st.session_state.get("selection", (None, None))
    return nodes if of and of.fingerprint == owner else np.empty(0, dtype=int)


def select(nodes: np.ndarray | list[int], of: Graph | None = None) -> None:
    if of := of or graph():
        st.session_state["selection"] = of.fingerprint, np.unique(np.asarray(nodes, dtype=int))
