"""Who attends to whom: a graph with self-loops, laid out for the attention operator."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from scipy import sparse


@dataclass(frozen=True)
class Neighbourhoods:
    """CSR rows. An entry is one direction of an edge, or a self-loop."""

    starts: torch.Tensor  # (nodes + 1) int32
    columns: torch.Tensor  # (entries) int32
    reverse: torch.Tensor  # (entries) int32: the entry that runs the other way
    bias: torch.Tensor  # (entries) added to every head's score
    plans: dict[str, Any] = field(default_factory=dict)  # how each path divides the rows; filled on first use

    @classmethod
    def of(cls, looped: sparse.csr_array, bias: np.ndarray, device: torch.device) -> "Neighbourhoods":
        """`looped` is symmetric, with sorted indices and an entry on every place of its diagonal."""
        numbered = sparse.csr_array(
            (np.arange(looped.nnz, dtype=np.int32), looped.indices, looped.indptr), looped.shape
        )
        indices = (looped.indptr, looped.indices, numbered.tocsc().data)
        starts, columns, reverse = (torch.tensor(array, dtype=torch.int32, device=device) for array in indices)
        return cls(starts, columns, reverse, torch.tensor(bias, dtype=torch.float32, device=device))

    @property
    def sizes(self) -> torch.Tensor:
        return self.starts.diff()

    @property
    def rows(self) -> torch.Tensor:
        return torch.repeat_interleave(self.sizes.long(), output_size=len(self.columns))

    def both_ways(self, values: torch.Tensor) -> torch.Tensor:
        """For each entry, the mean of its value and its reverse's."""
        return (values + values.index_select(0, self.reverse)) / 2

    def rows_by_size(self, widths: list[int]) -> list[tuple[int, torch.Tensor]]:
        """Each row under the first of the rising `widths` that it fits in, or else under the last."""
        bucket = torch.bucketize(self.sizes, self.sizes.new_tensor(widths[:-1]))
        buckets = [(width, torch.nonzero(bucket == number).flatten()) for number, width in enumerate(widths)]
        return [(width, rows) for width, rows in buckets if len(rows)]
