"""What the Compare page's tabs share: running a study once, and showing a comparison."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.figures import evidence
from dashboard.frame import controls, work, workspace
from dashboard.parts import chart, tables
from engine.clustering.settings import RunSettings
from engine.core.cache import call_key
from engine.core.graph import Graph
from engine.core.scores import CAPTIONS
from engine.evidence.trials import Comparison, RepeatSettings


def k_and_seeds() -> int:
    controls.widget(RunSettings, "k", width=150)
    return controls.widget(RepeatSettings, "seeds", width=150)


def button(
    name: str, label: str, function: Callable[..., Any], graph: Graph, /, *args: Any, **kwargs: Any
) -> Callable[[], Any]:
    """Draw a button that starts a study. Returns a function that shows its progress and gives its last outcome."""
    key = call_key(function, graph, *args, **kwargs)

    def keep(outcome: Any) -> None:
        st.session_state[f"study {name}"] = graph, key, outcome

    if st.button(label, type="primary", key=f"start {name}", icon=":material/play_arrow:"):
        work.start(name, label, keep, function, graph, *args, **kwargs)

    def outcome() -> Any:
        work.watch(name)
        of, made_by, last = st.session_state.get(f"study {name}", (None, None, None))
        if last is None or work.running(name) or not workspace.is_current(of):
            return None
        if made_by != key:
            st.warning("Stale: the settings have changed since this was run.", icon=":material/history:")
        return last

    return outcome


def scoreboard(comparison: Comparison, key: str) -> None:
    """The leading score with a dot for each seed, the times, and a table of means with their spread."""
    runs, summary = comparison.runs, comparison.summary
    lead = "ami" if "ami" in runs else "modularity"
    for place, measure, caption in zip(
        st.columns([3, 2]), (lead, "seconds"), (CAPTIONS[lead][0], "Seconds"), strict=True
    ):
        with place:
            chart.show(evidence.spread(runs, measure, caption), f"{key}_{measure}", f"{caption} of each run")
    columns = {"name": summary.index, "clusters": summary["clusters", "mean"].to_numpy()}
    for measure in (name for name in CAPTIONS if name in runs):
        columns[measure] = [f"{mean:.3f} ± {sd:.3f}".removesuffix(" ± nan") for mean, sd in summary[measure].to_numpy()]
    tables.table(pd.DataFrame(columns | {"seconds": summary["seconds", "mean"].to_numpy()}), f"{key}_table")
    baseline = f" One cluster would score accuracy {runs['one_cluster_acc'].iloc[0]:.3f}." if "acc" in runs else ""
    st.caption(
        f"Mean ± standard deviation over the seeds. "
        f"A run reuses what earlier ones computed, which shortens it.{baseline}"
    )
