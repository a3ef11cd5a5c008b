"""The files that a timeline can be written as. The dashboard and `shoal timeline` offer the same ones."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from engine.core.display import printable
from engine.core.safe_csv import to_csv
from engine.core.shortening import shortened
from engine.drawing import alluvial, palette
from engine.exports import pictures
from engine.exports.saved import save_timeline
from engine.temporal.history import Timeline

BACKING = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 1.5}  # of a name
MAX_TICKS = 10


def _saved(days: Timeline) -> bytes:
    save_timeline(days, buffer := io.BytesIO())
    return buffer.getvalue()


def _events(days: Timeline) -> bytes:
    return to_csv(days.events.assign(others=days.happenings["others"]))


def _alluvial(days: Timeline, *, kind: str) -> bytes:
    blocks, ribbons = days.alluvial()

    def draw(axes: Any) -> None:
        shades = [palette.colour(cluster) for cluster in ribbons["from_cluster"]]
        pictures.fill(axes, alluvial.ribbon_outlines(ribbons), shades, alpha=0.4)
        shades = [palette.colour(cluster) for cluster in blocks["cluster"]]
        axes.bar(blocks["period"], blocks["nodes"], alluvial.BLOCK_WIDTH, blocks["top"], color=shades)
        for block in alluvial.labelled_blocks(blocks).itertuples():
            name = printable(shortened(days.name_of(block.cluster)))
            axes.text(block.period + alluvial.BLOCK_WIDTH, block.middle, name, va="center", fontsize=8, bbox=BACKING)
        ticks = np.arange(0, len(days.captions), len(days.captions) // MAX_TICKS + 1)
        axes.set_xticks(ticks, [days.captions[tick].replace(" ", "\n") for tick in ticks], fontsize=8)
        axes.set_yticks([])
        axes.spines[:].set_visible(False)
        axes.invert_yaxis()

    return pictures.drawn(draw, days.graph.title, "", kind, (10, 5.5))


FILES: dict[str, tuple[str, Callable[[Timeline], bytes]]] = {
    "timeline.zip": ("The timeline and its graph, to open again.", _saved),
    "memberships.csv": ("Each node's cluster in each period.", lambda days: to_csv(days.nodes)),
    "events.csv": ("Births, deaths, merges and splits.", _events),
    "moves.csv": ("Who changed cluster, and when.", lambda days: to_csv(days.moves)),
    "flows.csv": ("How many nodes went from each cluster to each.", lambda days: to_csv(days.flows)),
    "periods.csv": ("Each period's edges, clusters and modularity.", lambda days: to_csv(days.periods)),
    "alluvial.svg": ("The alluvial diagram.", partial(_alluvial, kind="svg")),
    "alluvial.png": ("The same at 200 dots an inch.", partial(_alluvial, kind="png")),
}


def timeline_file(days: Timeline, name: str) -> bytes:
    return FILES[name][1](days)
