"""The Train page's two halves: the settings, and what a run did with them."""

import contextlib
from typing import Any

import streamlit as st

from dashboard import escape
from dashboard.figures import training
from dashboard.frame import controls, page, runs, work, workers, workspace
from dashboard.parts import chart, levels, networks
from dashboard.storage.database import StorageError
from engine.clustering.method import Method
from engine.clustering.methods import METHODS
from engine.clustering.settings import RunSettings
from engine.core.graph import Graph
from engine.core.scores import CAPTIONS
from engine.core.settings import specs
from engine.drawing.palette import by_cluster
from engine.results.result import Result

PRESET_BUTTONS = {
    "shoal": ("Shoal's defaults", "Put every setting back."),
    "paper": ("The paper's method", "As printed, wherever that is defined."),
}


def settings(graph: Graph) -> None:
    method = METHODS[controls.value(RunSettings, "method")]
    st.button(
        "Train" if method.trains else "Run",
        type="primary",
        icon=":material/play_arrow:",
        width="stretch",
        on_click=runs.request,
        help="It carries on while you look around.",
    )
    in_front = method.main_settings or tuple(specs(method.settings))
    fields: list[tuple[Any, str]] = [(RunSettings, "method"), (RunSettings, "k")]
    fields += [(method.settings, name) for name in in_front] + [(RunSettings, "seed")]
    for first in range(0, len(fields), 2):
        for column, (declared, name) in zip(st.columns(2), fields[first : first + 2], strict=False):
            with column:
                controls.widget(declared, name, disabled=name == "k" and not method.uses_k)
    _device(method)
    others = [name for name in specs(method.settings) if name not in in_front]
    if not others and not method.presets:
        return
    more = st.expander("More settings", key="more settings", on_change="rerun")
    if more.open:  # drawn unseen, they would take a fifth of a classroom server's time
        with more:
            _presets(method)
            for name in others:
                if name == "keep" and method.contracts:
                    runs.keep_control(graph)
                else:
                    controls.widget(method.settings, name)


def outcome(graph: Graph) -> None:
    work.watch(runs.SLOT, lambda history: chart.show(training.losses(history), "live_losses", "Losses so far"))
    result = workspace.result()
    if work.running(runs.SLOT):
        return
    if result is None:
        st.info("Press Train. With K left empty, Shoal chooses it.")
        networks.coloured_network(graph, None, "train_network", height=380)
        return
    page.mark_if_stale(result)
    st.caption(
        f"{escape.markdown(runs.title())}. {result.seconds:.1f} s on the {'GPU' if result.device == 'cuda' else 'CPU'}."
    )
    _effects(result)
    for note in result.notes:
        st.caption(escape.markdown(note))
    if result.history is not None and len(result.history):
        chart.show(training.losses(result.history), "losses", "Losses by epoch")
    with st.container(horizontal=True):
        page.link("Clusters", "Explore the clusters")
        page.link("Attention", "See the attention")
    networks.coloured_network(result.graph, by_cluster(result), "train_network", height=380)
    levels.support(result)


def _device(method: Method) -> None:
    is_cpu_only = "device" not in specs(method.settings) or controls.value(method.settings, "device") == "cpu"
    said = "The CPU is used." if is_cpu_only else workers.automatic_device()
    line = st.empty()  # holds its place while the first worker is starting
    if said:
        line.caption(escape.markdown(said))


def _presets(method: Method) -> None:
    with st.container(horizontal=True):
        for name, changes in method.presets.items():
            label, explanation = PRESET_BUTTONS.get(name, (name.capitalize(), None))
            values = method.settings(**changes).as_dict()
            st.button(label, on_click=controls.write, args=(method.settings, values), help=explanation)


def _effects(result: Result) -> None:
    """What each knob did, and how that changed since the run before."""
    before = _measures_before()
    with st.container(horizontal=True):
        for caption, (value, form, explanation) in _measures(result).items():
            change = (
                f"{value - before[caption][0]:+{form}}" if caption in before and value != before[caption][0] else None
            )
            st.metric(caption, f"{value:{form}}", change, delta_color="off", help=explanation)


def _measures_before() -> dict[str, tuple[float, str, str]]:
    """Remembered, since a large run is slow to load."""
    remembered = st.session_state.setdefault("measures", {})
    earlier = [run for run in workspace.runs().values() if run.number < (workspace.run_number() or 0)]
    if not earlier:
        return {}
    key = earlier[-1].graph, earlier[-1].number
    if key not in remembered:
        with contextlib.suppress(StorageError):  # its file may be damaged, which is no reason to hide this run
            remembered[key] = _measures(workspace.load_run(earlier[-1]))
    return remembered.get(key, {})


def _measures(result: Result) -> dict[str, tuple[float, str, str]]:
    measures = {
        name: (result.scores[key], ".3f", text)
        for key, (name, text) in CAPTIONS.items()
        if key in ("ami", "modularity") and key in result.scores
    }
    if result.contraction:
        measures["ε: core spread"] = (
            result.contraction.core_spread,
            ".2f",
            "The mean distance between two cores. A lower ε spreads them out.",
        )
    if "zeroed_attention" in result.scores:
        measures["α: zeroed"] = (
            result.scores["zeroed_attention"],
            ".0%",
            "The share of edges that a head of the last layer cuts to exactly zero.",
        )
    if result.contraction and result.history is not None and len(result.history):
        measures["η: modularity"] = (
            result.history["modularity"].tail(5).mean(),
            ".3f",
            "The soft modularity of the subgraph at the end of training, which η rewards.",
        )
    return measures
