"""One HTML page about a run, with its figures inside it and no script."""

import base64

from engine import explain
from engine.clustering.methods import METHODS
from engine.core.scores import CAPTIONS
from engine.drawing import palette
from engine.drawing.projection import UmapSettings
from engine.exports import maps, pictures
from engine.exports.markup import render
from engine.geography.gathering import vessel_profiles
from engine.results.result import Result

MEMBERS_NAMED = 5


def report(result: Result, umap: UmapSettings | None) -> bytes:
    figures = {"The network by cluster": pictures.network(result, kind="svg")}
    if result.embedding is not None:
        figures["The embedding by cluster"] = pictures.embedding(result, umap, kind="svg")
    profiles = explain.profiles(result).assign(
        colour=palette.by_cluster(result).colours[: result.k],
        central=[list(explain.members(result, cluster)["node"][:MEMBERS_NAMED]) for cluster in range(result.k)],
    )
    if has_map := result.graph.tracks is not None:
        figures = {"Where the clusters gather": maps.picture(result, kind="svg")} | figures
        profiles = profiles.join(vessel_profiles(result.graph, explain.main_clusters(result)), on="cluster")
    return render(
        "report.html",
        result=result,
        method=METHODS[result.method].title,
        has_map=has_map,
        captions=CAPTIONS,
        figures={alt: base64.b64encode(svg).decode() for alt, svg in figures.items()},
        profiles=profiles.itertuples(),
    )
