"""The fused path: buffers, padding and gradients, written once. Only the three kernels differ by device."""

from types import ModuleType
from typing import Any

import torch
from torch.nn import functional

from engine.ceegcn.attention.neighbourhoods import Neighbourhoods
from engine.ceegcn.attention.shape import HEADS, MIN_A, VALUE_BLOCK
from engine.numerics.launch import buffer


def attend(
    kernels: ModuleType, keys: torch.Tensor, values: torch.Tensor, hoods: Neighbourhoods, alpha: float
) -> tuple[torch.Tensor, torch.Tensor]:
    heads = keys.shape[2]
    if heads > HEADS:
        parts = [attend(kernels, part, values, hoods, alpha) for part in keys.split(HEADS, 2)]
        return torch.cat([part[0] for part in parts], 1), torch.cat([part[1] for part in parts], 1)
    if heads < HEADS:
        mixed, attention = attend(kernels, functional.pad(keys, (0, HEADS - heads)), values, hoods, alpha)
        return mixed[:, :heads], attention[:, :heads]
    blocks, attention = _Fused.apply(keys.contiguous(), values.contiguous(), kernels, hoods, max(alpha - 1, MIN_A))
    return blocks.transpose(1, 2).flatten(2), attention


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, keys: torch.Tensor, values: torch.Tensor, kernels: ModuleType, hoods: Neighbourhoods, a: float
    ) -> tuple[torch.Tensor, torch.Tensor]:
        nodes, width = values.shape
        attention = buffer(values, len(hoods.columns), HEADS)
        mixed = buffer(values, nodes, width // VALUE_BLOCK, HEADS, VALUE_BLOCK)
        kernels.forward(hoods, a, keys, values, attention, mixed)
        context.save_for_backward(keys, values, attention)
        context.mark_non_differentiable(attention)
        context.set_materialize_grads(False)
        context.constants = kernels, hoods, a
        return mixed, attention

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        keys, values, attention = context.saved_tensors
        kernels, hoods, a = context.constants
        d_mixed = gradients[0].contiguous()
        d_scores, d_keys, d_values = (buffer(values, *tensor.shape) for tensor in (attention, keys, values))
        kernels.backward_scores(hoods, a, values, attention, d_mixed, d_scores)
        kernels.backward_inputs(hoods, keys, attention, d_mixed, d_scores, d_keys, d_values)
        return d_keys, d_values, None, None, None
