"""The Sweep page's parts: planning a sweep, running it, and showing it as it fills in."""

from typing import Any

import streamlit as st

from dashboard import escape
from dashboard.figures import evidence
from dashboard.frame import controls, hosting, page, runs, work, workers, workspace
from dashboard.parts import chart, scores, tables
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.safe_csv import to_csv
from engine.core.scores import CAPTIONS
from engine.evidence.grid import AXES, parse_values
from engine.evidence.sweeps import Sweep, sweep
from engine.evidence.trials import RepeatSettings, run_trial
from engine.jobs import Call

SLOT = "sweep"
MEASURES = {name: caption for name, (caption, _) in CAPTIONS.items()} | {
    "evidence": "Evidence (nats)",
    "zeroed_attention": "Share of attention zeroed",
    "core_spread": "Spread of cores",
    "edges_kept": "Share of edges kept",
    "seconds": "Seconds",
}


def plan(graph: Graph) -> None:
    typed = {}
    for label, options in (("Vary", ["alpha", *(name for name in AXES if name != "alpha")]), ("And", ["", *AXES])):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox(
                label,
                [option for option in options if option not in typed],
                key=f"sweep {label}",
                width=220,
                persist_state="session",
                format_func=lambda name: AXES[name].caption if name else "Nothing else",
                help="The other settings come from the Train page.",
            )
            if name:
                axis = AXES[name]
                typed[name] = st.text_input(
                    "Values",
                    ", ".join(f"{value:g}" for value in axis.usual),
                    key=f"sweep values {name}",
                    persist_state="session",
                    help=f"Numbers with commas. If empty: {'the published' if axis.is_papers else 'a usual'} grid.",
                )
            if label == "And":
                seeds = controls.widget(RepeatSettings, "seeds", width=130)
                pressed = st.button("Run the sweep", type="primary", icon=":material/play_arrow:")
    if pressed:
        try:
            _start(graph, {name: parse_values(name, text) for name, text in typed.items()}, seeds)
        except InputError as error:
            work.show_error(error)


def show() -> None:
    if "sweep" not in st.session_state:
        st.info("Choose what to vary and run it. The curves fill in as runs finish.")
        return
    graph, job = st.session_state["sweep"]
    work.watch(SLOT, lambda so_far: _results(graph, so_far))
    if not work.running(SLOT) and not job.error and (last := job.result or job.step.partial):
        if not workspace.is_current(graph):
            st.warning(
                f"Stale: this sweep is of {escape.markdown(graph.title)}, not the current graph.",
                icon=":material/history:",
            )
        if job.result is None:
            st.caption(f"Stopped after {len(last.runs)} of {len(last.trials)} runs.")
        _results(graph, last)


def _start(graph: Graph, grid: dict[str, list[Any]], seeds: int) -> None:
    # One local run at a time: it has all the cores, and finds the last one's stages in its worker.
    where = {
        "executor": workers.sweep_executor(),
        "owner": workers.owner(),
        "at_once": None if hosting.DASK_ADDRESS else 1,
    }
    job = workers.coordinate(Call(sweep, (graph, grid, seeds), where | runs.settings()))
    work.forget(SLOT)
    work.slots()[SLOT] = work.Slot(job, "Sweeping", lambda _: None)
    st.session_state["sweep"] = graph, job


def _results(graph: Graph, so_far: Sweep) -> None:
    scored = so_far.scored
    if scored.empty:
        return

    def open_run(numbers: list[int]) -> None:
        if numbers:
            work.start(runs.SLOT, "Opening the run", runs.adopt, run_trial, graph, so_far.trials[numbers[0]])
            st.switch_page(page.script("Clusters"))

    def picked(points: list[dict[str, Any]]) -> None:
        open_run([point["customdata"] for point in points if "customdata" in point])

    _recommendation(so_far)
    offered = [name for name in MEASURES if name in scored and name != "evidence"]
    for place, side in zip(st.columns(2), ("left", "right"), strict=True):
        with place:
            options = ["evidence", *offered] if side == "left" else [*offered, "evidence"]
            measure = st.selectbox(
                "Measure",
                options,
                format_func=MEASURES.__getitem__,
                key=f"sweep {side}",
                label_visibility="collapsed",
                width=240,
            )
            for draw in (evidence.sensitivity, evidence.surface)[: len(so_far.varied)]:
                chart.show(
                    draw(scored, so_far.varied, measure, MEASURES[measure]),
                    f"{draw.__name__}_{side}",
                    f"{MEASURES[measure]} by setting",
                    picked,
                )
    st.caption("The band is one standard deviation over the seeds. Click a point or a row to open that run.")
    table = so_far.runs.drop(
        columns=["one_cluster_acc", "one_cluster_f1", *["error"] * (len(scored) == len(so_far.runs))], errors="ignore"
    )
    tables.table(
        table,
        "sweep_runs",
        selection_mode="single-row",
        on_select=lambda: open_run(list(table.index[st.session_state["sweep_runs"]["selection"]["rows"]])),
    )
    st.download_button(
        "Download the table", lambda: to_csv(so_far.runs), "sweep.csv", icon=":material/download:", on_click="ignore"
    )


def _recommendation(so_far: Sweep) -> None:
    if best := so_far.recommended:
        there = so_far.runs_at(best)
        values = ", ".join(f"{AXES[name].caption} = {value:g}" for name, value in best.items())
        beside = ", ".join(
            f"{CAPTIONS[name][0]} {there[name].mean():.3f}" for name in ("modularity", "ami", "ari") if name in there
        )
        st.markdown(f"**Recommended without labels: {values}.** There: {beside}.", help=scores.EVIDENCE_HELP)
