import subprocess
import sys

KERNEL = """
from engine.numerics.compiling import compiled
from demo.inlined import scaled

@compiled()
def kernel(x):
    return scaled(x)
"""
INLINED = """
import numba
from demo import shape

@numba.njit
def scaled(x):
    return shape.FACTOR * x
"""
CALL = "from demo.kernel import kernel; print(kernel(1), len(kernel.stats.cache_hits))"


def test_a_kernel_is_compiled_anew_only_when_a_file_that_it_builds_in_changes(tmp_path):
    package = tmp_path / "demo"
    package.mkdir()
    (package / "kernel.py").write_text(KERNEL)
    (package / "inlined.py").write_text(INLINED)

    def answer_and_cache_hits(factor):
        (package / "shape.py").write_text(f"FACTOR = {factor}")
        return subprocess.check_output([sys.executable, "-B", "-c", CALL], cwd=tmp_path, text=True).split()

    assert [answer_and_cache_hits(factor) for factor in (2, 2, 3)] == [["2", "0"], ["2", "1"], ["3", "0"]]
