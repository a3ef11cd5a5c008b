"""The kernel of `InBatches.best_groups` in Numba. The GPU's is checked against it."""

from typing import Any

import numpy as np
import torch

from engine.numerics.compiling import compiled
from engine.numerics.leiden.in_turn import MIN_GAIN

LANES = 32


def choose(nodes: torch.Tensor, *arguments: torch.Tensor | float) -> None:
    _choose(
        nodes.numpy(), *(item.numpy() if isinstance(item, torch.Tensor) else np.float32(item) for item in arguments)
    )


@compiled(nogil=True, error_model="numpy")
def _choose(
    nodes: Any,
    starts: Any,
    columns: Any,
    weights: Any,
    strengths: Any,
    labels: Any,
    volumes: Any,
    fences: Any,
    luck: Any,
    best: Any,
    penalty: float,
) -> None:
    links = np.zeros(len(labels), np.float32)
    for place, node in enumerate(nodes):
        start, end, own, strength = starts[node], starts[node + 1], labels[node], np.float32(strengths[node])
        for entry in range(start, end):
            links[labels[columns[entry]]] += weights[entry]
        cost = penalty * strength
        best[place] = own
        best_gain = links[own] - cost * np.float32(volumes[own] - strengths[node]) + np.float32(MIN_GAIN) * strength
        for first in range(start, min(start + LANES, end)):
            leader = first
            for entry in range(first + LANES, end, LANES):
                if weights[entry] * luck[columns[entry]] > weights[leader] * luck[columns[leader]]:
                    leader = entry
            group = labels[columns[leader]]
            gain = links[group] - cost * np.float32(volumes[group])
            if gain > best_gain and fences[group] == fences[node]:
                best[place], best_gain = group, gain
        for entry in range(start, end):
            links[labels[columns[entry]]] = 0
