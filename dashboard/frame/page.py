"""The frame around every page."""

import contextlib
from collections.abc import Iterator

import streamlit as st

from dashboard import escape
from dashboard.files import ASSETS
from dashboard.frame import hosting, lessons, links, runs, work, workers, workspace
from engine.core.graph import Graph
from engine.explain import find_nodes
from engine.results.result import Result

PAGES = {
    "Home": "home",
    "Data": "database",
    "Contraction": "filter_center_focus",
    "Train": "model_training",
    "Clusters": "bubble_chart",
    "Attention": "grid_on",
    "Hierarchy": "account_tree",
    "Compare": "compare_arrows",
    "Sweep": "tune",
    "Lessons": "school",
    "Runs": "save",
}
SHOWING_THE_RESULT = ("Home", "Clusters", "Attention", "Runs")


class _NothingToShow(Exception):
    """Ends a page's body. Unlike `st.stop`, it lets the frame finish."""


@contextlib.contextmanager
def frame(name: str, lead: str, equations: str = "") -> Iterator[None]:
    """Surrounds the body of every page. `lead` is one sentence under the title, and `equations` go at the foot."""
    _start(name, lead)
    with contextlib.suppress(_NothingToShow):
        yield
    if equations:
        with st.expander("The equations", icon=":material/function:"):
            st.markdown(equations)


def _start(name: str, lead: str) -> None:
    st.set_page_config(f"{name} · Shoal", str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=220)
    hosting.require_access()
    st.session_state["page"] = name
    workers.pool()  # starts warming up while the first page is read
    runs.start_if_requested()
    work.collect()
    st.html(ASSETS / "style.css")
    st.logo(str(ASSETS / "logo.svg"), size="large", icon_image=str(ASSETS / "icon.svg"))
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title("Shoal" if name == "Home" else name, anchor=False, width="content")
        st.caption(lead)
    links.keep_in_step(name in SHOWING_THE_RESULT)
    with st.sidebar:
        with st.container(gap=None, key="navigation"):
            for other in PAGES:
                link(other, other, width="stretch")
        result = workspace.result()
        _status(result.graph if result and name in SHOWING_THE_RESULT else workspace.graph())
    with st.container():  # always there, so that a lesson opening or closing does not remount the page below it
        lessons.show_current()


def script(name: str) -> str:
    return "app.py" if name == "Home" else f"pages/{name}.py"


def link(name: str, label: str, width: str = "content") -> None:
    st.page_link(script(name), label=label, icon=f":material/{PAGES[name]}:", width=width)  # type: ignore[arg-type]


def require_graph() -> Graph:
    """The current graph. Without one, offer the next step and end the page."""
    graph = workspace.graph()
    if graph is None or work.running(links.SLOT):
        _offer_a_graph(clustered=False)
        raise _NothingToShow
    return graph


def require_result() -> Result:
    """The run to show, marked if it is stale. Without one, offer the next step and end the page."""
    result = workspace.result()
    with st.container():
        if (
            result is None
            or work.running(links.SLOT)
            or (work.running(runs.SLOT) and not workspace.is_current(result.graph))
        ):
            offer_a_result()
            raise _NothingToShow
        work.watch(runs.SLOT)
        if not work.running(runs.SLOT):
            mark_if_stale(result)
    return result


def offer_a_result() -> None:
    graph = workspace.graph()
    if graph is None or work.running(links.SLOT):
        _offer_a_graph(clustered=True)
        return
    work.watch(runs.SLOT)
    if not work.running(runs.SLOT):
        st.info("This graph has not been clustered yet.")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Cluster it now", type="primary", on_click=runs.request)
            link("Train", "Choose the settings first")


def mark_if_stale(result: Result) -> None:
    if reason := runs.why_stale(result):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"Stale: {escape.markdown(reason)}.", icon=":material/history:")
            st.button("Run again", on_click=runs.request)


def _offer_a_graph(clustered: bool) -> None:
    work.watch(links.SLOT)
    if not work.running(links.SLOT):
        st.info("No graph is loaded yet.")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Load the example", type="primary", on_click=links.load_example, args=(clustered,))
            link("Data", "Upload, build or pick a graph")


def _status(graph: Graph | None) -> None:
    if jobs := {slot.title: slot.job for slot in work.slots().values() if not slot.job.error}:
        work.watch_from_afar(jobs)
    if graph is None:
        return

    def search() -> None:
        text = st.session_state["search"].strip()
        workspace.select(find_nodes(graph, text) if text else [], graph)

    def clear() -> None:
        st.session_state["search"] = ""
        search()

    noise = "" if graph.planted_noise is None else f", {graph.planted_noise.sum():,} of them noise"
    st.caption(f"**{escape.markdown(graph.title)}**  \n{graph.n_nodes:,} nodes, {graph.n_edges:,} edges{noise}")
    st.text_input(
        "Find a node",
        key="search",
        on_change=search,
        placeholder="Id or name",
        icon=":material/search:",
        help="What you find is selected in every view, as is what you click or lasso in one.",
    )
    if len(selected := workspace.selection(graph)):
        only = escape.markdown(graph.display_names[selected[0]])
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Selected: {only if len(selected) == 1 else f'{len(selected):,} nodes'}")
            st.button("Clear", type="tertiary", on_click=clear)
    elif st.session_state["search"].strip():
        st.caption("No node is selected.")
