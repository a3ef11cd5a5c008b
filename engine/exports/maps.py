"""A run on vessels as a map to publish, and as GeoJSON (RFC 7946) for QGIS."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from engine.core.display import printable
from engine.core.node_columns import joined, plain_table
from engine.drawing import palette, sea
from engine.exports import pictures
from engine.geography import coast, gathering, tracks
from engine.geography.gathering import DECIMALS
from engine.results.result import NODE_COLUMNS, Result


def picture(result: Result, *, kind: str) -> bytes:
    from matplotlib import patheffects

    waters, colouring = _waters(result), palette.by_cluster(result)
    view = waters.view(np.flatnonzero(result.is_main), aspect=1.45)
    scene = waters.scene(view, colouring, waters.hot_spots(result.main_clusters))
    halo = [patheffects.withStroke(linewidth=2.5, foreground="white")]

    def draw(axes: Any) -> None:
        axes.set(facecolor=sea.SEA, xlim=view.x_range, ylim=view.y_range, aspect="equal", xticks=[], yticks=[])
        axes.spines[:].set_color(sea.SHORE)
        for outline in coast.outlines(view):
            pictures.fill(axes, _rings(outline), sea.LAND if outline.is_land else sea.SEA, edgecolor=sea.SHORE)
        for group, points in scene.tracks.groupby(colouring.groups[scene.tracks["node"]]):
            axes.plot(*tracks.broken(points), color=colouring.colours[group], alpha=0.45, linewidth=0.4)
        vessels, spots = scene.vessels, scene.spots
        axes.scatter(vessels["x"], vessels["y"], 4, colouring.node_colours[vessels["node"]], linewidths=0, zorder=3)
        shades = np.array(colouring.colours)[spots["cluster"].to_numpy(int)]
        axes.scatter(
            spots["x"], spots["y"], (0.6 * spots["size"]) ** 2, shades, alpha=0.8, edgecolors="white", zorder=4
        )
        for place in scene.places.itertuples():
            axes.plot(place.x, place.y, ".", color=sea.FAINT_INK, markersize=2)
            style = {"ha": "center", "fontsize": 6.5, "color": sea.FAINT_INK}
            axes.annotate(place.name, (place.x, place.y), (0, 3), textcoords="offset points", **style)
        for spot in spots[spots["label"] != ""].itertuples():
            offset = spot.side * (0.3 * spot.size + 2), 0
            style = {"ha": "left" if spot.side > 0 else "right", "va": "center", "fontsize": 7.5, "weight": "bold"}
            place = {"xy": (spot.x, spot.y), "xytext": offset, "textcoords": "offset points", "zorder": 5}
            axes.annotate(printable(spot.label), **place, **style, color=sea.INK, path_effects=halo)
        ends, y, caption = view.scale_bar()
        axes.plot(ends, [y, y], "|-", color=sea.INK, linewidth=1, zorder=5)
        axes.annotate(caption, (np.mean(ends), y), (0, 4), textcoords="offset points", ha="center", fontsize=8)
        pictures.legend(axes, colouring, np.unique(colouring.groups))

    note = f"Circles are where each cluster meets most. {coast.CREDIT}\n{scene.note}"
    return pictures.drawn(draw, result.graph.title, note, kind, (9, 6.5))


def with_positions(result: Result) -> pd.DataFrame:
    """What the run found of each vessel, and its usual position."""
    return result.node_findings().join(gathering.usual_positions(_waters(result).fixes, result.graph.n_nodes))


def vessels(result: Result) -> bytes:
    return _points(_described(with_positions(result), result).dropna(subset="lat"))


def hot_spots(result: Result) -> bytes:
    spots, colouring = _waters(result).hot_spots(result.main_clusters), palette.by_cluster(result)
    names, colours = (np.array(part)[spots["cluster"].to_numpy(int)] for part in (colouring.names, colouring.colours))
    return _points(spots.assign(cluster_name=names, colour=colours))


def vessel_tracks(result: Result) -> bytes:
    """A vessel's track is broken where it fell silent, and at the date line. One that never moved has none."""
    legs = _waters(result).legs
    points, node = legs[["lon", "lat"]].to_numpy(float).round(DECIMALS), legs["node"].to_numpy()
    steps = np.diff(points, axis=0, prepend=np.nan)
    starts = (np.diff(legs["leg"].to_numpy(), prepend=-1) != 0) | (np.abs(steps[:, 0]) > 180)
    kept = starts | steps.any(1)
    lines: dict[int, list] = {}
    for vessel, line in zip(node[starts], np.split(points[kept], np.flatnonzero(starts[kept])[1:]), strict=True):
        if len(line) > 1:
            lines.setdefault(vessel, []).append(line.tolist())
    table = _described(result.node_findings().filter(["node", "name", "cluster", "cluster_name"]), result)
    return _collection("MultiLineString", lines.values(), table.iloc[list(lines)])


def _described(table: pd.DataFrame, result: Result) -> pd.DataFrame:
    """With each vessel's colour and attributes."""
    coloured = table.assign(colour=palette.by_cluster(result).node_colours)
    return joined(coloured, plain_table(result.graph.attributes), NODE_COLUMNS)


def _waters(result: Result) -> sea.Waters:
    assert result.graph.tracks is not None
    return sea.Waters(result.graph, result.graph.tracks)


def _rings(outline: coast.Outline) -> list[np.ndarray]:
    points = np.column_stack([outline.x, outline.y])
    return [ring[:-1] for ring in np.split(points, np.flatnonzero(np.isnan(outline.x)) + 1) if len(ring) > 3]


def _points(table: pd.DataFrame) -> bytes:
    coordinates = table[["lon", "lat"]].to_numpy(float).round(DECIMALS).tolist()
    return _collection("Point", coordinates, table.drop(columns=["lon", "lat"]))


def _collection(kind: str, coordinates: Iterable[list], properties: pd.DataFrame) -> bytes:
    records = json.loads(properties.to_json(orient="records", date_format="iso"))
    features = [
        {"type": "Feature", "geometry": {"type": kind, "coordinates": where}, "properties": known}
        for where, known in zip(coordinates, records, strict=True)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}, separators=(",", ":")).encode()
