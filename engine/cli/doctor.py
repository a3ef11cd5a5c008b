"""`shoal doctor`: what Shoal computes on here and why, whether that gives right answers, and how quickly."""

import argparse
import platform

import numpy as np
import psutil
import torch

import engine
from engine.ceegcn.attention import checks as attention_checks
from engine.clustering.devices import automatic_device
from engine.core import cache
from engine.core.errors import InputError
from engine.numerics import checks, gpu, proof
from engine.numerics.device import find_device
from engine.numerics.leiden.checks import batched_leiden
from engine.numerics.threads import thread_count

CHECKS: dict[str, proof.Check] = {
    "torch's operations": checks.torch_operations,
    "fused attention": attention_checks.fused_kernels,
    "plain attention": attention_checks.plain_path,
    "batched Leiden": batched_leiden,
}
MAX_MODULARITY_GAP = 0.02  # devices draw different random numbers, so their clusters may differ a little


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit status is 1 if a check fails."
    parser.add_argument("--nodes", type=int, default=2000, help="Of the simulated graph that is timed. Default: 2000.")


def run(arguments: argparse.Namespace) -> None:
    graph = engine.example_graph("planted", nodes=arguments.nodes)
    _section("Versions", {"shoal": engine.__version__, **proof.versions(), "CUDA": torch.version.cuda or "none"})
    _section("Devices", _devices())

    print("Outputs and gradients against the CPU's, and whether they repeat", flush=True)
    faults = [_verdict(f"cpu: {name}", proof.fault_here(check, "cpu")) for name, check in CHECKS.items()]
    if torch.cuda.is_available():
        faults += [_verdict(f"cuda: {name}", gpu.fault_in(check, afresh=True)) for name, check in CHECKS.items()]
    print(f"Path\n  {automatic_device()}")

    print(f"CeeGCN on a simulated graph of {graph.n_nodes:,} nodes and {graph.n_edges:,} edges", flush=True)
    devices = dict.fromkeys(["cpu", find_device("auto").type])
    runs = {device: [_run_afresh(graph, device) for _ in range(2)] for device in devices}
    for device, (first, second) in runs.items():
        _line(device, f"{second.seconds:.2f} s, after a first run of {first.seconds:.2f} s")
        faults.append(_verdict(f"{device}: a whole run", _run_fault(first, second, runs["cpu"][0])))
    if any(faults):
        raise InputError(f"{sum(map(bool, faults))} of {len(faults)} checks failed.")


def _devices() -> dict[str, str]:
    found = {"cpu": f"{platform.machine()}, threads: {thread_count()}, {psutil.virtual_memory().total / 1e9:.0f} GB"}
    for number in range(torch.cuda.device_count() if torch.cuda.is_available() else 0):
        card = torch.cuda.get_device_properties(number)
        found[f"cuda:{number}"] = f"{card.name}, capability {card.major}.{card.minor}, {card.total_memory / 1e9:.0f} GB"
    return found


def _run_afresh(graph: engine.Graph, device: str) -> engine.Result:
    cache.clear()
    return engine.cluster(graph, device=device)  # type: ignore[arg-type]


def _run_fault(first: engine.Result, second: engine.Result, on_cpu: engine.Result) -> str:
    if first.fingerprint != second.fingerprint or not np.array_equal(first.confidence, second.confidence):
        return "the same seed gave another result"
    own, wanted = first.scores["modularity"], on_cpu.scores["modularity"]
    return f"modularity is {own:.3f}, and {wanted:.3f} on the CPU" if wanted - own > MAX_MODULARITY_GAP else ""


def _section(title: str, facts: dict[str, str]) -> None:
    print(title)
    for name, value in facts.items():
        _line(name, value)


def _verdict(name: str, fault: str) -> str:
    _line(name, f"FAILED: {fault}" if fault else "passed")
    return fault


def _line(name: str, value: str) -> None:
    print(f"  {name:<26}{value}", flush=True)
