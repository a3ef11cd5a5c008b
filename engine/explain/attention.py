"""Looking inside a trained model. Pages name these functions, so torch loads only when one is called."""

import numpy as np
import pandas as pd

from engine.core.result import Result


def attention_table(
    result: Result, nodes: np.ndarray, layer: int | None = None, head: int | None = None, alpha: float | None = None
) -> pd.DataFrame:
    """One row for each of `nodes` and each of its neighbours, itself included; all are positions in the graph.

    Columns: node, neighbour, weight (the input's; empty for the self-loop), score, threshold (scores at or below it
    get zero), attention, softmax (of the same scores). `layer` and `head` count from 1; by default the last layer's
    γ-weighted mean, which has no one threshold. `alpha` applies another α to the same scores.
    """
    from engine.ceegcn import inspection

    return inspection.neighbour_rows(result, nodes, layer, head, alpha)


def replay(result: Result, nodes: np.ndarray) -> dict[int, np.ndarray]:
    """The embedding of `nodes` after several numbers of epochs. Features and edge trust are those of the end."""
    from engine.ceegcn import inspection

    return inspection.embeddings_by_epoch(result, nodes)
