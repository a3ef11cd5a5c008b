"""Where fuzzy c-means starts: the best of several runs of its hard limit, k-means on the unit sphere.

It is written here, not taken from scikit-learn, since it runs on any device and no cluster may span two components.
Centres are (runs, K, width).
"""

import math
from collections.abc import Sequence

import torch
from torch.nn import functional

from engine.numerics.rows import add_rows

STEPS = 12
MIN_SAMPLE, SAMPLE_PER_CLUSTER = 2_500, 25  # random starts are tried on a sample of a large graph
MAX_SEEDED = 2**22  # a random start costs K² times the sample; with many clusters, fewer are tried
MAX_BY_PRODUCT = 32  # clusters; with more, the CPU adds by index sooner
APART = 2.0  # the distance between nodes of different components: as far as any on the sphere


class Points:
    """Unit rows, with each one's component, numbered from 0."""

    def __init__(self, rows: torch.Tensor, components: torch.Tensor) -> None:
        self.rows, self.components = rows, components
        self.n_components = int(components.max()) + 1

    def __getitem__(self, nodes: torch.Tensor) -> "Points":
        return Points(self.rows[nodes], self.components[nodes])

    def centres_of(self, clusters: torch.Tensor, k: int) -> torch.Tensor:
        """From (runs, nodes). A product, since adding by index does not repeat exactly on a GPU."""
        if self.rows.is_cpu and k > MAX_BY_PRODUCT:
            sums = self.rows.new_zeros(len(clusters), k, self.rows.shape[1])
            for of_run, run in zip(sums, clusters, strict=True):
                add_rows(of_run, run, self.rows)
            return functional.normalize(sums, dim=2, eps=1e-30)
        members = self.rows.new_zeros(len(clusters), k, len(self.rows))
        members.scatter_(1, clusters[:, None], 1.0)
        return functional.normalize(members @ self.rows, dim=2, eps=1e-30)

    def barred(self, homes: torch.Tensor) -> torch.Tensor | None:
        """(runs, K, nodes): true where a cluster's home is not the node's component. None on a connected graph."""
        return homes[:, :, None] != self.components if self.n_components > 1 else None

    def nearest(self, centres: torch.Tensor, homes: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Each node's cluster (runs, nodes), and each run's cost."""
        cosines, barred = self.rows @ centres.mT, self.barred(homes)
        closeness, clusters = (cosines if barred is None else cosines.masked_fill_(barred.mT, -APART)).max(2)
        return clusters, (1 - closeness).sum(1)

    def advance(self, centres: torch.Tensor, homes: torch.Tensor, steps: int) -> torch.Tensor:
        for _ in range(steps):
            centres = self.centres_of(self.nearest(centres, homes)[0], centres.shape[1])
        return centres


def best_start(
    points: Points, k: int, runs: int, random: torch.Generator, partitions: Sequence[torch.Tensor] = ()
) -> tuple[torch.Tensor, torch.Tensor]:
    """Centres (1, K, width) and their home components (1, K), from random starts and from `partitions`."""
    starts = [_from_partition(points, groups, k) for groups in partitions if int(groups.max()) + 1 >= k]
    sample = _sample(points, max(MIN_SAMPLE, SAMPLE_PER_CLUSTER * k), random)
    runs = min(runs, MAX_SEEDED // (k * len(sample.rows))) or int(not starts)
    if runs:
        centres, homes = random_starts(sample, k, runs, random)
        best = sample.nearest(centres, homes)[1].argmin(keepdim=True)
        starts.append((centres[best], homes[best]))
    finished = [(points.advance(centres, homes, STEPS // 3), homes) for centres, homes in starts]
    return min(finished, key=lambda start: float(points.nearest(*start)[1]))


def random_starts(points: Points, k: int, runs: int, random: torch.Generator) -> tuple[torch.Tensor, torch.Tensor]:
    """k-means from greedy k-means++, after one seed in each component."""
    rows, components = points.rows, points.components
    distance = rows.new_full((runs, len(rows)), APART)
    every_run, tries = torch.arange(runs, device=rows.device), min(2 + int(math.log(k)), len(rows))
    seeds = []
    for number in range(k):
        chance = distance.clamp_min(1e-9)
        # A race of exponential clocks draws by `chance`. Unlike `multinomial`, it repeats exactly on a GPU.
        clocks = torch.empty_like(chance).exponential_(generator=random).div_(chance)
        if number < points.n_components:
            candidates = clocks.masked_fill_(components != number, torch.inf).argmin(1, keepdim=True)
        else:
            candidates = clocks.topk(tries, largest=False).indices
        apart = 1 - rows[candidates] @ rows.T  # (runs, tries, nodes)
        if points.n_components > 1:
            apart.masked_fill_(components[candidates][:, :, None] != components, APART)
        nearest = torch.minimum(distance[:, None], apart)
        best = nearest.sum(2).argmin(1)
        distance = nearest[every_run, best]
        seeds.append(candidates[every_run, best])
    chosen = torch.stack(seeds, 1)
    return points.advance(rows[chosen], components[chosen], STEPS), components[chosen]


def _from_partition(points: Points, groups: torch.Tensor, k: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The centres of K groups: each component's largest, then the largest of the rest."""
    sizes = torch.bincount(groups)
    homes = torch.zeros_like(sizes).scatter_reduce_(0, groups, points.components, "amax")
    order = sizes.argsort(descending=True, stable=True)
    ranks = torch.arange(len(order), device=order.device)
    firsts = ranks.new_zeros(points.n_components).scatter_reduce_(0, homes[order], ranks, "amin", include_self=False)
    chosen = order[ranks.index_fill(0, firsts, -1).argsort(stable=True)[:k]]
    numbers = torch.full_like(sizes, k).index_copy_(
        0, chosen, ranks[:k]
    )  # the other groups go together, and are cut off
    return points.centres_of(numbers[groups][None], k + 1)[:, :k], homes[chosen][None]


def _sample(points: Points, size: int, random: torch.Generator) -> Points:
    """With a node of every component."""
    if len(points.rows) <= size:
        return points
    order = torch.randperm(len(points.rows), generator=random, device=random.device)
    firsts = order.new_zeros(points.n_components).scatter_reduce_(0, points.components[order], order, "amax")
    return points[torch.cat([firsts, order[:size]])]
