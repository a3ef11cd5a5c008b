"""A picture as a pyvis page to hand to somebody else. It needs no network and runs no physics."""

from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader

from dashboard.files import ASSETS
from engine.core.shortening import shortened
from engine.drawing.edges import EdgeKind
from engine.drawing.palette import INK, NEUTRAL
from engine.drawing.scene import STYLE, USUAL_SCALE, Scene
from engine.drawing.settings import PaperSettings
from engine.drawing.viewpoint import Viewpoint

MAX_NODES = 5_000  # the foremost; vis-network crawls with more
MAX_EDGES = 8_000
MAX_COLUMNS = 12
SCALE = 900


def network_page(scene: Scene, paper: PaperSettings, viewpoint: Viewpoint) -> bytes:
    from pyvis.network import Network  # loads IPython, which takes half a second

    scene = scene.neighbourhood() if viewpoint.only_neighbourhood else scene
    graph, colouring, nodes = scene.graph, scene.colouring, scene.order[:MAX_NODES]
    network = Network(cdn_resources="in_line", heading=graph.title if paper.title is None else paper.title)
    network.templateEnv = Environment(loader=FileSystemLoader([ASSETS, network.template_dir]))
    keys = [(name, colouring.colours[group]) for group, name, _ in scene.legend]
    keys += [(kind.name, kind.colour or INK) for kind in _kinds(scene, viewpoint).values() if kind.name]
    left_out = f"The largest {MAX_NODES:,} of {len(scene.order):,} nodes." if len(scene.order) > MAX_NODES else ""
    network.templateEnv.globals |= {"keys": keys, "note": f"{left_out} Zoom in for the nodes' names."}
    network.path = "network.html"
    xy = SCALE * viewpoint.flattened(viewpoint.with_moves(scene.places.xy))
    radii, colours = SCALE * scene.radii, colouring.node_colours
    # Filled directly: pyvis's add_edge takes time quadratic in the edges.
    network.nodes = [
        {
            "id": int(node),
            "x": round(float(xy[node, 0]), 1),
            "y": round(float(-xy[node, 1]), 1),
            "title": tip,
            "label": shortened(graph.display_names[node]),
            "color": str(colours[node]),
            "size": round(float(radii[node]), 1),
            "font": {"size": round(0.8 * float(radii[node]), 1)},  # hidden until a zoom makes it readable
        }
        for node, tip in zip(nodes, _tips(scene, nodes), strict=True)
    ]
    network.nodes += [] if viewpoint.only_neighbourhood else _titles(scene, viewpoint)
    network.edges = _edges(scene, viewpoint, nodes)
    network.options = {
        "physics": {"enabled": False},
        "layout": {"improvedLayout": False},
        "interaction": {"tooltipDelay": 80, "zoomSpeed": 0.5, "hover": True},
        "nodes": {"shape": "dot", "borderWidth": 0, "scaling": {"label": {"drawThreshold": 9}}},
        "edges": {"smooth": False, "color": {"hover": INK, "highlight": INK, "opacity": 0.35}},
    }
    return network.generate_html().encode()


def _titles(scene: Scene, viewpoint: Viewpoint) -> list[dict[str, Any]]:
    """The clusters' names, as boxes that can be dragged like nodes."""
    size, boxes = 0.8 * STYLE["title_size"] * SCALE / USUAL_SCALE, []
    for title in scene.titles:
        x, y = SCALE * viewpoint.flattened(np.array([title.xy]))[0]
        look = {"shape": "box", "color": title.colour, "font": {"size": size, "color": title.ink}, "margin": 10}
        boxes.append({"id": f"cluster {title.group}", "x": x, "y": -y, "label": title.text, **look})
    return boxes


def _kinds(scene: Scene, viewpoint: Viewpoint) -> dict[int, EdgeKind]:
    return {number: kind for number, kind in enumerate(scene.edge_style.kinds) if number not in viewpoint.hidden_kinds}


def _edges(scene: Scene, viewpoint: Viewpoint, nodes: np.ndarray) -> list[dict[str, Any]]:
    lines, kinds, groups = scene.lines, _kinds(scene, viewpoint), scene.colouring.groups
    of_lines = np.zeros(len(lines.source), int) if scene.line_kinds is None else scene.line_kinds
    is_drawn = np.isin(lines.source, nodes) & np.isin(lines.target, nodes) & np.isin(of_lines, list(kinds))
    links = []
    for line in np.flatnonzero(is_drawn)[:MAX_EDGES]:
        one, other, kind = int(lines.source[line]), int(lines.target[line]), kinds[of_lines[line]]
        colour = kind.colour or (scene.colouring.colours[groups[one]] if groups[one] == groups[other] else NEUTRAL)
        look = {"width": int(lines.widths[line]) / 10, "color": {"color": colour}, "dashes": kind.is_dashed}
        links.append({"from": one, "to": other, **look})
    return links


def _tips(scene: Scene, nodes: np.ndarray) -> list[str]:
    graph, colouring = scene.graph, scene.colouring
    rows = [[str(name)] for name in graph.display_names[nodes]]
    facts = [(colouring.title, colouring.node_names[nodes])] if colouring.title else []
    if graph.attributes is not None:
        facts += list(graph.attributes.iloc[nodes, :MAX_COLUMNS].astype("str").fillna("").items())
    for name, values in facts:
        for row, value in zip(rows, values, strict=True):
            row += [f"{name}: {value}"] if value else []
    return ["\n".join(row) for row in rows]
