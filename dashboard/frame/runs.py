"""Between the controls and `engine.cluster`."""

from typing import Any

import streamlit as st

from dashboard.frame import controls, work, workspace
from engine.ceegcn.settings import ContractionSettings
from engine.clustering import cluster
from engine.clustering.methods import METHODS
from engine.clustering.settings import RunSettings
from engine.core.graph import Graph
from engine.core.settings import specs
from engine.results.result import Result

SLOT = "train"


def settings(method: str | None = None) -> dict[str, Any]:
    """The arguments of `engine.cluster` as the controls stand, for the chosen method or another."""
    run = controls.read(RunSettings).as_dict() | ({"method": method} if method else {})
    return run | controls.read(METHODS[run["method"]].settings).as_dict()


def start(graph: Graph) -> None:
    chosen = settings()
    work.start(SLOT, f"Running {METHODS[chosen['method']].title}", workspace.add_run, cluster, graph, **chosen)


def request() -> None:
    """A button's callback. The run starts with the page, once the controls that changed with the click have too."""
    st.session_state["run requested"] = True


def start_if_requested() -> None:
    if st.session_state.pop("run requested", False) and (graph := workspace.graph()):
        start(graph)


def show(number: int) -> None:
    """Go back to a run: its graph, its settings and its result."""
    result = workspace.runs()[number]
    for declared in (RunSettings, METHODS[result.method].settings):
        controls.write(declared, {name: result.settings[name] for name in specs(declared)})
    workspace.set_graph(result.graph)
    workspace.show_run(number)


def adopt(result: Result) -> None:
    """Add a run that was made elsewhere, and go to it."""
    workspace.add_run(result)
    show(max(workspace.runs()))


def why_stale(result: Result) -> str | None:
    if not workspace.is_current(result.graph):
        return "the graph has changed since this run"
    now = settings()
    changed = [name for name in now if now[name] != result.settings.get(name)]
    if "method" in changed:
        return "the method has changed since this run"
    return f"{', '.join(changed)} changed since this run" if changed else None


def title(number: int) -> str:
    """Such as "Run 3: CeeGCN, K = 4, alpha 1.8"."""
    result = workspace.runs()[number]
    method = METHODS[result.method]
    changed = [
        f"{name} {result.settings[name]}"
        for name, spec in specs(method.settings).items()
        if result.settings[name] != spec.default
    ]
    seed = [f"seed {result.settings['seed']}"] if result.settings["seed"] else []
    shown = changed if len(changed) <= 3 else [f"{len(changed)} settings changed"]
    return ", ".join([f"Run {number}: {method.title}", f"K = {result.k}", *shown, *seed])


def keep_control(graph: Graph) -> None:
    """The slider for the share of nodes kept, which a threshold overrides."""
    now = controls.read(ContractionSettings)
    shown = max(round(now.share_kept(graph.n_nodes), 2), 0.01)
    controls.widget(ContractionSettings, "keep", shown, disabled=now.threshold is not None)
