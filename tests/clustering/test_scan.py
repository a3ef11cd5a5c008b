from unittest import mock

import numpy as np
import pandas as pd
import pytest

import engine
from engine.numerics.weights import rescaled
from engine.partition import scan, survey
from tests.graphs import planted


@pytest.mark.parametrize("threads", [3, 16])
def test_the_scan_does_not_depend_on_the_number_of_threads(monkeypatch, threads):
    adjacency = planted([40, 30, 20, 10]).adjacency
    views = tuple(rescaled(adjacency, rule) for rule in ("log", "raw"))

    def on(count):
        monkeypatch.setattr(scan, "thread_count", lambda: count)
        return scan.scan.__wrapped__(views, 1, 0, None)

    alone, together = on(1), on(threads)
    np.testing.assert_array_equal(alone.partitions, together.partitions)
    pd.testing.assert_frame_equal(alone.fits, together.fits)


def test_the_scan_that_chose_k_also_serves_the_training():
    with mock.patch.object(survey, "scan", wraps=scan.scan) as scans:
        assert engine.cluster(planted([30, 30, 30]), epochs=1).k == 3
    assert scans.call_count == 1
