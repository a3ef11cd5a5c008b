import numpy as np
import pytest
import torch
from entmax import entmax15, sparsemax
from scipy import sparse

from engine.ceegcn.attention import Neighbourhoods, attend, checks, plain
from engine.ceegcn.model import VanillaLayer
from engine.ceegcn.settings import CeeGCNSettings
from tests.kernels import GPU, compiles_for_an_h100

CPU = torch.device("cpu")


@pytest.fixture(params=["cpu", "gpu"])
def path(request):
    if request.param == "gpu":
        pytest.importorskip("triton")
    return request.param


def looped_graph(nodes, density, seed=0):
    """Node 0 is a hub, and the last node is alone."""
    links = np.random.default_rng(seed).random((nodes, nodes)) < density
    links[0] = True
    links[-1] = links[:, -1] = False
    return sparse.csr_array(links | links.T | np.eye(nodes, dtype=bool))


def run(path, looped, alpha, heads=8, width=32, spread=0.6):
    """Outputs and gradients. The plain path runs in double precision, as the oracle."""
    device, dtype = GPU if path == "gpu" else CPU, torch.float64 if path == "plain" else torch.float32
    random, nodes = np.random.default_rng(1), looped.shape[0]
    hoods = Neighbourhoods.of(looped, random.normal(size=looped.nnz) * spread, device)
    keys, values, d_mixed = (
        torch.tensor(array.astype(np.float32), dtype=dtype, device=device, requires_grad=True)
        for array in (
            random.normal(size=(nodes, 8, heads)) * spread,
            random.normal(size=(nodes, width)),
            random.normal(size=(nodes, heads, width)),
        )
    )
    mixed, attention = attend(keys, values, hoods, alpha, path)
    mixed.backward(d_mixed)
    return [tensor.detach().cpu().float() for tensor in (mixed, attention, keys.grad, values.grad)]


def assert_same(found, expected):
    for ours, oracle in zip(found, expected, strict=True):
        torch.testing.assert_close(ours, oracle, rtol=1e-4, atol=2e-5 * max(1, oracle.abs().max().item()))


@pytest.mark.parametrize("alpha", [1.0, 1.0001, 1.01, 1.2, 1.55, 1.9, 2.0])
def test_fused_outputs_and_gradients_equal_the_plain_path(path, alpha):
    looped = looped_graph(*((300, 0.05) if path == "cpu" else (20, 0.05)))
    assert_same(run(path, looped, alpha), run("plain", looped, alpha))


@pytest.mark.parametrize(("heads", "width"), [(1, 32), (3, 64), (11, 96)])
def test_any_number_of_heads_and_wider_values(path, heads, width):
    looped = looped_graph(7, 0.3)
    assert_same(run(path, looped, 1.55, heads, width), run("plain", looped, 1.55, heads, width))


@pytest.mark.parametrize("alpha", [1.0, 1.55, 2.0])
def test_scores_far_apart_stay_finite(path, alpha):
    looped = looped_graph(8, 0.5)
    assert_same(run(path, looped, alpha, spread=4.0), run("plain", looped, alpha, spread=4.0))


def test_gpu_rows_longer_than_a_tile(monkeypatch):
    gpu = pytest.importorskip("engine.ceegcn.attention.gpu")
    monkeypatch.setattr(gpu, "TILES", {4: (2, 2, 1), 2**31 - 1: (8, 4, 1)})
    looped = looped_graph(22, 0.04)
    assert_same(run("gpu", looped, 1.55), run("plain", looped, 1.55))


def test_the_check_reaches_each_tile_of_the_gpu_kernels():
    tiles = list(pytest.importorskip("engine.ceegcn.attention.gpu").TILES)
    sizes = [4, *(degree + 1 for degree in checks.HUB_DEGREES)]
    assert sorted(min(tile for tile in tiles if tile >= size) for size in sizes) == tiles


