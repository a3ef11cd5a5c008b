"""The files that the page offers and the command writes."""

from collections.abc import Callable

import pandas as pd

from engine.core.safe_csv import to_csv
from engine.hierarchy.tree import Hierarchy

FILES = {
    "coarse_graph.csv": "Coarse graph",
    "membership.csv": "Membership table",
    "tree.nwk": "Tree (Newick)",
    "curves.csv": "Curves",
}


def exports(tree: Hierarchy, size: int, curves: pd.DataFrame) -> dict[str, Callable[[], bytes]]:
    """For each of `FILES`, a function that makes its content."""
    return {
        "coarse_graph.csv": lambda: to_csv(tree.coarse_graph(size).edges),
        "membership.csv": lambda: to_csv(tree.membership(size)),
        "tree.nwk": lambda: tree.newick().encode(),
        "curves.csv": lambda: to_csv(curves),
    }
