"""The GPU's way to Leiden. Without a GPU its tensors are on the CPU, and its kernel is Numba's or is interpreted."""

import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.sparse import csgraph

import engine
from engine.core.graph import entry_rows
from engine.core.scores import modularity
from engine.numerics.leiden import Leiden, checks, choice_cpu, in_batches
from engine.numerics.leiden.in_turn import INDEX, InTurn, renumber
from engine.numerics.weights import with_values
from engine.partition import survey
from tests.graphs import planted, with_pieces
from tests.kernels import GPU, compiles_for_an_h100

if GPU.type == "cuda":
    pytest.importorskip("triton")


@pytest.fixture(scope="module")
def weights():
    """With rows of more than one tile, and with isolated nodes."""
    graph = engine.example_graph("planted", nodes=1500, clusters=15, mixing=0.4, degree=30)
    return with_pieces(graph, 2, 3).adjacency


@pytest.fixture(autouse=True)
def several_levels_in_batches(monkeypatch):
    monkeypatch.setattr(in_batches, "MIN_ENTRIES", 2000)


def seeded():
    return np.ones(1, np.uint64)


@pytest.mark.parametrize("resolution", [0.3, 1, 4])
def test_batches_find_as_good_a_partition_as_turns_and_repeat(weights, resolution):
    def quality(groups):
        chance = np.square(np.bincount(groups, weights.sum(axis=1)) / weights.sum()).sum()
        return modularity(weights, groups) + (1 - resolution) * chance

    in_turn, found, again = (
        Leiden(weights, device).partition(resolution, np.random.SeedSequence(0), 2) for device in (None, GPU, GPU)
    )
    assert quality(found) > quality(in_turn) - 0.01
    assert np.array_equal(found, again)


def test_refined_parts_are_connected_and_stay_within_their_groups(weights):
    graph = in_batches.InBatches.of(InTurn.of(weights), GPU)
    groups = np.random.default_rng(0).integers(4, size=weights.shape[0]).astype(INDEX)
    parts = graph.refined(1 / weights.sum(), groups, seeded())
    n_parts = renumber(parts)
    inner = with_values(weights, parts[entry_rows(weights)] == parts[weights.indices]).copy()
    inner.eliminate_zeros()
    assert n_parts == csgraph.connected_components(inner)[0] == len(set(zip(parts, groups, strict=True)))
    assert n_parts < len(parts) / 2


@pytest.mark.parametrize("n_parts", [1, 7, 300])
def test_merging_gives_the_graph_that_the_cpu_gives(weights, n_parts):
    def dense(graph):
        starts, columns, values, strengths = (
            np.array(array.tolist()) for array in (graph.starts, graph.columns, graph.weights, graph.strengths)
        )
        return np.c_[sparse.csr_array((values, columns.astype(int), starts), (n_parts, n_parts)).toarray(), strengths]

    parts, on_cpu = np.arange(weights.shape[0], dtype=INDEX) % n_parts, InTurn.of(weights)
    merged = in_batches.InBatches.of(on_cpu, GPU).merged(parts, n_parts)
    np.testing.assert_allclose(dense(merged), dense(on_cpu.merged(parts, n_parts)), rtol=1e-4)
    assert isinstance(merged, InTurn) == (n_parts < 300)


def test_sums_on_the_grid_do_not_depend_on_their_order_and_lose_no_edge():
    values = torch.tensor(np.random.default_rng(0).lognormal(0, 12, 5000))
    terms = in_batches._on_a_grid(values)
    assert sum(terms.tolist()) == sum(terms.tolist()[::-1]) == pytest.approx(values.sum().item())
    assert (terms > 0).all()


def test_the_gpus_kernel_makes_the_choices_of_the_cpus(monkeypatch):
    choice_gpu = pytest.importorskip("engine.numerics.leiden.choice_gpu")
    expected = checks._choices(torch.device("cpu"))
    monkeypatch.setattr(choice_cpu, "choose", choice_gpu.choose)
    assert torch.equal(checks._choices(GPU).cpu(), expected)
    assert len(expected.unique()) > 10


COMPILE = """
from engine.numerics.leiden.choice_gpu import _choose

kinds = dict.fromkeys(["starts", "columns", "labels", "fences", "best"], "*i32")
build(_choose, kinds | {"nodes": "*i64", "strengths": "*fp64", "volumes": "*fp64", "penalty": "fp32"}, {}, 1)
"""


def test_the_gpus_kernel_compiles_for_an_h100():
    assert compiles_for_an_h100(COMPILE)


def test_a_whole_run_in_batches_finds_the_planted_clusters_and_their_number(monkeypatch):
    monkeypatch.setattr(survey, "device_for", lambda weights, device: GPU)
    result = engine.cluster(planted([60, 50, 40, 30]), epochs=2, device=GPU.type)
    assert (result.k, result.scores["ami"]) == (4, pytest.approx(1))
