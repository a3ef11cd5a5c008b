"""The choice of a device, with a stand-in for a GPU that fails in each way."""

import types
import weakref

import pytest
import torch

import engine
from engine import warm_up
from engine.ceegcn import attention
from engine.cli import main
from engine.clustering.devices import automatic_device, prepare_device
from engine.numerics import gpu, proof
from engine.numerics.device import find_device, using
from engine.numerics.leiden import checks as leiden_checks
from engine.numerics.leiden.in_batches import InBatches
from engine.numerics.ownership import GpuElsewhere, this_process
from engine.partition.scan import scan
from tests.graphs import planted

CUDA = torch.device("cuda", 0)
NO_KERNELS = "CUDA error: no kernel image is available for execution on the device"
NO_COMPILER = "Failed to find C compiler"


@pytest.fixture
def card(monkeypatch, tmp_path):
    """torch sees one GPU. `faults` says which checks it fails, and `emptied` how often its cache was given back."""
    card = types.SimpleNamespace(name="Stand-in", major=9, minor=0, total_memory=8e9, faults={}, emptied=0)

    def empty_cache():
        card.emptied += 1

    answers = {
        "is_available": True,
        "device_count": 1,
        "current_device": 0,
        "get_device_name": card.name,
        "get_device_properties": card,
        "set_device": None,
        "synchronize": None,
    }
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer: answer)
    monkeypatch.setattr(torch.cuda, "empty_cache", empty_cache)
    monkeypatch.setattr(proof, "fault_apart", lambda check, device: card.faults.get(check.__name__, ""))
    monkeypatch.setattr(proof.platformdirs, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(gpu, "_has_triton", lambda: True)
    for name in ("worker", "has_context", "is_broken"):
        monkeypatch.setattr(this_process, name, getattr(this_process, name))
    gpu._known_fault.cache_clear()
    yield card
    gpu._known_fault.cache_clear()


def test_a_gpu_that_passes_is_used_with_its_kernels(card):
    assert (find_device("auto"), attention.default_path(CUDA), prepare_device("auto", True, 10)) == (CUDA, "gpu", [])
    assert "Stand-in" in automatic_device()


def test_a_card_that_torch_has_no_kernels_for_leaves_the_run_to_the_cpu(card):
    card.faults["torch_operations"] = NO_KERNELS
    graph = planted([20, 20])
    result, on_cpu = (engine.cluster(graph, 2, epochs=2, device=device) for device in ("auto", "cpu"))
    assert result.device == "cpu" and (result.embedding == on_cpu.embedding).all()
    assert NO_KERNELS in result.notes[-1] and on_cpu.notes == ()
    assert NO_KERNELS in warm_up.clustering()
    with pytest.raises(engine.InputError, match=NO_KERNELS):
        engine.cluster(graph, 2, device="cuda")


def test_without_a_c_compiler_the_gpu_takes_the_plain_path(card):
    card.faults["fused_kernels"] = NO_COMPILER
    assert (find_device("auto"), attention.default_path(CUDA)) == (CUDA, "plain")
    assert NO_COMPILER in prepare_device("auto", True, 10)[0]
    assert prepare_device("auto", False, 10) == []


def test_without_triton_the_gpu_takes_the_plain_path(card, monkeypatch):
    monkeypatch.setattr(gpu, "_has_triton", lambda: False)
    assert attention.default_path(CUDA) == "plain"
    assert "Triton is not installed" in automatic_device()


def test_leiden_takes_the_gpu_for_a_large_graph_once_its_kernel_has_passed(card, monkeypatch):
    large, small = planted([20, 20]).adjacency, planted([10, 10]).adjacency
    monkeypatch.setattr(leiden_checks, "MIN_ENTRIES", large.nnz)
    assert [leiden_checks.device_for(weights, CUDA) for weights in (large, small)] == [CUDA, None]
    card.faults["batched_leiden"] = "its partitions differ from the CPU's"
    gpu.fault_in(leiden_checks.batched_leiden, afresh=True)
    assert leiden_checks.device_for(large, CUDA) is None
    assert "its partitions differ" in prepare_device("auto", False, large.nnz / 2)[0]
    assert prepare_device("auto", True, small.nnz / 2) == []


def test_a_graph_too_large_for_the_card_is_scanned_on_the_cpu(card, monkeypatch):
    monkeypatch.setattr(leiden_checks, "MIN_ENTRIES", 0)
    card.total_memory = 1000
    assert leiden_checks.device_for(planted([20, 20]).adjacency, CUDA) is None


def test_running_out_of_memory_in_the_scan_keeps_no_graph(card, monkeypatch):
    graphs = []

    def exhaust(graph, *_):
        graphs.append(weakref.ref(graph))
        raise torch.OutOfMemoryError

    monkeypatch.setattr(InBatches, "merged", exhaust)
    with pytest.raises(engine.InputError, match="GPU ran out of memory") as refusal, using("auto"):
        scan((planted([20, 20]).adjacency,), 1, 0, torch.device("cpu"))
    assert refusal.value and graphs and not any(graph() for graph in graphs)


def fail(*_):
    raise RuntimeError("CUDA error: an illegal memory access was encountered\nFor debugging, ...")


def test_a_gpu_that_cannot_be_asked_its_name_is_passed_over(card, monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_device_name", fail)
    assert find_device("auto").type == "cpu"


def test_only_a_gpus_owner_takes_it_but_any_worker_stands_in_for_a_faulty_one(card):
    this_process.worker, this_process.has_context = 1, False
    with pytest.raises(GpuElsewhere):
        engine.cluster(planted([20, 20]))
    assert "Stand-in" in warm_up.clustering() and not this_process.has_context
    card.faults["torch_operations"] = NO_KERNELS
    gpu.fault_in(gpu.checks.torch_operations, afresh=True)
    assert find_device("auto").type == "cpu"


def test_running_out_of_memory_is_a_refusal_that_keeps_no_tensor(card):
    tensors = weakref.WeakSet()

    def exhaust():
        tensors.add(held := torch.ones(3))
        raise torch.OutOfMemoryError(len(held))

    with pytest.raises(engine.InputError, match="GPU ran out of memory") as refusal, using("auto"):
        exhaust()
    assert refusal.value and not tensors and card.emptied == 1
    with using("auto") as device:
        assert device == CUDA
    assert card.emptied == 2


def test_after_its_context_broke_a_process_uses_the_cpu(card, monkeypatch):
    with pytest.raises(RuntimeError), using("auto"):
        fail()
    assert not this_process.is_broken  # as it still answers
    monkeypatch.setattr(torch.cuda, "synchronize", fail)
    with pytest.raises(engine.InputError, match=r"stopped working \(CUDA error: an illegal"), using("auto"):
        fail()
    assert "stopped working" in engine.cluster(planted([20, 20]), 2, epochs=1).notes[-1]


def test_the_doctor_passes_a_sound_machine(capsys):
    assert main(["doctor", "--nodes", "240"]) == 0
    said = capsys.readouterr().out
    assert torch.__version__.partition("+")[0] in said and "cpu: a whole run" in said and "FAILED" not in said


def test_the_doctor_names_what_fails_and_what_is_used_instead(card, capsys):
    card.faults["torch_operations"] = NO_KERNELS
    assert main(["doctor", "--nodes", "240"]) == 1
    said = capsys.readouterr().out
    assert f"FAILED: {NO_KERNELS}" in said and "The CPU is used" in said and "Stand-in, capability 9.0" in said
