"""Leiden's batched steps on a device, held to the CPU's; and the choice of where a graph's Leiden runs."""

import numpy as np
import torch
from scipy import sparse

from engine.numerics import gpu
from engine.numerics.checks import Results, require_agreement
from engine.numerics.leiden import Leiden
from engine.numerics.leiden.in_batches import InBatches
from engine.numerics.leiden.in_turn import InTurn

MIN_ENTRIES = 2_000_000  # a run makes a few thousand launches whatever its size, so a smaller graph stays on the CPU
BYTES_AN_ENTRY = 160  # reckoned: two views, eight runs' merged graphs, and the sorting for one more
NODES, CLIQUES = 120, 3  # so that a row takes more than one tile


def device_for(weights: sparse.csr_array, device: torch.device) -> torch.device | None:
    """What to give `Leiden`: a GPU if the graph is large, fits the card, and the kernel has passed its check there."""
    if device.type != "cuda" or weights.nnz < MIN_ENTRIES:
        return None
    # By its whole memory and not what is free, so that the same seed gives the same clusters.
    fits = BYTES_AN_ENTRY * weights.nnz <= torch.cuda.get_device_properties(device).total_memory
    return device if fits and not gpu.kernel_fault(batched_leiden) else None


def batched_leiden(device: str) -> None:
    require_agreement(lambda: _run(torch.device(device)), _run(torch.device("cpu")))


def _run(device: torch.device) -> Results:
    """Devices draw different random numbers, but any run finds the cliques."""
    partition = Leiden(_cliques(), device).partition(1.0, np.random.SeedSequence(0), iterations=1)
    return {"choices of group": _choices(device).float(), "partitions": torch.tensor(partition).float()}


def _choices(device: torch.device) -> torch.Tensor:
    """Whole weights and a penalty that is a power of two leave no choice to rounding."""
    graph, random = InBatches.of(InTurn.of(_cliques()), device), np.random.default_rng(0)
    labels, fences = (torch.tensor(random.integers(count, size=NODES), device=device).int() for count in (NODES, 2))
    luck = torch.tensor(random.random(NODES, np.float32), device=device)
    nodes, volumes = torch.arange(NODES, device=device), graph.volumes(labels, NODES)
    return graph.best_groups(nodes, labels, volumes, fences, luck, 2.0**-12)


def _cliques() -> sparse.csr_array:
    clique, random = np.arange(NODES) % CLIQUES, np.random.default_rng(0)
    links = np.triu((clique[:, None] == clique) | (random.random((NODES, NODES)) < 0.02), 1)
    upper = links * random.integers(1, 5, links.shape)
    return sparse.csr_array(upper + upper.T)
