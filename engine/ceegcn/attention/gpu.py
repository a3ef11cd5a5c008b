"""The fused GPU kernels, in Triton. One program takes one row, a tile of entries at a time, so any degree fits.

Rows are launched in buckets by size, each with a tile to match. Nothing is added atomically, so runs repeat exactly.
"""

# Triton reads annotations as its own types, so pointers and numbers go without.
# mypy: allow-untyped-defs

from typing import Any

import torch
import triton
import triton.language as tl

from engine.ceegcn.attention import shape
from engine.ceegcn.attention.neighbourhoods import Neighbourhoods

HEADS = tl.constexpr(shape.HEADS)
KEY_WIDTH = tl.constexpr(shape.KEY_WIDTH)
BLOCK = tl.constexpr(shape.VALUE_BLOCK)
TOLERANCE = tl.constexpr(shape.TOLERANCE)
MAX_STEPS = tl.constexpr(shape.MAX_STEPS)

# Rows up to this size: (entries in a tile of scores, entries in a tile of vectors, warps).
TILES = {16: (16, 4, 1), 128: (64, 8, 2), 2048: (256, 32, 4), 2**31 - 1: (2048, 128, 16)}


def forward(hoods: Neighbourhoods, a: float, keys: torch.Tensor, values: torch.Tensor, *out: torch.Tensor) -> None:
    _launch(_forward, hoods, values.shape[1], a, hoods.bias, keys, values, *out)


def backward_scores(hoods: Neighbourhoods, a: float, values: torch.Tensor, *tensors: torch.Tensor) -> None:
    _launch(_backward_scores, hoods, values.shape[1], a, values, *tensors)


def backward_inputs(hoods: Neighbourhoods, *tensors: torch.Tensor) -> None:
    _launch(_backward_inputs, hoods, tensors[-1].shape[1], hoods.reverse, *tensors)


def _launch(kernel: Any, hoods: Neighbourhoods, width: int, *arguments: Any) -> None:
    if "gpu" not in hoods.plans:
        hoods.plans["gpu"] = hoods.rows_by_size(list(TILES))
    for size, rows in hoods.plans["gpu"]:
        long, short, warps = TILES[size]
        kernel[(len(rows),)](rows, hoods.starts, hoods.columns, *arguments, width, long, short, num_warps=warps)


@triton.jit
def _row(rows, starts):
    row = tl.load(rows + tl.program_id(0))
    return row, tl.load(starts + row).to(tl.int64), tl.load(starts + row + 1).to(tl.int64)


@triton.jit
def _tile(first, end, SIZE: tl.constexpr):
    """A tile's entries, and which of them are in the row."""
    entries = first + tl.arange(0, SIZE)
    return entries, entries < end


@triton.jit
def _by_head(array, entries):
    return array + entries[:, None] * HEADS + tl.arange(0, HEADS)[None, :]  # (tile, heads)


