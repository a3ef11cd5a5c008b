"""The files that a result can be written as. The dashboard and `shoal cluster` offer the same ones."""

import pkgutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from engine.core.errors import InputError
from engine.core.progress import Progress, Step, silent
from engine.core.result import Result
from engine.drawing.projection import UmapSettings


class Export(NamedTuple):
    description: str
    writer: str  # module:function within this package; named, so that listing the files loads no plotting library
    needs: str | None = None  # the optional part of a result that it shows


EXPORTS = {
    "run.zip": Export("The whole run, to open again without retraining.", "text:saved_run"),
    "nodes.csv": Export("Each node's cluster and confidence.", "text:node_table"),
    "edges.csv": Export("Each edge's weight, attention and noise score.", "text:edge_table"),
    "scores.json": Export("The scores and the settings.", "text:scores"),
    "graph.graphml": Export("The graph with clusters and positions, for Gephi or Cytoscape.", "graph_files:graphml"),
    "graph.gexf": Export("The same, in Gephi's own format.", "graph_files:gexf"),
    "network.svg": Export("The network by cluster, with a legend.", "pictures:network_svg"),
    "network.png": Export("The same at 200 dots an inch.", "pictures:network_png"),
    "embedding.svg": Export("The embedding by cluster, with a legend.", "pictures:embedding_svg", "embedding"),
    "embedding.png": Export("The same at 200 dots an inch.", "pictures:embedding_png", "embedding"),
    "report.html": Export("Scores, figures and cluster profiles in one page that works offline.", "report:report"),
    "repeat.py": Export("A Python script that repeats the run.", "text:script"),
}


def available(result: Result) -> list[str]:
    return [name for name, kind in EXPORTS.items() if kind.needs is None or getattr(result, kind.needs) is not None]


def export(result: Result, name: str, umap: UmapSettings | None = None) -> bytes:
    """One of `EXPORTS`. Pictures of the embedding use `umap`, or else PCA."""
    if name not in available(result):
        raise InputError(f"This run can be written as {', '.join(available(result))}, but not as {name}.")
    writer = pkgutil.resolve_name(f"{__name__}.{EXPORTS[name].writer}")
    return writer(result, umap) if name.startswith(("embedding", "report")) else writer(result)


def write_exports(
    result: Result,
    folder: str | Path,
    names: Iterable[str] | None = None,
    umap: UmapSettings | None = None,
    progress: Progress = silent,
) -> None:
    names = list(names or available(result))
    Path(folder).mkdir(parents=True, exist_ok=True)
    for done, name in enumerate(names):
        progress(Step(done / len(names), f"Writing {name}"))
        (Path(folder) / name).write_bytes(export(result, name, umap))
