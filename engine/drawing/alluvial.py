"""An alluvial diagram's shapes: a column of blocks for each period, and a ribbon for each flow between two."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

BLOCK_WIDTH = 0.14  # as a share of the distance between two periods
GAPS = 0.22  # the share of the fullest column that is left between its blocks
MAX_RIBBONS = 2_500  # the thinnest of any more are left out
CURVE_POINTS = 12


class Alluvial(NamedTuple):
    """Heights are in nodes, and run down from 0."""

    blocks: pd.DataFrame  # period, cluster, nodes, top
    ribbons: pd.DataFrame  # period, which they arrive in; from_cluster, to_cluster, nodes, from_top, to_top


def layout(clusters: np.ndarray, flows: pd.DataFrame) -> Alluvial:
    """`clusters` is (periods, nodes). The `period` of `flows` is a position."""
    period, node = np.nonzero(clusters >= 0)
    blocks = pd.DataFrame({"period": period, "cluster": clusters[period, node]}).value_counts().rename("nodes")
    rank = pd.Series({cluster: place for place, cluster in enumerate(_order(blocks.reset_index(), flows))})
    blocks = blocks.reset_index().sort_values(["period", "cluster"], key=_by(rank), ignore_index=True)
    columns = blocks.groupby("period")["nodes"]
    room = blocks["nodes"] + GAPS * columns.sum().max() / max(columns.size().max() - 1, 1)
    stacked = room.groupby(blocks["period"])
    blocks["top"] = stacked.cumsum() - room + (stacked.sum().max() - stacked.transform("sum")) / 2
    tops, ribbons = blocks.set_index(["period", "cluster"])["top"], flows.nlargest(MAX_RIBBONS, "nodes")
    for end, other, back in (("from", "to", 1), ("to", "from", 0)):
        ribbons = ribbons.sort_values(f"{other}_cluster", key=_by(rank))
        above = ribbons.groupby(["period", f"{end}_cluster"])["nodes"].cumsum() - ribbons["nodes"]
        block = pd.MultiIndex.from_arrays([ribbons["period"] - back, ribbons[f"{end}_cluster"]])
        ribbons[f"{end}_top"] = tops.reindex(block).to_numpy() + above
    return Alluvial(blocks, ribbons)


def ribbon_outlines(ribbons: pd.DataFrame) -> np.ndarray:
    """(ribbons, points, 2)."""
    along = np.linspace(0, 1, CURVE_POINTS)
    period, start, end, nodes = (ribbons[[name]].to_numpy() for name in ("period", "from_top", "to_top", "nodes"))
    x = period - 1 + BLOCK_WIDTH / 2 + along * (1 - BLOCK_WIDTH)
    y = start + (end - start) * (1 - np.cos(np.pi * along)) / 2
    return np.stack([np.hstack([x, x[:, ::-1]]), np.hstack([y, (y + nodes)[:, ::-1]])], axis=2)


def labelled_blocks(blocks: pd.DataFrame, lines: int = 26) -> pd.DataFrame:
    """Each cluster's first block, where its name would not cover that of a larger one. `lines` of text fit."""
    line, reach = (blocks["top"] + blocks["nodes"]).max() / lines, blocks["period"].max() / 7
    firsts = blocks.drop_duplicates("cluster").assign(middle=blocks["top"] + blocks["nodes"] / 2)
    kept: list = []
    for block in firsts.sort_values("nodes", ascending=False, kind="stable").itertuples():
        if all(abs(block.middle - other.middle) > line or abs(block.period - other.period) > reach for other in kept):
            kept.append(block)
    return firsts.loc[[block.Index for block in kept]]


def _by(rank: pd.Series) -> Callable[[pd.Series], pd.Series]:
    return lambda column: column.map(rank) if column.name.endswith("cluster") else column


def _order(blocks: pd.DataFrame, flows: pd.DataFrame) -> list[int]:
    """Clusters that exchange the most nodes go side by side, so that few ribbons cross."""
    chains = {cluster: [cluster] for cluster in sorted(blocks["cluster"].unique())}
    between = flows.groupby(["from_cluster", "to_cluster"])["nodes"].sum().sort_values(ascending=False, kind="stable")
    for one, other in between.index:
        first, second = chains[one], chains[other]
        if first is not second:
            first = first if 2 * first.index(one) >= len(first) - 1 else first[::-1]
            second = second if 2 * second.index(other) <= len(second) - 1 else second[::-1]
            chains |= dict.fromkeys(joined := first + second, joined)
    return list(dict.fromkeys(cluster for chain in chains.values() for cluster in chain))
