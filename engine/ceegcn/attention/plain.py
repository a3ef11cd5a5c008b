"""The plain path, from torch-geometric and entmax: the oracle for the kernels, and the route for other devices."""

import torch
from entmax import entmax_bisect
from torch_geometric.utils import scatter, softmax

from engine.ceegcn.attention.neighbourhoods import Neighbourhoods


def attend(
    keys: torch.Tensor, values: torch.Tensor, hoods: Neighbourhoods, alpha: float
) -> tuple[torch.Tensor, torch.Tensor]:
    rows, columns = hoods.rows, hoods.columns.long()
    scores = (keys[rows] * keys[columns]).sum(1) + hoods.bias[:, None]  # (entries, heads)
    # entmax_bisect is silently wrong at α = 1.
    attention = softmax(scores, rows, num_nodes=len(keys)) if alpha == 1 else _entmax(scores, hoods, alpha)
    mixed = scatter(attention[:, :, None] * values[columns][:, None, :], rows, dim_size=len(keys))
    return mixed, attention.detach()


def _entmax(scores: torch.Tensor, hoods: Neighbourhoods, alpha: float) -> torch.Tensor:
    """Rows are padded to the next power of two, not to the longest row, so padding at most doubles the memory."""
    attention = torch.empty_like(scores)
    for width, rows in hoods.rows_by_size([2**power for power in range(31)]):
        entries = hoods.starts[rows, None] + torch.arange(width, device=scores.device)  # (rows, width)
        real = entries < hoods.starts[rows + 1, None]
        padded = scores[entries * real].masked_fill(~real[:, :, None], -torch.inf)
        # entmax_bisect brackets its root by the row's length only along the last dimension.
        attention[entries[real]] = entmax_bisect(padded.transpose(1, 2), alpha).transpose(1, 2)[real]
    return attention
