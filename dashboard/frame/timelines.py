"""The open graph's timelines, which the library keeps as studies."""

from dataclasses import replace

from dashboard.frame import controls, runs, workspace
from dashboard.frame.state import tab
from dashboard.frame.studies import Study
from engine.core.graph import Graph
from engine.results.result import Result
from engine.temporal.history import History
from engine.temporal.settings import TimelineSettings

KIND = "timeline"


def study() -> Study:
    """As the controls stand."""
    chosen = controls.read(TimelineSettings)
    return Study(KIND, f"Timeline by {chosen.every}" if chosen.every else "Timeline", chosen.as_dict())


def shown() -> History | None:
    entry = study().shown()
    with workspace.reporting():
        return tab().library.load_study(entry) if entry else None
    return None


def rename_cluster(cluster: int, name: str) -> None:
    with workspace.reporting():
        if (entry := study().shown()) and (history := shown()):
            tab().library.put_study(
                entry, replace(history, cluster_names=history.cluster_names | {cluster: name.strip()})
            )


def adopt(saved: tuple[Graph, Result | None, History | None]) -> None:
    """Keep what `calls.open_saved` found in a file, and go to it."""
    graph, result, history = saved
    if result:
        runs.adopt(result)
    else:
        workspace.set_graph(graph)
    if history and workspace.is_current(graph):
        controls.write(TimelineSettings, history.settings)
        with workspace.reporting():
            tab().library.put_study(replace(study().new_entry(), page="Timeline"), history)
