"""Running a trained network on the whole graph."""

from typing import Any

import numpy as np
import torch
from scipy import sparse

from engine.ceegcn.model import Network, Output, centred_unit, neighbourhoods, with_self_loops
from engine.ceegcn.settings import CeeGCNSettings
from engine.graph import entry_rows


class Inference:
    """Nodes outside `is_main` have no features, so their attention follows their weights alone."""

    def __init__(
        self, network: Network, weights: sparse.csr_array, is_main: np.ndarray, settings: CeeGCNSettings
    ) -> None:
        device = network.features.device
        self.network, self.looped = network, with_self_loops(weights, settings.self_loop)
        self.hoods = neighbourhoods(self.looped, settings.weight_factor, device)
        self.main = None if is_main.all() else torch.tensor(is_main, device=device)

    @torch.no_grad()
    def output(self, depth: int | None = None) -> Output:
        return self.network(self.network.features, self.hoods, self.main, depth)

    def points(self, output: Output) -> torch.Tensor:
        return centred_unit(output.embedding, self.main)

    def summary(self) -> tuple[torch.Tensor, np.ndarray, float]:
        """The embedding, each edge's attention (the mean of its two directions), and the share that entmax zeroed."""
        output, rows, columns = self.output(), entry_rows(self.looped), self.looped.indices
        both_ways = self.hoods.both_ways(output.attention).cpu().numpy()
        zeros: Any = (output.heads == 0).sum(1, dtype=torch.uint8).cpu().numpy()
        return self.points(output), both_ways[rows < columns], float(zeros[rows != columns].mean() / len(output.shares))