@triton.jit
def _grid(ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    return tl.arange(0, ROWS)[:, None] * COLUMNS + tl.arange(0, COLUMNS)[None, :]


@triton.jit
def _gather_keys(keys, others, inside):
    at = keys + others[:, None, None] * (KEY_WIDTH * HEADS) + _grid(KEY_WIDTH, HEADS)[None, :, :]
    return tl.load(at, inside[:, None, None], 0.0)  # (tile, key width, heads)


@triton.jit
def _gather_values(values, others, block, p, WIDTH: tl.constexpr):
    """Only of the neighbours that some head kept."""
    at = values + others[:, None] * WIDTH + block + tl.arange(0, BLOCK)[None, :]
    return tl.load(at, (tl.max(p, 1) > 0)[:, None], 0.0)  # (tile, block)


@triton.jit
def _weights(scores, top, r, a):
    """w and w / y (see `shape`)."""
    x = (scores - top[None, :]) * (r * a)[None, :]
    kept = x > -1.0
    x = tl.where(kept, x, 0.0)
    # Near α = 1 the rounding of 1 + x would swamp the logarithm, so small x takes the series of log1p.
    s = x / (2.0 + x)
    log1p = tl.where(x > -0.1, 2.0 * s * (1.0 + s * s * (1.0 / 3.0 + s * s * 0.2)), tl.log(1.0 + x))
    w = tl.where(kept, tl.exp(log1p / a), 0.0)
    return w, w / (1.0 + x)


@triton.jit
def _slopes(p, a):
    """g = p^(2−α) on the support."""
    return tl.where(p > 0, tl.exp(tl.log(tl.maximum(p, 1e-35)) * (1.0 - a)), 0.0)


@triton.jit
def _forward(
    rows,
    starts,
    columns,
    a,
    bias,
    keys,
    values,
    attention,
    mixed,
    WIDTH: tl.constexpr,
    LONG: tl.constexpr,
    SHORT: tl.constexpr,
):
    row, start, end = _row(rows, starts)
    own = tl.load(keys + row * (KEY_WIDTH * HEADS) + _grid(KEY_WIDTH, HEADS))
    top, total = tl.full((HEADS,), -1e30, tl.float32), tl.zeros((HEADS,), tl.float32)
    for first in range(start, end, SHORT):
        entries, inside = _tile(first, end, SHORT)
        others = tl.load(columns + entries, inside, 0).to(tl.int64)
        scores = (
            tl.sum(own[None, :, :] * _gather_keys(keys, others, inside), 1)
            + tl.load(bias + entries, inside, 0.0)[:, None]
        )
        tl.store(_by_head(attention, entries), scores, inside[:, None])  # the scores wait where p will go
        top = tl.maximum(top, tl.max(tl.where(inside[:, None], scores, -1e30), 0))
        total += tl.sum(scores, 0)
    tl.debug_barrier()  # other threads of this program read what these wrote

    size = (end - start).to(tl.float32)
    r = tl.maximum(1.0 / (tl.exp(-a * tl.log(size)) - a * (total / size - top)), 1.0)
    step, steps_left = tl.zeros((HEADS,), tl.float32), tl.full((), MAX_STEPS, tl.int32)
    while steps_left > 0:
        r = r / (1.0 - step)
        total, slope = tl.zeros((HEADS,), tl.float32), tl.zeros((HEADS,), tl.float32)
        for first in range(start, end, LONG):
            places, real = _tile(first, end, LONG)
            w, w_over_y = _weights(tl.load(_by_head(attention, places), real[:, None], -1e30), top, r, a)
            total, slope = total + tl.sum(w, 0), slope + tl.sum(w_over_y, 0)
        step = total / slope * (1.0 - r * tl.exp(-a * tl.log(total)))
        steps_left = tl.where(tl.max(step, 0) > TOLERANCE, steps_left - 1, 0)
    for first in range(start, end, LONG):
        places, real = _tile(first, end, LONG)
        w, w_over_y = _weights(tl.load(_by_head(attention, places), real[:, None], -1e30), top, r, a)
        tl.debug_barrier()  # every thread has read a score before any replaces it
        tl.store(_by_head(attention, places), w / total[None, :], real[:, None])
    tl.debug_barrier()

    for block in range(0, WIDTH, BLOCK):
        sums = tl.zeros((HEADS, BLOCK), tl.float32)
        for first in range(start, end, SHORT):
            entries, inside = _tile(first, end, SHORT)
            others = tl.load(columns + entries, inside, 0).to(tl.int64)
            p = tl.load(_by_head(attention, entries), inside[:, None], 0.0)
            sums += tl.sum(p[:, :, None] * _gather_values(values, others, block, p, WIDTH)[:, None, :], 0)
        tl.store(mixed + (row * WIDTH + block) * HEADS + _grid(HEADS, BLOCK), sums)


@triton.jit
def _backward_scores(
    rows,
    starts,
    columns,
    a,
    values,
    attention,
    d_mixed,
    d_scores,
    WIDTH: tl.constexpr,
    LONG: tl.constexpr,
    SHORT: tl.constexpr,
):
    """de = g·dp − g·Σ(g·dp) / Σg"""
    row, start, end = _row(rows, starts)
    total, weighted = tl.zeros((HEADS,), tl.float32), tl.zeros((HEADS,), tl.float32)
    for first in range(start, end, SHORT):
        entries, inside = _tile(first, end, SHORT)
        others = tl.load(columns + entries, inside, 0).to(tl.int64)
        p = tl.load(_by_head(attention, entries), inside[:, None], 0.0)
        dp = tl.zeros((SHORT, HEADS), tl.float32)
        for block in range(0, WIDTH, BLOCK):
            d_own = tl.load(d_mixed + (row * WIDTH + block) * HEADS + _grid(HEADS, BLOCK))
            dp += tl.sum(d_own[None, :, :] * _gather_values(values, others, block, p, WIDTH)[:, None, :], 2)
        tl.store(_by_head(d_scores, entries), dp, inside[:, None])
        g = _slopes(p, a)
        total, weighted = total + tl.sum(g, 0), weighted + tl.sum(g * dp, 0)
    tl.debug_barrier()
    for first in range(start, end, LONG):
        places, real = _tile(first, end, LONG)
        centred = tl.load(_by_head(d_scores, places), real[:, None], 0.0) - (weighted / total)[None, :]
        de = _slopes(tl.load(_by_head(attention, places), real[:, None], 0.0), a) * centred
        tl.debug_barrier()
        tl.store(_by_head(d_scores, places), de, real[:, None])


@triton.jit
def _backward_inputs(
    rows,
    starts,
    columns,
    reverse,
    keys,
    attention,
    d_mixed,
    d_scores,
    d_keys,
    d_values,
    WIDTH: tl.constexpr,
    LONG: tl.constexpr,
    SHORT: tl.constexpr,
):
    row, start, end = _row(rows, starts)
    d_own = tl.zeros((KEY_WIDTH, HEADS), tl.float32)
    for block in tl.static_range(0, WIDTH, BLOCK):
        sums = tl.zeros((HEADS, BLOCK), tl.float32)
        for first in range(start, end, SHORT):
            entries, inside = _tile(first, end, SHORT)
            others = tl.load(columns + entries, inside, 0).to(tl.int64)
            backwards = tl.load(reverse + entries, inside, 0).to(tl.int64)
            if block == 0:
                both = tl.load(_by_head(d_scores, entries), inside[:, None], 0.0)
                both += tl.load(_by_head(d_scores, backwards), inside[:, None], 0.0)
                d_own += tl.sum(both[:, None, :] * _gather_keys(keys, others, inside), 0)
            p = tl.load(_by_head(attention, backwards), inside[:, None], 0.0)[:, :, None]
            at = d_mixed + (others[:, None, None] * WIDTH + block) * HEADS + _grid(HEADS, BLOCK)[None, :, :]
            sums += tl.sum(p * tl.load(at, p > 0, 0.0), 0)
        tl.store(d_values + row * WIDTH + block + tl.arange(0, BLOCK), tl.sum(sums, 0))
    tl.store(d_keys + row * (KEY_WIDTH * HEADS) + _grid(KEY_WIDTH, HEADS), d_own)