def star(leaves):
    spokes = sparse.csr_array((np.ones(leaves), (np.zeros(leaves), np.arange(1, leaves + 1))), (leaves + 1,) * 2)
    return spokes + spokes.T + sparse.eye_array(leaves + 1)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize(
    ("alpha", "exact"), [(1.0, lambda scores, dim: scores.softmax(dim)), (1.5, entmax15), (2.0, sparsemax)]
)
def test_a_hub_of_a_million_matches_the_exact_solutions(device, alpha, exact):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("no GPU")
    looped = star(1_000_000)
    nodes = looped.shape[0]
    hoods = Neighbourhoods.of(looped, np.random.default_rng(0).normal(size=looped.nnz) * 0.01, torch.device(device))
    keys, values = torch.zeros(nodes, 8, 8, device=device), torch.zeros(nodes, 32, device=device)
    attention = attend(keys, values, hoods, alpha)[1][:nodes, 0]
    assert (attention - exact(hoods.bias[:nodes].double(), 0)).abs().sum() < 1e-4


def test_attention_is_sparser_as_alpha_rises():
    looped = looped_graph(100, 0.2)
    zeroed = [(run("cpu", looped, alpha)[1] == 0).float().mean() for alpha in (1.0, 1.3, 1.6, 2.0)]
    assert zeroed[0] == 0
    assert np.all(np.diff(zeroed) > 0)


def test_the_plain_paths_gradient_matches_finite_differences():
    looped = looped_graph(6, 0.4)
    hoods = Neighbourhoods.of(looped, np.zeros(looped.nnz), CPU)
    keys, values = (
        torch.tensor(np.random.default_rng(0).normal(size=size) / 2, requires_grad=True) for size in [(6, 8, 1), (6, 2)]
    )
    assert torch.autograd.gradcheck(lambda k, v: attend(k, v, hoods, 1.55, "plain")[0], (keys, values), fast_mode=True)


def test_the_plain_path_does_not_pad_every_row_to_the_hub():
    looped = star(50_000)  # padded, its scores would take 80 GB
    hoods = Neighbourhoods.of(looped, np.zeros(looped.nnz), CPU)
    attention = attend(torch.zeros(50_001, 8, 8), torch.zeros(50_001, 1), hoods, 1.5, "plain")[1]
    assert attention[0, 0] == pytest.approx(1 / 50_001, rel=1e-3)


@pytest.mark.parametrize("alpha", [1.0, 1.55])
def test_the_plain_path_gives_the_same_in_small_blocks(alpha, monkeypatch):
    looped = looped_graph(40, 0.1)
    whole = run("plain", looped, alpha)
    monkeypatch.setattr(plain, "MAX_BLOCK_ENTRIES", 32)
    assert_same(run("plain", looped, alpha), whole)


def test_the_plain_path_keeps_nothing_for_each_entry_until_its_gradient():
    looped, kept = looped_graph(60, 0.5), []
    hoods = Neighbourhoods.of(looped, np.zeros(looped.nnz), CPU)
    keys, values = torch.ones(60, 8, 8, requires_grad=True), torch.ones(60, 32)
    with torch.autograd.graph.saved_tensors_hooks(lambda tensor: kept.append(tensor.numel()), lambda _: None):
        attend(keys, values, hoods, 1.55, "plain")
    assert sum(kept) == keys.numel() + values.numel()


def test_the_ablations_layer_is_gatconv():
    looped, random = looped_graph(30, 0.2), torch.Generator().manual_seed(0)
    hoods = Neighbourhoods.of(looped, np.ones(looped.nnz), CPU)
    layer, h = VanillaLayer(32, CeeGCNSettings(heads=3), random), torch.randn(30, 32, generator=random)
    ours = layer(h.requires_grad_(), hoods)
    theirs, (_, attention) = layer.gat(
        h, torch.stack([hoods.columns.long(), hoods.rows]), return_attention_weights=True
    )
    outputs = ours.embedding, torch.nn.functional.elu(theirs)
    assert_same([ours.embedding, ours.heads], [outputs[1], attention])
    assert_same(*(torch.autograd.grad(output.square().sum(), [h, *layer.parameters()]) for output in outputs))


COMPILE = """
from engine.ceegcn.attention import gpu

kinds = {"rows": "*i64", "starts": "*i32", "columns": "*i32", "reverse": "*i32", "a": "fp32"}
for kernel in (gpu._forward, gpu._backward_scores, gpu._backward_inputs):
    for long, short, warps in gpu.TILES.values():
        build(kernel, kinds, {"WIDTH": 64, "LONG": long, "SHORT": short}, warps)
"""


def test_gpu_kernels_compile_for_an_h100():
    assert compiles_for_an_h100(COMPILE)
