"""Joining the heads (Eq. 8 and 9): h[i] = Σ_t γ[t] · ELU(mixed[i, t] · W₂[t]).

Written with torch, this makes six passes over nodes × heads × width numbers. A GPU does not mind; on the CPU it costs
more than the attention itself, so there a kernel takes a tile of rows through all of it while they are in the cache.
"""

from typing import Any

import numpy as np
import torch
from numba import prange
from torch.nn import functional

from engine.ceegcn.attention.shape import VALUE_BLOCK
from engine.numerics.lanes import exp, fma, full, load, maximum, store
from engine.numerics.launch import buffer, helper, kernel, launch

TILE = 32  # rows
PARTS = (
    16  # gradients are summed in this many parts whatever the number of threads, so that results do not depend on it
)


def join_heads(mixed: torch.Tensor, w2: torch.Tensor, shares: torch.Tensor) -> torch.Tensor:
    """mixed (nodes, heads, width), w2 (heads, width, width) and shares (heads) give (nodes, width)."""
    return _Fused.apply(mixed.contiguous(), w2, shares) if mixed.is_cpu else plain(mixed, w2, shares)


def plain(mixed: torch.Tensor, w2: torch.Tensor, shares: torch.Tensor) -> torch.Tensor:
    by_head = functional.elu_(torch.bmm(mixed.transpose(0, 1), w2))
    return (shares @ by_head.flatten(1)).view(len(mixed), -1)


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, mixed: torch.Tensor, w2: torch.Tensor, shares: torch.Tensor) -> torch.Tensor:
        joined = buffer(mixed, len(mixed), mixed.shape[2]).zero_()
        launch(_forward, mixed, w2, shares, joined)
        context.save_for_backward(mixed, w2, shares)
        return joined

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, ...]:
        mixed, w2, shares = context.saved_tensors
        d_mixed, d_w2, d_shares = (
            buffer(mixed, *mixed.shape),
            w2.new_zeros(PARTS, *w2.shape),
            w2.new_zeros(PARTS, len(shares), VALUE_BLOCK),
        )
        launch(_backward, mixed, w2, w2.mT.contiguous(), shares, gradients[0].contiguous(), d_mixed, d_w2, d_shares)
        return d_mixed, d_w2.sum(0), d_shares.sum((0, 2))


@helper
def _product(
    left: Any, at: int, down: int, across: int, rows: int, depth: int, right: Any, start: int, width: int, out: Any
) -> None:
    """out (rows, width) = left · right, where left[i, k] is at `at + i · down + k · across`.

    `right` begins at `start`. Four rows at a time keep the multipliers busy; past the end, the last row is done again.
    """
    for row in range(0, rows, 4):
        i0, i1, i2, i3 = row, min(row + 1, rows - 1), min(row + 2, rows - 1), min(row + 3, rows - 1)
        for block in range(0, width, VALUE_BLOCK):
            s0 = s1 = s2 = s3 = full(0.0, VALUE_BLOCK)
            for k in range(depth):
                line, column = load(right, start + k * width + block, VALUE_BLOCK), at + k * across
                s0, s1 = (
                    fma(load(left, column + i0 * down, 1), line, s0),
                    fma(load(left, column + i1 * down, 1), line, s1),
                )
                s2, s3 = (
                    fma(load(left, column + i2 * down, 1), line, s2),
                    fma(load(left, column + i3 * down, 1), line, s3),
                )
            store(out, i0 * width + block, s0)
            store(out, i1 * width + block, s1)
            store(out, i2 * width + block, s2)
            store(out, i3 * width + block, s3)


@helper
def _elu(z: Any) -> tuple[Any, Any]:
    """Its value and its slope."""
    above = maximum(z, 0.0)
    slope = exp(z - above)
    return above + (slope - 1.0), slope


@helper
def _forward_part(part: int, mixed: Any, w2: Any, shares: Any, joined: Any) -> None:
    nodes, heads, width = mixed.shape
    z, last = np.empty(TILE * width, np.float32), nodes * (part + 1) // PARTS
    for first in range(nodes * part // PARTS, last, TILE):
        rows = min(TILE, last - first)
        for head in range(heads):
            _product(
                mixed, (first * heads + head) * width, heads * width, 1, rows, width, w2, head * width * width, width, z
            )
            for at in range(0, rows * width, VALUE_BLOCK):
                so_far = load(joined, first * width + at, VALUE_BLOCK)
                store(joined, first * width + at, fma(_elu(load(z, at, VALUE_BLOCK))[0], shares[head], so_far))


@helper
def _backward_part(
    part: int,
    mixed: Any,
    w2: Any,
    w2_transposed: Any,
    shares: Any,
    d_joined: Any,
    d_mixed: Any,
    d_w2: Any,
    d_shares: Any,
) -> None:
    """The products are recomputed, which is quicker than having stored them."""
    nodes, heads, width = mixed.shape
    d_z, out = np.empty(TILE * width, np.float32), np.empty(max(TILE, width) * width, np.float32)
    last, down = nodes * (part + 1) // PARTS, heads * width
    for first in range(nodes * part // PARTS, last, TILE):
        rows = min(TILE, last - first)
        for head in range(heads):
            corner, matrix, own = (first * heads + head) * width, head * width * width, part * heads + head
            _product(mixed, corner, down, 1, rows, width, w2, matrix, width, out)
            d_share = load(d_shares, own * VALUE_BLOCK, VALUE_BLOCK)
            for at in range(0, rows * width, VALUE_BLOCK):
                value, slope = _elu(load(out, at, VALUE_BLOCK))
                d_h = load(d_joined, first * width + at, VALUE_BLOCK)
                d_share = fma(value, d_h, d_share)
                store(d_z, at, d_h * slope * shares[head])
            store(d_shares, own * VALUE_BLOCK, d_share)
            _product(d_z, 0, width, 1, rows, width, w2_transposed, matrix, width, out)
            for row in range(rows):
                for block in range(0, width, VALUE_BLOCK):
                    store(d_mixed, corner + row * down + block, load(out, row * width + block, VALUE_BLOCK))
            _product(mixed, corner, 1, down, width, rows, d_z, 0, width, out)
            for at in range(0, width * width, VALUE_BLOCK):
                place = own * width * width + at
                store(d_w2, place, load(d_w2, place, VALUE_BLOCK) + load(out, at, VALUE_BLOCK))


@kernel
def _forward(mixed: Any, w2: Any, shares: Any, joined: Any) -> None:
    for part in prange(PARTS):
        _forward_part(np.int64(part), mixed, w2, shares, joined)


@kernel
def _backward(
    mixed: Any, w2: Any, w2_transposed: Any, shares: Any, d_joined: Any, d_mixed: Any, d_w2: Any, d_shares: Any
) -> None:
    for part in prange(PARTS):
        _backward_part(np.int64(part), mixed, w2, w2_transposed, shares, d_joined, d_mixed, d_w2, d_shares)
