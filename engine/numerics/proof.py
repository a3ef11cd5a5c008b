"""Trying a check on a GPU before it is trusted, and remembering the outcome for that card and those versions.

A check runs in a process of its own, since a bad kernel can abort its process or break its CUDA context for good.
"""

import contextlib
import importlib.metadata
import inspect
import os
import pkgutil
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import filelock
import platformdirs
import xxhash

from engine.core.processes import python_command, python_environment

Check = Callable[[str], None]  # takes a device's name, and raises if something is wrong there

MAX_SECONDS = 300
MAX_FAULT_SECONDS = 3600  # a fault may pass, as when another program has filled the card, so it is soon forgotten
MAX_FAULT_LENGTH = 200
LIBRARIES = ("torch", "triton", "triton-windows", "entmax", "numba")


class Mismatch(Exception):
    """The device computes, but not what it should."""


def versions() -> dict[str, str]:
    """Of all that a check's outcome depends on, beside the card."""
    found = {"Python": sys.version.split()[0]}
    for library in LIBRARIES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            found[library] = importlib.metadata.version(library)
    compiler = os.environ.get("CC") or shutil.which("gcc") or shutil.which("clang")  # where Triton looks
    return found | {"C compiler": compiler or "none"}


def remembered_fault(check: Check, device: str, card: str, afresh: bool = False) -> str:
    """Why `check` fails on the device, or "" if it passes."""
    source = b"".join(file.read_bytes() for file in sorted(Path(inspect.getfile(check)).parent.glob("*.py")))
    key = xxhash.xxh3_64_hexdigest(repr((check.__name__, device, card, versions())).encode() + source)
    record = platformdirs.user_cache_path("shoal", appauthor=False) / "gpu" / key
    fault = None
    with contextlib.suppress(OSError):  # with nowhere to write, each process checks for itself
        record.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(record.with_suffix(".lock")):  # workers that start together check once
            fault = None if afresh else _recalled(record)
            if fault is None:
                fault = fault_apart(check, device)
                record.write_text(fault or "passed", encoding="utf-8")
    return fault_apart(check, device) if fault is None else fault


def _recalled(record: Path) -> str | None:
    outcome = record.read_text(encoding="utf-8") if record.exists() else ""
    if outcome == "passed":
        return ""
    return outcome if outcome and time.time() - record.stat().st_mtime < MAX_FAULT_SECONDS else None


def fault_apart(check: Check, device: str) -> str:
    try:
        child = subprocess.run(
            python_command(__name__, f"{check.__module__}:{check.__name__}", device),
            env=python_environment() | {"PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"its check did not end within {MAX_SECONDS} s"
    if child.returncode:
        return f"its check crashed with status {child.returncode}"
    return child.stdout.decode(errors="replace").splitlines()[-1]  # libraries may have printed before it


def fault_here(check: Check, device: str) -> str:
    try:
        check(device)
    except Exception as error:
        return summary(error)
    return ""


def summary(error: BaseException) -> str:
    first_line = next(iter(str(error).strip().splitlines()), type(error).__name__)
    return first_line[:MAX_FAULT_LENGTH].rstrip(".")


if __name__ == "__main__":
    print("\n" + fault_here(pkgutil.resolve_name(sys.argv[1]), sys.argv[2]))
