import numpy as np
import pandas as pd

from engine.core import cache
from tests.graphs import planted


def test_one_changed_cell_changes_the_fingerprint():
    table = pd.DataFrame({"id": np.arange(200_000).astype(str), "weight": np.ones(200_000)})
    edited = table.copy()
    edited.loc[123_456, "weight"] = 2
    assert cache.fingerprint(table) == cache.fingerprint(table.copy()) != cache.fingerprint(edited)
    assert cache.fingerprint(["a", "b"], []) != cache.fingerprint(["a"], ["b"])
    assert cache.fingerprint(planted([9]).adjacency) != cache.fingerprint(planted([9]).adjacency * 2)


def test_a_stage_runs_once_for_equal_content_and_stays_within_its_bound():
    calls = []

    @cache.stage
    def zeros(sizes, *, progress=None):
        calls.append(1)
        return np.zeros(sizes.sum(), np.uint8)

    zeros(np.array([5]), progress=print)
    zeros(np.array([5]))
    assert len(calls) == 1
    for _ in range(2):
        zeros(np.array([cache.MAX_BYTES + 1]))
    assert len(calls) == 3
