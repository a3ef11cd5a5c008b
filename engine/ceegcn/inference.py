"""Running a trained network on the whole graph."""

import numpy as np
import torch
from scipy import sparse

from engine.ceegcn.model import AttentionNetwork, Output, centred_unit, neighbourhoods, unit, with_self_loops
from engine.ceegcn.settings import CeeGCNSettings
from engine.core.graph import entry_rows, induced

OWN_ATTRIBUTES = 1.5


class Inference:
    """Nodes outside `is_main` have no features, so their attention follows their weights alone.

    With `nodes`, the network runs on these only, and every output has one row for each of them.
    """

    def __init__(
        self,
        network: AttentionNetwork,
        weights: sparse.csr_array,
        is_main: np.ndarray,
        settings: CeeGCNSettings,
        nodes: np.ndarray | None = None,
    ) -> None:
        device = network.features.device
        if nodes is not None:
            weights, is_main = induced(weights, nodes), is_main[nodes]
        self.network, self.looped = network, with_self_loops(weights, settings.self_loop)
        self.hoods = neighbourhoods(self.looped, settings.weight_factor, device)
        self.main = None if is_main.all() else torch.tensor(is_main, device=device)
        self.nodes = slice(None) if nodes is None else torch.tensor(nodes, device=device)

    @torch.no_grad()
    def output(self, depth: int | None = None) -> Output:
        return self.network(self.network.inputs()[self.nodes], self.hoods, self.main, depth)

    def points(self, output: Output) -> torch.Tensor:
        """What is clustered. A node's own attributes join it again, since the layers blur them with its neighbours'."""
        points = centred_unit(output.embedding, self.main)
        return unit(torch.cat([points, OWN_ATTRIBUTES * self.network.attributes[self.nodes]], 1))


def infer(
    network: AttentionNetwork, weights: sparse.csr_array, is_main: np.ndarray, settings: CeeGCNSettings
) -> tuple[torch.Tensor, np.ndarray, float]:
    """The embedding, each edge's attention (the mean of its two directions), and the share that entmax zeroed.

    Isolated nodes are left out of the layers, which would take some kilobytes for each and learn nothing of it.
    """
    linked = np.flatnonzero(np.diff(weights.indptr))
    has_isolated = len(linked) < len(is_main)
    inference = Inference(network, weights, is_main, settings, linked if has_isolated else None)
    output, rows, columns = inference.output(), entry_rows(inference.looped), inference.looped.indices
    both_ways = inference.hoods.both_ways(output.attention).cpu().numpy()
    zeros = (output.heads == 0).sum(1, dtype=torch.uint8).cpu().numpy()
    points = inference.points(output)
    if has_isolated:
        # NumPy's zeros take no memory until they are written to, unlike torch's.
        whole = torch.from_numpy(np.zeros((len(is_main), points.shape[1]), np.float32)).to(points.device)
        whole[:, output.embedding.shape[1] :] = unit(network.attributes)
        whole[inference.nodes] = points
        points = whole
    return points, both_ways[rows < columns], float(zeros[rows != columns].mean() / len(output.shares))
