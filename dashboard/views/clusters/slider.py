"""The K slider. It shows the run at another K from the same training, which is stored only when it is kept."""

import streamlit as st

from dashboard import escape
from dashboard.frame import controls, page, runs, work, workspace
from dashboard.frame.state import tab
from dashboard.parts import downloads
from dashboard.parts.levels import SUPPORT_HELP
from dashboard.storage import succession
from dashboard.views.clusters.settings import ClustersSettings
from engine.explain.levels import supported_levels
from engine.results.result import Result

MIN_TOP = 20


def at_chosen_level(result: Result) -> Result:
    """Draw the slider, and return the run at its K; the run itself until that is ready."""
    if not result.has_levels:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"{escape.markdown(runs.title())}. For another K, run it again on Train.", width="stretch")
            downloads.menu(result)
        return result
    _start_at_the_runs_own_k()
    best = supported_levels(result)
    top = min(max(MIN_TOP, 2 * result.k, *best), int(result.is_embedded.sum()))
    if (controls.value(ClustersSettings, "level") or 0) > top:
        _move_to(top)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key="levels"):
        k = controls.widget(ClustersSettings, "level", result.k, min_value=1, max_value=top)
        if best:
            st.session_state["best K"] = k if k in best else None
            st.pills(
                "Best supported",
                best,
                key="best K",
                on_change=lambda: _move_to(st.session_state["best K"]),
                help=SUPPORT_HELP,
            )
        keep = st.container(horizontal=True, width="content")
    with page.status_line():
        level = None if k == result.k else work.compute("Reading out at another K", Result.at, result, k)
        if level:  # with the names that keeping it would give
            level = succession.following(tab().library, tab().graph_id or "", level, keep_colours=True)
        if level and level.k < k:
            st.caption(f"Only {level.k:,} clusters hold together.")
    keep.button(
        "Keep this K",
        icon=":material/bookmark_add:",
        disabled=level is None,
        on_click=keep_level,
        args=(level,),
        help="Store it as a run of its own, for the other pages. Naming or splitting a cluster does so too.",
    )
    with keep:
        downloads.menu(level or result)
    return level or result


def is_kept(result: Result) -> bool:
    shown = workspace.result()
    return shown is not None and shown.settings == result.settings


def keep_level(level: Result) -> None:
    runs.keep(level)
    _move_to(None)


def _move_to(k: int | None) -> None:
    controls.write(ClustersSettings, {"level": k})


def _start_at_the_runs_own_k() -> None:
    """When another run of the graph is shown. A link's K, or the one that the graph was left at, stays."""
    last_seen = st.session_state.setdefault("levelled runs", {})
    if last_seen.get(tab().graph_id, workspace.run_number()) != workspace.run_number():
        _move_to(None)
    last_seen[tab().graph_id] = workspace.run_number()
