"""The kernel of `InBatches.best_groups` in Triton. One warp takes one node, a tile of its entries at a time."""

# Triton reads annotations as its own types, so pointers and numbers go without.
# mypy: allow-untyped-defs

import torch
import triton
import triton.language as tl

from engine.numerics.leiden import choice_cpu, in_turn

LANES = tl.constexpr(choice_cpu.LANES)
MIN_GAIN = tl.constexpr(in_turn.MIN_GAIN)


def choose(nodes: torch.Tensor, *arguments: torch.Tensor | float) -> None:
    with torch.cuda.device_of(nodes):  # Triton launches on the current device, of which each thread has its own
        _choose[(len(nodes),)](nodes, *arguments, num_warps=1)


# A batch is a slice of a longer tensor, and each alignment would otherwise be compiled apart.
@triton.jit(do_not_specialize_on_alignment=["nodes", "luck"])
def _choose(nodes, starts, columns, weights, strengths, labels, volumes, fences, luck, best, penalty):
    node = tl.load(nodes + tl.program_id(0))
    start, end, own = tl.load(starts + node), tl.load(starts + node + 1), tl.load(labels + node)

    groups, top = tl.zeros((LANES,), tl.int32) + own, tl.full((LANES,), -1.0, tl.float32)
    for first in range(start, end, LANES):
        inside, others, weight, theirs = _tile(columns, weights, labels, first, end)
        score = weight * tl.load(luck + others, inside, 0.0)
        leads = inside & (score > top)
        groups, top = tl.where(leads, theirs, groups), tl.where(leads, score, top)

    links, own_links = tl.zeros((LANES,), tl.float32), tl.zeros((LANES,), tl.float32)
    for first in range(start, end, LANES):
        inside, others, weight, theirs = _tile(columns, weights, labels, first, end)
        # Summed along the first axis, which the compiler keeps within a thread.
        links += tl.sum(tl.where(theirs[:, None] == groups[None, :], weight[:, None], 0.0), 0)
        own_links += tl.where(theirs == own, weight, 0.0)

    exact = tl.load(strengths + node)
    strength, rest = exact.to(tl.float32), (tl.load(volumes + own) - exact).to(tl.float32)
    cost = penalty * strength
    staying = tl.sum(own_links) - cost * rest + MIN_GAIN * strength
    is_open = (groups != own) & (tl.load(fences + groups) == tl.load(fences + node))
    gains = tl.where(is_open, links - cost * tl.load(volumes + groups).to(tl.float32), staying)
    most, lane = tl.max(gains, 0, return_indices=True)
    chosen = tl.sum(tl.where(tl.arange(0, LANES) == lane, groups, 0))
    tl.store(best + tl.program_id(0), tl.where(most > staying, chosen, own))


@triton.jit
def _tile(columns, weights, labels, first, end):
    """Which lanes are in the row; and their neighbours, weights and the neighbours' groups."""
    entries = first + tl.arange(0, LANES)
    inside = entries < end
    others = tl.load(columns + entries, inside, 0)
    return inside, others, tl.load(weights + entries, inside, 0.0), tl.load(labels + others, inside, -1)
