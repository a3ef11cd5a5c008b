"""Triton's kernels run on a GPU where there is one, and else under its interpreter. Import this before them."""

import os
import subprocess
import sys

import pytest
import torch

GPU = torch.device("cuda" if torch.cuda.is_available() else "cpu")
if GPU.type == "cpu":
    os.environ["TRITON_INTERPRET"] = "1"  # read when a kernel is defined

COMPILER = """
import triton
from triton.backends.compiler import GPUTarget

def build(kernel, kinds, constants, warps):
    signature = {name: "constexpr" if name in constants else kinds.get(name, "*fp32") for name in kernel.arg_names}
    source = triton.compiler.ASTSource(kernel, signature, constants)
    assert triton.compile(source, GPUTarget("cuda", 90, 32), {"num_warps": warps}).asm["cubin"]
"""


def compiles_for_an_h100(script):
    """`script` calls `build`. The interpreter accepts code that the compiler refuses, and compiling needs no GPU."""
    pytest.importorskip("triton")
    child = subprocess.run([sys.executable, "-c", COMPILER + script], env=os.environ | {"TRITON_INTERPRET": "0"})
    return child.returncode == 0
