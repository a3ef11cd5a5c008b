"""From an embedding to memberships: the best of several runs of fuzzy c-means, each followed by the last pass."""

import torch

from engine.core.progress import Progress, Step, silent
from engine.partition import fuzzy
from engine.partition.blockmodel import BlockModel

RUNS = 8
MAX_MEMBERSHIPS = 2**22  # a large graph takes the last pass from only its best few runs


def memberships(
    points: torch.Tensor,
    components: torch.Tensor,
    k: int,
    fuzziness: float,
    random: torch.Generator,
    model: BlockModel | None,
    *,
    runs: int = RUNS,
    anchored: bool = False,
    progress: Progress = silent,
) -> torch.Tensor:
    """(nodes, K). With no `model` there is no last pass.

    `anchored` keeps the embedding's say during it, and in the choice of run.
    """
    progress(Step(0, "Assigning clusters"))
    found = fuzzy.fit(points, components, k, fuzziness, runs, random)
    best = found.cost.argsort(stable=True)[
        : max(1, MAX_MEMBERSHIPS // (len(points) * k)) if model and not anchored else 1
    ]
    barred = fuzzy.outside(found.homes[best], components)
    logs = fuzzy.log_memberships(points, found.centres[best], fuzziness, barred).permute(2, 0, 1).contiguous()
    candidates = logs.clamp_min(-40).exp()
    if model is None:
        return _with_no_empty_cluster(candidates[:, 0])
    progress(Step(0.4, "Assigning clusters"))
    prior = logs if anchored else None if barred is None else logs.where(logs.isinf(), 0.0)
    candidates = model.settle(candidates, prior)
    return _with_no_empty_cluster(candidates[:, model.evidence(candidates).argmax()])


def _with_no_empty_cluster(shares: torch.Tensor) -> torch.Tensor:
    """K clusters were asked for: one that is nobody's first choice takes the node that leans to it most."""
    clusters = shares.argmax(1)
    sizes = torch.bincount(clusters, minlength=shares.shape[1])
    for empty in torch.nonzero(sizes == 0).flatten().tolist():
        node = (shares[:, empty] + 1).where(sizes[clusters] > 1, 0.0).argmax()
        former = int(clusters[node])
        both = shares[node, former] + shares[node, empty]
        shares[node] = shares[node] * 0.5 * (torch.arange(len(sizes), device=sizes.device) != former)
        shares[node, empty], shares[node, former] = 0.5 + both / 8, both * 3 / 8
        clusters[node] = empty
        sizes[former] -= 1
    return shares
