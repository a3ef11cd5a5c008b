"""A sweep's curves and table, as they fill in."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.figures import evidence
from dashboard.frame import controls, links, page, runs, work
from dashboard.frame.state import tab
from dashboard.frame.studies import Study
from dashboard.parts import chart, scores, tables
from dashboard.views.sweep import plan
from dashboard.views.sweep.settings import MEASURES, SweepSettings
from engine.clustering.methods import METHODS
from engine.core.graph import Graph
from engine.core.safe_csv import to_csv
from engine.core.scores import CAPTIONS
from engine.evidence.sweeps import Sweep
from engine.evidence.trials import run_trial


def show(graph: Graph, study: Study) -> None:
    stored, entry = study.outcome(partial(_results, graph)), study.shown()
    if stored and entry:
        if len(stored.runs) < len(stored.trials):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"Stopped after {len(stored.runs):,} of {len(stored.trials):,} runs.")
                st.button("Continue", icon=":material/resume:", on_click=plan.start, args=(graph, entry))
        _results(graph, stored)
    elif not work.running(study.kind):
        st.info("Choose what to vary and run it. The curves fill in as runs finish.")


def _results(graph: Graph, so_far: Sweep) -> None:
    scored = so_far.scored
    if scored.empty:
        return

    def open_run(numbers: list[int]) -> None:
        if numbers:
            st.session_state[plan.OPENED_SEED] = so_far.trials[numbers[0]]["seed"]
            adopt = partial(runs.adopt, parent=tab().graph_entry)
            work.start(links.SLOT, "Opening the run", adopt, run_trial, graph, so_far.trials[numbers[0]])
            st.switch_page(page.script("Clusters"))

    def picked(points: list[dict[str, Any]]) -> None:
        open_run([point["customdata"] for point in points if "customdata" in point])

    _recommendation(so_far)
    st.caption(_method_and_k(so_far))
    offered = {name: caption for name, caption in MEASURES.items() if name in scored}
    for place, side in zip(st.columns(2), ("left", "right"), strict=True):
        with place:
            measure = controls.choice(SweepSettings, side, offered, label_visibility="collapsed", width=240)
            for draw in (evidence.sensitivity, evidence.surface)[: len(so_far.varied)]:
                chart.show(
                    draw(scored, so_far.varied, measure, MEASURES[measure]),
                    f"{draw.__name__}_{side}",
                    f"{MEASURES[measure]} by setting",
                    picked,
                )
    st.caption("The band is one standard deviation over the seeds. Click a point or a row to open that run.")
    has_failures = len(scored) < len(so_far.runs)
    table = (so_far.runs if has_failures else scored).drop(
        columns=["one_cluster_acc", "one_cluster_f1"], errors="ignore"
    )
    tables.table(
        table,
        "sweep_runs",
        selection_mode="single-row",
        on_select=lambda: open_run(list(table.index[st.session_state["sweep_runs"]["selection"]["rows"]])),
    )
    st.download_button(
        "Download the table",
        work.on_demand(to_csv, so_far.runs),
        "sweep.csv",
        icon=":material/download:",
        on_click="ignore",
    )


def _method_and_k(so_far: Sweep) -> str:
    trial, found = so_far.trials[0], so_far.scored["clusters"]
    method = METHODS[trial["method"]]
    counts = f"{found.min():.0f}" if found.min() == found.max() else f"{found.min():.0f} to {found.max():.0f}"
    if not method.uses_k:
        return f"{method.title}, which takes no K. Clusters found: {counts}."
    if "k" in so_far.varied:
        return f"{method.title}, with K varied."
    if trial["k"] is None:
        return f"{method.title}, with K chosen from the graph: K = {counts}."
    return f"{method.title}, with K = {trial['k']}."


def _recommendation(so_far: Sweep) -> None:
    beside = ""
    if best := so_far.recommended:
        there = so_far.runs_at(best)
        means = (f"{CAPTIONS[name][0]} {there[name].mean():.3f}" for name in ("modularity", "ami") if name in there)
        beside = f" At the recommended values: {', '.join(means)}."
    if so_far.verdict:
        st.markdown(f"**{so_far.verdict}**{beside}", help=scores.EVIDENCE_HELP)
