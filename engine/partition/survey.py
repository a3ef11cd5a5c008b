"""A first look at a graph, before any training: its partitions at every level, and which weights to believe."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from scipy import sparse, special

from engine.core.graph import edges_of
from engine.core.problem import Problem
from engine.core.progress import Progress, Step, silent
from engine.numerics.leiden.checks import device_for
from engine.numerics.weights import rescaled, with_edge_values, with_values
from engine.partition.learned_weights import SIZES_TRIED_UNWEIGHTED, clusters_better_unweighted, learned_weights
from engine.partition.levels import support_table
from engine.partition.scan import Scan, scan
from engine.partition.trust import log_odds_real

MIN_TRUST = 0.05  # so that a node whose edges all look random still has them
MAX_LEARNED_EDGES = 5_000_000  # learning the weights takes one more run of Leiden, which on the CPU has one core
TRUST_STEPS = 50


class Weighting(NamedTuple):
    rule: str = "balanced"
    edge_trust: bool = True
    learn_weights: bool = True


@dataclass(frozen=True)
class Survey:
    """Everything in it is computed when it is first asked for, which must be inside `using` its device."""

    problem: Problem
    weighting: Weighting
    device: torch.device
    progress: Progress = silent

    @classmethod
    def of(cls, problem: Problem, weighting: Weighting, device: torch.device, progress: Progress) -> "Survey":
        """The one that the problem was posed by, if that is the same and its scan reaches K."""
        first = problem.survey
        if first and first.weighting == weighting and first.scan.reach >= problem.k:
            return first
        return cls(problem, weighting, device, progress)

    @cached_property
    def log_odds(self) -> np.ndarray:
        """That each edge of the whole graph is real."""
        self.progress(Step(0, "Learning which edges to trust"))
        steps = TRUST_STEPS if self.weighting.edge_trust else 0
        return log_odds_real(self._usual, steps, self.problem.seed, self.device)

    @cached_property
    def _usual(self) -> sparse.csr_array:
        return rescaled(self.problem.adjacency, self.weighting.rule)

    @cached_property
    def _raw(self) -> sparse.csr_array:
        return rescaled(self.problem.adjacency, "raw")

    @cached_property
    def trusted_weights(self) -> sparse.csr_array:
        return self._times_trust(edges_of(self._usual).weight)

    @cached_property
    def views(self) -> tuple[sparse.csr_array, ...]:
        """Balancing suits counts but ruins kernels, and trust suits noise but harms trees: so there are two."""
        within, adjacency = self.problem.within, self.problem.adjacency
        if self._are_weights_noise:
            equal = np.ones(adjacency.nnz, np.float32)
            return within(self._times_trust(equal[::2])), within(with_values(adjacency, equal))
        return within(self.trusted_weights), within(self._raw if self.weighting.learn_weights else self._usual)

    @cached_property
    def scan(self) -> Scan:
        arguments = self.views, self.problem.n_components, self.problem.seed, self._leiden_device
        usual = scan(*arguments, progress=self.progress)
        if usual.reach >= self.problem.k:
            return usual
        return scan(*arguments, self.problem.k, progress=self.progress)

    @cached_property
    def _leiden_device(self) -> torch.device | None:
        return device_for(self.views[0], self.device)

    @cached_property
    def _learns_weights(self) -> bool:
        weights = self.problem.adjacency.data
        return self.weighting.learn_weights and len(weights) <= 2 * MAX_LEARNED_EDGES and np.ptp(weights) > 0

    @cached_property
    def _are_weights_noise(self) -> bool:
        if not self._learns_weights or len(self.problem.main) not in SIZES_TRIED_UNWEIGHTED:
            return False
        return clusters_better_unweighted(self.problem.within(self._usual), self.problem.seed)

    @cached_property
    def levels(self) -> pd.DataFrame:
        return support_table(*self.scan)

    @property
    def partitions(self) -> np.ndarray:
        """(runs, all nodes), with −1 outside `main`."""
        whole = np.full((len(self.scan.partitions), self.problem.adjacency.shape[0]), -1, np.int32)
        whole[:, self.problem.main] = self.scan.partitions
        return whole

    @cached_property
    def weights(self) -> sparse.csr_array:
        """Of the whole graph: each edge's trust, times what its weight says about its ends sharing a cluster."""
        if not self._learns_weights:
            return self.trusted_weights
        best = self.scan.fits.loc[self.levels["run"][self.levels["support"].idxmax()]]
        raw, usual = self._raw, self._usual
        if self._are_weights_noise:
            usual = with_values(usual, np.ones(usual.nnz))
        of_raw, of_usual = (edges_of(self.problem.within(weights)).weight for weights in (raw, usual))
        view, seed = self.views[int(best["view"])], self.problem.seed
        knots, worth = learned_weights(view, best["resolution"], of_raw, of_usual, seed, self._leiden_device)
        return self._times_trust(np.interp(np.log(edges_of(raw).weight), knots, worth))

    def _times_trust(self, weights: np.ndarray) -> sparse.csr_array:
        trusted = weights / weights.mean() * (MIN_TRUST + (1 - MIN_TRUST) * special.expit(self.log_odds))
        return with_edge_values(self.problem.adjacency, trusted.astype(np.float32))
