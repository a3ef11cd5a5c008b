"""The plain path, from torch and entmax: the oracle for the kernels, and the route for a GPU that cannot run them.

Rows of like size are padded into dense blocks, so no sum is scattered and a run repeats exactly on any device. One
block is held at a time, and is computed again for its gradient.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import torch
from entmax import entmax_bisect

from engine.ceegcn.attention.neighbourhoods import Neighbourhoods
from engine.numerics.rows import add_rows

MAX_BLOCK_ENTRIES = 2**18  # but a block holds at least one row

# Own keys (rows, 1, key width, heads), the neighbours' (rows, size, key width, heads) and the bias (rows, size, 1).
Scoring = Callable[[torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]


def products(own: torch.Tensor, others: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    return (own * others).sum(2) + bias


def attend(
    keys: torch.Tensor, values: torch.Tensor, hoods: Neighbourhoods, alpha: float, scoring: Scoring = products
) -> tuple[torch.Tensor, torch.Tensor]:
    return _InBlocks.apply(keys, values, hoods, alpha, scoring)


class _Block(NamedTuple):
    rows: torch.Tensor
    entries: torch.Tensor  # (rows, size); padding has the number after the last entry
    others: torch.Tensor  # (rows, size); padding has the row's own node
    bias: torch.Tensor  # (rows, size, 1)
    is_padding: torch.Tensor  # (rows, size, 1)

    def inputs(self, keys: torch.Tensor, values: torch.Tensor) -> list[torch.Tensor]:
        return [keys[self.rows], keys[self.others], values[self.others]]

    def attend(self, inputs: list[torch.Tensor], alpha: float, scoring: Scoring) -> tuple[torch.Tensor, torch.Tensor]:
        """mixed (rows, heads, width) and p (rows, heads, size)."""
        own, others, values = inputs
        # entmax_bisect brackets its root by the row's length only along the last dimension.
        scores = scoring(own[:, None], others, self.bias).masked_fill(self.is_padding, -torch.inf).mT
        p = scores.softmax(2) if alpha == 1 else entmax_bisect(scores, alpha)  # which is silently wrong at α = 1
        return p @ values, p


def _blocks(hoods: Neighbourhoods) -> Iterator[_Block]:
    """Rows are padded to the next power of two, not to the longest row, so padding at most doubles the work."""
    if "plain" not in hoods.plans:
        hoods.plans["plain"] = hoods.rows_by_size([2**power for power in range(31)])
    for size, bucket in hoods.plans["plain"]:
        for rows in bucket.split(max(MAX_BLOCK_ENTRIES // size, 1)):
            places = hoods.starts[rows, None] + torch.arange(size, device=rows.device)
            is_padding = places >= hoods.starts[rows + 1, None]
            real = places.masked_fill(is_padding, 0)
            yield _Block(
                rows,
                places.masked_fill(is_padding, len(hoods.columns)),
                torch.where(is_padding, rows[:, None], hoods.columns[real]),
                hoods.bias[real][:, :, None],
                is_padding[:, :, None],
            )


class _InBlocks(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, keys: torch.Tensor, values: torch.Tensor, hoods: Neighbourhoods, alpha: float, scoring: Scoring
    ) -> tuple[torch.Tensor, torch.Tensor]:
        heads = keys.shape[2]
        mixed = values.new_empty(len(values), heads, values.shape[1])
        with_padding = values.new_empty(len(hoods.columns) + 1, heads)
        for block in _blocks(hoods):
            mixed[block.rows], p = block.attend(block.inputs(keys, values), alpha, scoring)
            with_padding[block.entries] = p.mT
        attention = with_padding[:-1]
        context.save_for_backward(keys, values)
        context.mark_non_differentiable(attention)
        context.set_materialize_grads(False)
        context.constants = hoods, alpha, scoring
        return mixed, attention

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        keys, values = (tensor.detach() for tensor in context.saved_tensors)
        hoods, alpha, scoring = context.constants
        if gradients[0] is None:
            return (None,) * 5
        d_keys, d_values = keys.new_zeros(keys.shape), values.new_zeros(values.shape)
        for block in _blocks(hoods):
            inputs = [tensor.requires_grad_() for tensor in block.inputs(keys, values)]
            with torch.enable_grad():
                mixed = block.attend(inputs, alpha, scoring)[0]
            d_own, d_others, d_taken = torch.autograd.grad(mixed, inputs, gradients[0][block.rows])
            add_rows(d_keys, block.rows, d_own)
            add_rows(d_keys, block.others.flatten(), d_others.flatten(0, 1))
            add_rows(d_values, block.others.flatten(), d_taken.flatten(0, 1))
        return d_keys, d_values, None, None, None
