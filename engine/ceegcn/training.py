"""Training on the contracted subgraph (the paper's Algorithm 1)."""

import time
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch.nn.utils import parameters_to_vector

from engine.ceegcn.losses import ContrastiveLoss, soft_modularity
from engine.ceegcn.model import AttentionNetwork, centred_unit, neighbourhoods, with_self_loops
from engine.ceegcn.settings import CeeGCNSettings
from engine.core.errors import InputError
from engine.core.graph import entry_rows, induced
from engine.core.progress import Progress, Step
from engine.numerics.adam import Adam
from engine.numerics.device import Sparse, floats
from engine.partition import fuzzy
from engine.partition.starts import Points, random_starts

CENTRE_STEPS = 3
MAX_CENTRES = 64  # the modularity loss needs no finer clusters than these, and its cost grows with them
SCALE = 2.0  # the contrastive loss sees rows of this length; at 1 it is nearly linear, and the embedding collapses
SLOW_MIXING = 0.1  # of the learning rate, for W₂ where nodes have features: at the full rate it forgets them
CHECKPOINTS = 10
SECONDS_BETWEEN_CURVES = 0.25  # reading the losses makes the host wait for a GPU, so it is done seldom


class Trained(NamedTuple):
    history: pd.DataFrame
    checkpoints: dict[str, np.ndarray]  # "checkpoint.5" holds the layers' parameters after 5 epochs, for replays


def train(
    network: AttentionNetwork,
    weights: sparse.csr_array,
    kept: np.ndarray,
    k: int,
    settings: CeeGCNSettings,
    random: torch.Generator,
    progress: Progress,
) -> Trained:
    losses = torch.zeros(settings.epochs, 2, device=random.device)
    if settings.epochs == 0:
        return Trained(_history(losses, settings.eta), {})
    objective = _Objective(network, weights, kept, k, settings, random)
    optimiser = Adam(network.parameters(), settings.learning_rate, slowed=_slowed(network))
    checkpoints, curves, drawn_at = {}, None, 0.0
    for epoch in range(settings.epochs):
        if epoch % -(-settings.epochs // CHECKPOINTS) == 0:
            checkpoints[f"checkpoint.{epoch}"] = parameters_to_vector(network.layers.parameters()).detach()
        contrastive, modularity = objective()
        optimiser.descend(contrastive - settings.eta * modularity)
        losses[epoch] = torch.stack([contrastive, modularity]).detach()
        if time.monotonic() - drawn_at > SECONDS_BETWEEN_CURVES:
            curves, drawn_at = _history(losses[: epoch + 1], settings.eta), time.monotonic()
        progress(Step((epoch + 1) / settings.epochs, "Training", curves))
    if not losses.isfinite().all():
        raise InputError("Training diverged. Lower the learning rate.")
    return Trained(_history(losses, settings.eta), {name: vector.cpu().numpy() for name, vector in checkpoints.items()})


def _slowed(network: AttentionNetwork) -> list[float]:
    """Each parameter's share of the learning rate."""
    has_features = network.attributes.numel() > 0
    return [SLOW_MIXING if has_features and name.endswith("w2") else 1.0 for name, _ in network.named_parameters()]


class _Objective:
    """One epoch's forward pass. It carries the cluster centres, and the refined weights if they accumulate."""

    def __init__(
        self,
        network: AttentionNetwork,
        weights: sparse.csr_array,
        kept: np.ndarray,
        k: int,
        settings: CeeGCNSettings,
        random: torch.Generator,
    ) -> None:
        subgraph = induced(weights, kept)
        if subgraph.nnz == 0:
            raise InputError("The contraction left no edge to train on. Lower the threshold or keep more nodes.")
        looped = with_self_loops(subgraph, settings.self_loop)
        self.network, self.settings, self.random, self.k = network, settings, random, min(k, len(kept), MAX_CENTRES)
        self.kept = torch.tensor(kept, device=random.device)
        self.hoods = neighbourhoods(looped, settings.weight_factor, random.device)
        self.weights = floats(looped.data * (entry_rows(looped) != looped.indices), random.device)
        self.contrastive = ContrastiveLoss(subgraph, random)
        self.centres: torch.Tensor | None = None

    def __call__(self) -> tuple[torch.Tensor, torch.Tensor]:
        features = self.network.inputs().index_select(0, self.kept)
        noise = torch.randn(features.shape, generator=self.random, device=features.device)
        output = self.network(
            features.add(noise, alpha=self.settings.input_noise / features.shape[1] ** 0.5), self.hoods
        )
        points = centred_unit(output.embedding)
        contrastive = self.contrastive(output.embedding if self.settings.scoring == "dot" else points * SCALE)
        return contrastive, soft_modularity(self._refined(output.attention), self._memberships(points))

    def _memberships(self, points: torch.Tensor) -> torch.Tensor:
        fixed, m = points.detach(), self.settings.fuzziness
        if self.centres is None:
            self.centres = random_starts(Points(fixed, torch.zeros_like(self.kept)), self.k, 1, self.random)[0]
        self.centres = fuzzy.advance(fixed, self.centres, m, CENTRE_STEPS)
        return fuzzy.log_memberships(points, self.centres, m)[0].exp().T.contiguous()

    def _refined(self, attention: torch.Tensor) -> Sparse:
        """Eq. 11."""
        refined = self.weights
        if self.settings.refinement != "none":
            refined = refined * self.hoods.both_ways(attention)
        if self.settings.refinement == "cumulative":
            self.weights = refined / refined.max().clamp_min(1e-30)  # modularity ignores the scale; float32 does not
        return Sparse(self.hoods.starts, self.hoods.columns, refined)


def _history(losses: torch.Tensor, eta: float) -> pd.DataFrame:
    contrastive, modularity = losses.cpu().numpy().T.astype(float)
    return pd.DataFrame(
        {
            "epoch": np.arange(1, len(losses) + 1),
            "loss": contrastive - eta * modularity,
            "contrastive": contrastive,
            "modularity": modularity,
        }
    )
