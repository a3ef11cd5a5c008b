"""Handing a Scene to the canvas in assets/picture/.

Plotly, ECharts and deck.gl each lack one of what it does: 100,000 nodes without a GPU, labels that do not collide,
and neighbours that light up with no trip to the server.
"""

import dataclasses
import threading
from collections.abc import Callable
from typing import Any

import cachetools
import numpy as np
import pandas as pd
import streamlit as st

from dashboard.files import ASSETS
from engine.core.cache import fingerprint
from engine.core.graph import Graph
from engine.core.shortening import shortened
from engine.drawing import columns, edges, palette
from engine.drawing.scene import STYLE, Scene

MAX_TOOLTIP_COLUMNS = 12
MAX_TOOLTIP_TEXT = 120


def _asset(*names: str) -> str:
    return "\n".join((ASSETS / "picture" / name).read_text(encoding="utf-8") for name in names)


_carrier = st.components.v2.component("shoal_graph", js=_asset("carrier.js"))
_canvas = st.components.v2.component(
    "shoal_picture",
    html=_asset("picture.html"),
    css=_asset("picture.css"),
    js=_asset("view.js", "painter.js", "words.js", "pointer.js", "picture.js"),
)


def send_graph(graph: Graph, key: str) -> None:
    """Its edges and columns, which the canvas under `key` waits for. They take no room on the page."""
    _carrier(data=_of_graph(graph), key=f"{key}_graph")


def show(
    scene: Scene,
    key: str,
    alt: str,
    height: int,
    on_pick: Callable[[np.ndarray], None],
    on_save: Callable[[dict[str, Any]], None],
    confidence: np.ndarray | None = None,
) -> None:
    """`height` is for a window 720 pixels high. `on_save` gets the fields of a `Viewpoint`."""
    data = _of_scene(scene, confidence) | {"alt": alt, "height": height}
    data["id"] = fingerprint(data)
    # Zoom and dragged nodes hold for as long as the nodes are laid out in the same way.
    data["view"] = fingerprint(key, scene.graph, scene.settings.layout, scene.places.note, scene.places.xy.shape)
    data["selected"] = _listed(scene.selected)

    def picked() -> None:
        nodes = np.array(st.session_state[key]["picked"] or [], dtype=int)
        on_pick(nodes[(nodes >= 0) & (nodes < scene.graph.n_nodes)])

    _canvas(
        data=data, key=key, on_picked_change=picked, on_saving_change=lambda: on_save(st.session_state[key]["saving"])
    )


def _of_scene(scene: Scene, confidence: np.ndarray | None) -> dict[str, Any]:
    colouring, clusters, kinds = scene.colouring, scene.clusters, scene.line_kinds
    nodes = dict(zip("xyz", scene.places.xy.T, strict=False))
    nodes |= {"radius": scene.radii, "group": colouring.groups.astype(np.int16)}
    if clusters:
        nodes["cluster"] = clusters.groups.astype(np.int16)
    if confidence is not None:
        nodes["confidence"] = confidence.astype(np.float32)
    is_named_on_plot = clusters is not None and bool(scene.titles) and list(colouring.names) == list(clusters.names)
    small_pieces = [key for key in scene.legend if key[0] == len(colouring.names) - 1]  # which get no name on the plot
    counts = scene.edge_style.counts(scene.graph)
    return {
        "graph": scene.graph.fingerprint,
        "nodes": pd.DataFrame(nodes),
        "order": _listed(scene.order),
        "ringed": _listed(scene.ringed),
        "ring_means": scene.ring_means,
        "line_kinds": None if kinds is None else pd.DataFrame({"kind": kinds}),
        "kinds": [
            dataclasses.asdict(kind) | {"count": int(count)}
            for kind, count in zip(scene.edge_style.kinds, counts, strict=True)
        ],
        "colours": [None if colour == palette.FAINT else colour for colour in colouring.colours],  # the theme's own
        "neutral": palette.NEUTRAL,
        "colour_title": colouring.title,
        "group_names": [str(name) for name in colouring.names],
        "cluster_names": clusters and list(clusters.names),
        "legend": small_pieces if is_named_on_plot else scene.legend,
        "titles": [dataclasses.asdict(title) for title in scene.titles],
        "labels_a_megapixel": scene.labels_a_megapixel,
        "has_edges": scene.edge_style is not edges.ONLY_WHEN_LIT,
        "edge_width": scene.settings.edge_width,
        "extent": scene.extent.tolist(),
        "style": STYLE,
        "note": scene.places.note,
    }


@cachetools.cached(cachetools.LRUCache(4), key=lambda graph: graph.fingerprint, lock=threading.Lock())
def _of_graph(graph: Graph) -> dict[str, Any]:
    lines, names = edges.lines(graph.adjacency), pd.Series(graph.display_names, dtype="str")
    own = {"Id": None if graph.names is None else graph.ids, "Label": graph.labels, "Neighbours": graph.degrees}
    facts = [(name, pd.Series(column)) for name, column in own.items() if column is not None]
    if graph.attributes is not None:
        facts += [
            (columns.caption(name), column) for name, column in graph.attributes.iloc[:, :MAX_TOOLTIP_COLUMNS].items()
        ]
    cells = {str(number): _for_tooltips(column) for number, (_, column) in enumerate(facts)}
    end = np.uint16 if graph.n_nodes <= 2**16 else np.int32
    return {
        "id": graph.fingerprint,
        "lines": pd.DataFrame(
            {"source": lines.source.astype(end), "target": lines.target.astype(end), "width": lines.widths}
        ),
        "nodes": pd.DataFrame({"name": _for_tooltips(names), "short": names.map(shortened), **cells}),
        "columns": [name for name, _ in facts],
    }


def _for_tooltips(column: pd.Series) -> pd.Series:
    if pd.api.types.is_float_dtype(column):
        return pd.Series(column.to_numpy(float, na_value=np.nan))
    return columns.as_text(column).str.slice(stop=MAX_TOOLTIP_TEXT).reset_index(drop=True)


def _listed(nodes: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"node": nodes.astype(np.int32)})
