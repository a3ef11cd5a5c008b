"""The graph as a pyvis page, with nodes that can be dragged. It needs no network and runs no physics."""

import numpy as np
from jinja2 import Environment, FileSystemLoader

from dashboard.files import ASSETS
from engine.core.graph import Graph
from engine.drawing.layout import Drawing, marker_sizes
from engine.drawing.palette import FAINT_LINE, Colouring

MAX_NAMED = 80


def network_page(graph: Graph, drawing: Drawing, colouring: Colouring, selection: np.ndarray) -> str:
    from pyvis.network import Network  # loads IPython, which takes half a second

    network, nodes = Network(cdn_resources="in_line"), drawing.nodes
    network.templateEnv = Environment(loader=FileSystemLoader([ASSETS, network.template_dir]))
    network.path = "network.html"
    selected = np.isin(nodes, selection)
    named = selected if 0 < selected.sum() <= MAX_NAMED else np.full(len(nodes), len(nodes) <= MAX_NAMED)
    columns = (
        graph.display_names[nodes],
        colouring.node_names[nodes],
        colouring.node_colours[nodes],
        marker_sizes(graph, nodes),
    )
    # Filled directly: pyvis's add_edge takes time quadratic in the edges.
    network.nodes = [
        {
            "id": number,
            "x": round(300 * float(drawing.xy[number, 0]), 1),
            "y": round(-300 * float(drawing.xy[number, 1]), 1),
            "title": f"{name}\n{group}" if colouring.title else name,
            "label": name if named[number] else "",
            "color": str(colour),
            "size": round(float(size) * (0.9 if selected[number] else 0.6), 1),
            "opacity": 1 if selected[number] or not selected.any() else 0.25,
        }
        for number, (name, group, colour, size) in enumerate(zip(*columns, strict=True))
    ]
    network.edges = [
        {"from": one, "to": other} for one, other in zip(drawing.source.tolist(), drawing.target.tolist(), strict=True)
    ]
    network.options = {
        "physics": {"enabled": False},
        "layout": {"improvedLayout": False},
        "interaction": {"tooltipDelay": 80, "zoomSpeed": 0.5},
        "nodes": {"shape": "dot", "borderWidth": 0, "font": {"size": 13, "color": "#7d8b93"}},
        "edges": {
            "smooth": False,
            "width": 0.6,
            "color": {"color": FAINT_LINE, "highlight": "#7d8b93", "inherit": False},
        },
    }
    return network.generate_html()
