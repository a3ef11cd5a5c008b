"""Looking inside a trained model. Attention by layer and head is not stored, but recomputed on demand."""

import cachetools
import numpy as np
import pandas as pd
import torch
from entmax import entmax_bisect
from torch.nn.utils import vector_to_parameters

from engine.ceegcn.inference import Inference
from engine.ceegcn.model import Network
from engine.ceegcn.settings import CeeGCNSettings
from engine.errors import InputError
from engine.graph import entry_rows
from engine.numerics.weights import with_values
from engine.result import Result
from engine.settings import specs


def attention_table(
    result: Result, nodes: np.ndarray, layer: int | None = None, head: int | None = None, alpha: float | None = None
) -> pd.DataFrame:
    """One row for each of `nodes` and each of its neighbours, itself included; all are positions in the graph.

    Columns: node, neighbour, weight (the input's; empty for the self-loop), score, threshold (scores at or below it
    get zero), attention, softmax (of the same scores). `layer` and `head` count from 1; by default the last layer's
    γ-weighted mean, which has no one threshold. `alpha` applies another α to the same scores.
    """
    inference = _inference(result)
    for name, number in (("layer", layer), ("head", head)):
        if number is not None and not 1 <= number <= result.settings[f"{name}s"]:
            raise InputError(f"{name} must be from 1 up to {result.settings[f'{name}s']}, not {number}.")
    output, looped = inference.output(layer), inference.looped
    mix = output.shares if head is None else torch.eye(len(output.shares))[head - 1]
    shown_alpha = result.settings["alpha"] if alpha is None else specs(CeeGCNSettings)["alpha"].checked(alpha)
    tables = []
    for node in np.atleast_1d(nodes).tolist():
        entries = slice(*looped.indptr[node : node + 2])
        neighbours, attention = looped.indices[entries], output.heads[entries]
        if output.keys is None:  # vanilla GAT is a softmax, so its logarithm is the scores, up to a constant
            scores, shown_alpha = attention.clamp_min(1e-30).log(), alpha or 1
        else:
            scores = (output.keys[node] * output.keys[neighbours]).sum(1) + inference.hoods.bias[entries, None]
        if alpha is not None:
            attention = scores.softmax(0) if alpha == 1 else entmax_bisect(scores.T.double(), alpha).T.float()
        a, weights = shown_alpha - 1, result.graph.adjacency[np.full(len(neighbours), node), neighbours]
        table = {
            "node": node,
            "neighbour": neighbours,
            "weight": np.where(neighbours == node, np.nan, weights),
            "score": (scores @ mix).numpy(),
            "threshold": float((scores @ mix).max() - (attention @ mix).max() ** a / a) if head and a else np.nan,
            "attention": (attention @ mix).numpy(),
            "softmax": (scores.softmax(0) @ mix).numpy(),
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def edge_attention(result: Result) -> tuple[np.ndarray, np.ndarray]:
    """For each edge, the attention that its source pays its target, and that its target pays its source."""
    inference = _inference(result)
    attention, upper = inference.output().attention, entry_rows(inference.looped) < inference.looped.indices
    return attention.numpy()[upper], attention[inference.hoods.reverse].numpy()[upper]


def replay(result: Result, nodes: np.ndarray) -> dict[int, np.ndarray]:
    """The embedding of `nodes` after several numbers of epochs. Features and edge trust are those of the end."""
    inference, frames = _inference.__wrapped__(result), {}  # a copy of its own, as its parameters change
    for name, vector in (result.model or {}).items():
        if name.startswith("checkpoint."):
            vector_to_parameters(torch.tensor(vector), inference.network.layers.parameters())
            frames[int(name.removeprefix("checkpoint."))] = inference.points(inference.output())[nodes].numpy()
    assert result.embedding is not None
    return dict(sorted(frames.items())) | {result.settings["epochs"]: result.embedding[nodes]}


@cachetools.cached(cachetools.LRUCache(1), key=lambda result: result.fingerprint)
def _inference(result: Result) -> Inference:
    if result.model is None:
        raise InputError("Only CeeGCN has attention.")
    settings = CeeGCNSettings(**{name: result.settings[name] for name in specs(CeeGCNSettings)})
    network = Network(result.model["features"], result.model["attributes"], settings, torch.Generator())
    network.load_state_dict({name: torch.tensor(result.model[name]) for name in network.state_dict()})
    weights = with_values(result.graph.adjacency, result.model["trusted_weights"])
    return Inference(network, weights, result.is_main, settings)
