"""The network: layers of edge-weight-aware sparse attention (Eq. 3 to 9)."""

from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import nn
from torch.nn import functional

from engine.ceegcn.attention import Neighbourhoods, attend, plain
from engine.ceegcn.attention.shape import KEY_WIDTH
from engine.ceegcn.heads import join_heads
from engine.ceegcn.settings import CeeGCNSettings
from engine.core.graph import entry_rows
from engine.numerics.device import seeded_globally

SHARPNESS = 2.0  # a score is this many cosines; raw products stay so small that entmax would zero nothing
WEIGHT_POWER = 0.5  # at α = 1, attention grows as this power of the weight


class Output(NamedTuple):
    embedding: torch.Tensor  # (nodes, width)
    heads: torch.Tensor  # (entries, heads): each head's attention
    shares: torch.Tensor  # (heads): γ
    keys: torch.Tensor | None  # (nodes, 8, heads), where scores are products of keys

    @property
    def attention(self) -> torch.Tensor:
        return self.heads @ self.shares


def with_self_loops(weights: sparse.csr_array, rule: str) -> sparse.csr_array:
    degrees = np.diff(weights.indptr)
    linked = degrees > 0
    combine = {"max": np.maximum, "min": np.minimum, "mean": np.add}[rule]
    loops = np.ones(len(degrees), np.float32)
    loops[linked] = combine.reduceat(weights.data, weights.indptr[:-1][linked]) / (
        degrees[linked] if rule == "mean" else 1
    )
    return weights + sparse.diags_array(loops, format="csr")


def neighbourhoods(looped: sparse.csr_array, weight_factor: str, device: torch.device) -> Neighbourhoods:
    if weight_factor == "none":
        return Neighbourhoods.of(looped, np.zeros(looped.nnz), device)
    rows = entry_rows(looped)
    if weight_factor == "share":
        return Neighbourhoods.of(looped, looped.data / looped.sum(axis=1)[rows], device)
    largest = np.maximum.reduceat(looped.data, looped.indptr[:-1])
    return Neighbourhoods.of(looped, WEIGHT_POWER * np.log(looped.data / largest[rows]), device)


def unit(rows: torch.Tensor, length: float = 1.0) -> torch.Tensor:
    """Scaled to `length` along the second dimension; zeros stay zeros."""
    return rows * ((rows * rows).sum(1, keepdim=True) + 1e-12).rsqrt().mul(length)


def centred_unit(rows: torch.Tensor, main: torch.Tensor | None = None) -> torch.Tensor:
    """Rows outside `main` have no say in the centre, and become zeros."""
    return unit(rows - rows.mean(0) if main is None else (rows - rows[main].mean(0)) * main[:, None])


class Layer(nn.Module):
    def __init__(self, width: int, settings: CeeGCNSettings, random: torch.Generator) -> None:
        super().__init__()
        self.alpha, self.cosine = settings.alpha, settings.scoring == "cosine"
        self.w1 = nn.Parameter(torch.randn(width, KEY_WIDTH * settings.heads, generator=random) / width**0.5)
        # Near the identity, so that the untrained network already smooths the features and does not scramble them.
        self.w2 = nn.Parameter(torch.eye(width) + 0.02 * torch.randn(settings.heads, width, width, generator=random))
        self.gamma = nn.Parameter(torch.zeros(settings.heads))

    def forward(self, h: torch.Tensor, hoods: Neighbourhoods) -> Output:
        keys = (h @ self.w1).view(len(h), KEY_WIDTH, -1)
        keys = unit(keys, SHARPNESS**0.5) if self.cosine else keys
        mixed, attention = attend(keys, h, hoods, self.alpha)
        shares = self.gamma.softmax(0)
        return Output(join_heads(mixed, self.w2, shares), attention, shares.detach(), keys)


class VanillaLayer(nn.Module):
    """PyG's GAT, for the paper's ablation. GATConv's own sums do not repeat on a GPU, so the plain path does them."""

    def __init__(self, width: int, settings: CeeGCNSettings, random: torch.Generator) -> None:
        from torch_geometric.nn import GATConv  # takes seconds to import

        super().__init__()
        with seeded_globally(int(torch.randint(2**31, (), generator=random))):
            self.gat = GATConv(width, width, settings.heads, concat=False, add_self_loops=False)

    def forward(self, h: torch.Tensor, hoods: Neighbourhoods) -> Output:
        gat = self.gat
        by_head = gat.lin.weight.view(gat.heads, -1, h.shape[1]).mT  # (heads, width, width)
        directions = by_head @ torch.cat([gat.att_dst, gat.att_src]).permute(1, 2, 0)  # (heads, width, 2)
        mixed, attention = plain.attend(torch.einsum("nw,hws->nsh", h, directions), h, hoods, 1.0, self._scores)
        h = (mixed.transpose(0, 1) @ by_head).mean(0) + gat.bias
        return Output(functional.elu(h), attention, h.new_full((gat.heads,), 1 / gat.heads), None)

    def _scores(self, own: torch.Tensor, others: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        return functional.leaky_relu(own[:, :, 0] + others[:, :, 1], self.gat.negative_slope)


class AttentionNetwork(nn.Module):
    """Built on the CPU, so that a seed starts it alike on every device. `attributes` may have no columns."""

    features: torch.Tensor
    attributes: torch.Tensor

    def __init__(
        self, features: np.ndarray, attributes: np.ndarray, settings: CeeGCNSettings, random: torch.Generator
    ) -> None:
        super().__init__()
        with torch.device("cpu"):
            if settings.features == "ids":
                self.features = nn.Parameter(torch.tensor(features))
            else:
                # Not copied, so that the untouched zeros of isolated nodes take no memory.
                self.register_buffer("features", torch.as_tensor(features))
            self.register_buffer("attributes", torch.as_tensor(attributes))
            kind, width = VanillaLayer if settings.scoring == "gat" else Layer, features.shape[1] + attributes.shape[1]
            self.layers = nn.ModuleList(kind(width, settings, random) for _ in range(settings.layers))
        self.centring = settings.scoring != "dot"

    def inputs(self) -> torch.Tensor:
        return torch.cat([self.features, self.attributes], 1) if self.attributes.numel() else self.features

    def forward(
        self, h: torch.Tensor, hoods: Neighbourhoods, main: torch.Tensor | None = None, depth: int | None = None
    ) -> Output:
        """The output of the last layer, or of the one at `depth`, counted from 1."""
        for layer in list(self.layers)[:depth]:
            output = layer(centred_unit(h, main) if self.centring else h, hoods)
            h = output.embedding
        return output
