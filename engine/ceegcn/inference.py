"""Running a trained network on the whole graph."""

import numpy as np
import torch
from scipy import sparse

from engine.ceegcn.model import AttentionNetwork, Output, centred_unit, neighbourhoods, unit, with_self_loops
from engine.ceegcn.settings import CeeGCNSettings
from engine.core.graph import entry_rows

OWN_ATTRIBUTES = 1.5


class Inference:
    """Nodes outside `is_main` have no features, so their attention follows their weights alone."""

    def __init__(
        self, network: AttentionNetwork, weights: sparse.csr_array, is_main: np.ndarray, settings: CeeGCNSettings
    ) -> None:
        device = network.features.device
        self.network, self.looped = network, with_self_loops(weights, settings.self_loop)
        self.hoods = neighbourhoods(self.looped, settings.weight_factor, device)
        self.main = None if is_main.all() else torch.tensor(is_main, device=device)

    @torch.no_grad()
    def output(self, depth: int | None = None) -> Output:
        return self.network(self.network.inputs(), self.hoods, self.main, depth)

    def points(self, output: Output) -> torch.Tensor:
        """What is clustered. A node's own attributes join it again, since the layers blur them with its neighbours'."""
        points = centred_unit(output.embedding, self.main)
        return unit(torch.cat([points, OWN_ATTRIBUTES * self.network.attributes], 1))

    def summary(self) -> tuple[torch.Tensor, np.ndarray, float]:
        """The embedding, each edge's attention (the mean of its two directions), and the share that entmax zeroed."""
        output, rows, columns = self.output(), entry_rows(self.looped), self.looped.indices
        both_ways = self.hoods.both_ways(output.attention).cpu().numpy()
        zeros = (output.heads == 0).sum(1, dtype=torch.uint8).cpu().numpy()
        return self.points(output), both_ways[rows < columns], float(zeros[rows != columns].mean() / len(output.shares))
