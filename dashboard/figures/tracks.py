"""Vessel tracks and encounters by longitude and latitude. There is no base map, so nothing is fetched."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard import escape
from dashboard.figures import style
from engine.drawing import palette
from engine.drawing.palette import Colouring

LEGEND_ENTRIES = 12


def vessel_map(
    tracks: pd.DataFrame,
    encounters: pd.DataFrame,
    names: np.ndarray,
    colouring: Colouring,
    selection: np.ndarray,
    meetings: pd.DataFrame | None = None,
) -> go.Figure:
    """`tracks` are sorted by node and time. A point's custom data are its node, or the two nodes that met there."""
    west = _west_edge(tracks["lon"].to_numpy())
    tracks, encounters = (table.assign(x=_east_of(west, table["lon"])) for table in (tracks, encounters))
    scatter = style.scatter(len(tracks) + len(encounters))
    node = tracks["node"].to_numpy()
    shades = tracks.assign(group=colouring.groups[node], picked=np.isin(node, selection))
    faded = len(selection) > 0
    lines: list[go.Scatter] = []
    ends: list[go.Scatter] = []
    for (picked, group), part in shades.groupby(["picked", "group"]):
        colour, dim = colouring.colours[group], faded and not picked
        shared = {"legendgroup": str(group), "name": escape.plotly(colouring.names[group])}
        width, opacity = (2, 0.9) if picked and len(selection) < 10 else (1, 0.06 if dim else 0.3)
        line = {"line": {"color": colour, "width": width}, "opacity": opacity, "hoverinfo": "skip", "showlegend": False}
        lines.append(scatter(**_broken(part), mode="lines", **line, **shared))
        last = part.drop_duplicates("node", keep="last")
        ends.append(
            scatter(
                **_points(last, ["node"], [escape.plotly(name) for name in names[last["node"]]]),
                marker={
                    "color": colour,
                    "size": 11 if picked and len(selection) < 10 else 7,
                    "opacity": 0.25 if dim else 1,
                },
                showlegend=len(colouring.names) > 1
                and group < LEGEND_ENTRIES
                and all(end.legendgroup != str(group) for end in ends),
                **shared,
            )
        )
    pairs = zip(names[encounters["source"]], names[encounters["target"]], encounters["time"], strict=True)
    met = scatter(
        **_points(
            encounters,
            ["source", "target"],
            [escape.plotly(f"{a} met {b}, {time:%Y-%m-%d %H:%M}") for a, b, time in pairs],
        ),
        marker={"color": palette.NEUTRAL, "size": 4, "symbol": "diamond", "opacity": 0.25 if faded else 0.7},
        name="Encounter",
    )
    marks = []
    if meetings is not None:
        ring = {"color": palette.WARNING, "size": 16, "symbol": "circle-open", "line": {"width": 2}}
        places = meetings.assign(x=_east_of(west, meetings["lon"]))
        times = [f"{time:%Y-%m-%d %H:%M}" for time in meetings["time"]]
        marks.append(scatter(**_points(places, [], times), marker=ring, name="Where they met"))
    figure = style.figure(
        [*lines, met, *ends, *marks], height=560, x="Longitude (°E)", y="Latitude (°N)", showlegend=True
    )
    stretch = 1 / max(np.cos(np.radians(tracks["lat"].median())), 0.1)  # a kilometre is as long either way
    return figure.update_yaxes(scaleanchor="x", scaleratio=stretch, zeroline=False).update_xaxes(
        zeroline=False, showgrid=True
    )


def _west_edge(lon: np.ndarray) -> float:
    """-180, or 0 if the traffic lies closer together across the date line."""
    return 0.0 if np.ptp(lon % 360) < np.ptp(lon) - 1 else -180.0


def _east_of(west: float, lon: pd.Series) -> pd.Series:
    return (lon - west) % 360 + west


def _broken(tracks: pd.DataFrame) -> dict[str, np.ndarray]:
    """One line for many vessels, with a gap after each and wherever one leaves the picture's edge."""
    gaps = np.flatnonzero((np.diff(tracks["node"]) != 0) | (np.abs(np.diff(tracks["x"])) > 180)) + 1
    return {
        axis: np.insert(tracks[column].to_numpy(np.float32), gaps, np.nan)
        for axis, column in (("x", "x"), ("y", "lat"))
    }


def _points(table: pd.DataFrame, nodes: list[str], texts: list[str]) -> dict[str, object]:
    place = {"x": table["x"].to_numpy(), "y": table["lat"].to_numpy(), "mode": "markers"}
    return place | {"customdata": table[nodes].to_numpy().tolist(), "hovertext": texts, "hoverinfo": "text"}
