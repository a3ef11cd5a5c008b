import os

import pytest
import torch

from engine.ceegcn.attention import checks as attention_checks
from engine.ceegcn.attention import cpu
from engine.cli.doctor import CHECKS
from engine.numerics import proof
from tests.devices import stand_ins


@pytest.mark.parametrize(
    ("check", "fault"),
    [
        (stand_ins.passing, ""),
        (stand_ins.without_kernels, "CUDA error: no kernel image is available for execution on the device"),
        (stand_ins.aborting, "its check crashed with status 134"),
    ],
)
def test_a_check_fails_in_a_process_of_its_own(check, fault):
    assert proof.fault_apart(check, "cuda:0") == fault


def test_a_check_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(proof, "MAX_SECONDS", 0.2)
    assert "did not end" in proof.fault_apart(stand_ins.hanging, "cuda:0")


@pytest.fixture
def tried(monkeypatch, tmp_path):
    tried = []
    monkeypatch.setattr(proof.platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr(proof, "fault_apart", lambda *asked: tried.append(asked) or proof.fault_here(*asked))
    return tried


def test_an_outcome_is_remembered_for_one_card_and_its_versions(tried, monkeypatch):
    def tries(card, afresh=False):
        assert proof.remembered_fault(stand_ins.passing, "cuda:0", card, afresh) == ""
        return len(tried)

    assert [tries("A"), tries("A"), tries("B"), tries("A", afresh=True)] == [1, 1, 2, 3]
    monkeypatch.setenv("CC", "another compiler")
    assert tries("A") == 4


def test_a_fault_is_forgotten_in_time_and_a_pass_is_not(tried, tmp_path):
    def ask():
        return [
            proof.remembered_fault(check, "cuda:0", "A") for check in (stand_ins.passing, stand_ins.without_kernels)
        ]

    assert ask() == ask() and len(tried) == 2
    for record in (tmp_path / "cache" / "gpu").iterdir():
        os.utime(record, (0, 0))
    ask()
    assert [check for check, _ in tried[2:]] == [stand_ins.without_kernels]


def test_a_check_needs_no_place_to_write(tried, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder would be")
    assert "no kernel image" in proof.remembered_fault(stand_ins.without_kernels, "cuda:0", "A")


@pytest.mark.parametrize(
    ("kernel", "error", "fault"),
    [
        ("forward", lambda: 0.1, "its outputs differ from the CPU's"),
        ("forward", lambda: torch.nan, "its outputs differ from the CPU's"),
        ("backward_scores", lambda: 0.1, "its key gradients differ from the CPU's"),
        ("backward_inputs", iter([0, 1e-5]).__next__, "its value gradients do not repeat"),
    ],
)
def test_a_wrong_or_unsteady_kernel_is_caught(kernel, error, fault, monkeypatch):
    sound = getattr(cpu, kernel)

    def faulty(*arguments):
        sound(*arguments)
        arguments[-1].add_(error())

    monkeypatch.setattr(cpu, kernel, faulty)
    assert proof.fault_here(attention_checks.fused_kernels, "cpu") == fault


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
@pytest.mark.parametrize("check", CHECKS.values(), ids=CHECKS)
def test_a_real_gpu_passes(check):
    assert proof.fault_apart(check, "cuda:0") == ""
