"""Reading a graph file."""

from pathlib import Path

import numpy as np
import pandas as pd

from engine.graph import Graph


def read_graph(path: str | Path, labels: str | Path | None = None) -> Graph:
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    codes, ids = pd.factorize(np.r_[rows.iloc[:, 0].to_numpy(), rows.iloc[:, 1].to_numpy()])
    weight = rows.iloc[:, 2].astype(float) if rows.shape[1] > 2 else np.ones(len(rows))
    known = dict(pd.read_csv(labels, dtype=str, keep_default_na=False).to_numpy()[:, :2]) if labels else None
    found = known and [known.get(node) for node in ids]
    return Graph.from_edges(ids, codes[: len(rows)], codes[len(rows) :], weight, labels=found, title=Path(path).name)
