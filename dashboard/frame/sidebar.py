"""Under the list of pages: jobs under way, the open graph and the selection."""

import streamlit as st

from dashboard import escape
from dashboard.frame import teaching, work, workspace
from dashboard.frame.state import tab
from engine.core.graph import Graph
from engine.core.shortening import shortened
from engine.explain import find_nodes


def show(can_be_a_lesson: bool) -> None:
    if under_way := [slot for slot in work.slots().values() if not slot.error]:
        work.watch_from_afar(under_way)
    graph = workspace.graph()
    if graph is None:
        return
    st.caption(f"**{escape.markdown(graph.title)}**  \n{graph.n_nodes:,} nodes, {graph.n_edges:,} edges")
    if parent := workspace.parent():
        st.button(
            f"Back to {escape.markdown(shortened(parent.title))}",
            type="tertiary",
            icon=":material/undo:",
            on_click=workspace.reporting()(workspace.open_graph),
            args=(parent,),
            help="The graph that this one was made from. Both stay in the library.",
        )
    _search(graph)
    if can_be_a_lesson and teaching.is_lecturer():
        explanation = "Turn this page, as it stands, into a lesson with a link."
        st.button("Make a lesson", type="tertiary", icon=":material/post_add:", help=explanation, on_click=teaching.ask)


def _search(graph: Graph) -> None:
    key = f"search {tab().graph_id}"

    def search() -> None:
        text = st.session_state[key].strip()
        workspace.select(find_nodes(graph, text) if text else [], graph)

    def clear() -> None:
        st.session_state[key] = ""
        search()

    st.text_input(
        "Find a node",
        key=key,
        on_change=search,
        placeholder="Find a node",
        label_visibility="collapsed",
        icon=":material/search:",
        help="By id or name. What you find is selected in every view, as is what you click or lasso in one.",
    )
    if len(selected := workspace.selection(graph)):
        only = escape.markdown(graph.display_names[selected[0]])
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Selected: {only if len(selected) == 1 else f'{len(selected):,} nodes'}")
            st.button("Clear", type="tertiary", on_click=clear)
    elif st.session_state[key].strip():
        st.caption("No node is selected.")
