"""One small run of each path, forward and backward, held to the plain path in double precision on the CPU."""

import functools
from collections.abc import Callable

import numpy as np
import torch
from scipy import sparse

from engine.ceegcn.attention import fused, plain
from engine.ceegcn.attention.neighbourhoods import Neighbourhoods
from engine.ceegcn.attention.shape import HEADS, KEY_WIDTH, VALUE_BLOCK
from engine.numerics.checks import Results, require_agreement

HUB_DEGREES = (2100, 300, 40)  # with their leaves, a row for each of the GPU kernels' tiles
ALPHA = 1.55


def fused_kernels(device: str) -> None:
    if device == "cpu":
        from engine.ceegcn.attention import cpu

        _check(functools.partial(fused.attend, cpu), device)
    else:
        from engine.ceegcn.attention import gpu

        with torch.cuda.device(device):
            _check(functools.partial(fused.attend, gpu), device)


def plain_path(device: str) -> None:
    _check(plain.attend, device)


def _check(attend: Callable, device: str) -> None:
    require_agreement(lambda: _run(attend, device, torch.float32), _run(plain.attend, "cpu", torch.float64))


def _run(attend: Callable, device: str, dtype: torch.dtype) -> Results:
    nodes, random = max(HUB_DEGREES) + 1, np.random.default_rng(0)
    hubs = np.repeat(np.arange(len(HUB_DEGREES)), HUB_DEGREES)
    leaves = np.concatenate([np.arange(nodes - degree, nodes) for degree in HUB_DEGREES])
    spokes = sparse.csr_array((np.ones(len(hubs)), (hubs, leaves)), (nodes, nodes))
    looped = sparse.csr_array(spokes + spokes.T + sparse.eye_array(nodes))
    looped.sort_indices()
    hoods = Neighbourhoods.of(looped, random.normal(size=looped.nnz) / 2, torch.device(device))
    keys, values, d_mixed = (
        torch.tensor(random.normal(size=(nodes, *shape)) / 2, dtype=dtype, device=device, requires_grad=True)
        for shape in ((KEY_WIDTH, HEADS), (VALUE_BLOCK,), (HEADS, VALUE_BLOCK))
    )
    mixed, attention = attend(keys, values, hoods, ALPHA)
    d_keys, d_values = torch.autograd.grad(mixed, (keys, values), d_mixed)
    return {"outputs": mixed, "attention weights": attention, "key gradients": d_keys, "value gradients": d_values}
