"""GraphML and GEXF, with the clusters, colours and positions under the names that Gephi reads."""

from typing import Any

import numpy as np

from engine.drawing import palette
from engine.drawing.layout import all_positions
from engine.exports.markup import render, xml_text
from engine.results.result import Result

SCALE = 1000  # Gephi's units


def graphml(result: Result) -> bytes:
    return render("graph.graphml", **_contents(result))


def gexf(result: Result) -> bytes:
    return render("graph.gexf", **_contents(result))


def _contents(result: Result) -> dict[str, Any]:
    """Rows go straight into a template: networkx's writers take seconds for each hundred thousand edges."""
    graph = result.graph
    ids = np.array([xml_text(text) for text in graph.ids], dtype=object)
    x, y = (SCALE * all_positions(graph.adjacency)).round(1).T
    nodes = result.nodes.assign(title=graph.display_names, x=x, y=y, truth=graph.labels)
    nodes["rgb"] = [tuple(bytes.fromhex(colour[1:])) for colour in palette.by_cluster(result).node_colours]
    measures = result.edges.filter(["attention", "refined_weight", "noise_score"]).dropna(axis="columns")
    source, target, weight = graph.edges
    return {
        "nodes": nodes.itertuples(),
        "measures": list(measures),
        "edges": zip(
            ids[source], ids[target], weight.tolist(), measures.to_numpy(float).round(9).tolist(), strict=True
        ),
    }
