"""Taking and adding rows by index, with sums in a fixed order on every device.

No one operation does so on both. On CUDA `index_put_` sorts its indices, while `index_add_` and the gradient of
`embedding` add atomically. On the CPU it is the other way round.
"""

import torch
from torch.nn import functional


def take_rows(table: torch.Tensor, indices: torch.Tensor) -> torch.Tensor:
    """`table[indices]` for a table of two dimensions, with a gradient that repeats exactly."""
    return functional.embedding(indices, table) if table.is_cpu else table[indices]


def add_rows(table: torch.Tensor, indices: torch.Tensor, rows: torch.Tensor) -> None:
    if table.is_cpu:
        table.index_add_(0, indices, rows)
    else:
        table.index_put_((indices,), rows, accumulate=True)
