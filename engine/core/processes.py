"""Starting a module of the engine in a process of its own."""

import os
import sys
from pathlib import Path


def python_command(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", module, *arguments]  # -P keeps the current folder off the path


def python_environment() -> dict[str, str]:
    """This process's, in which the engine is found where this copy of it lies."""
    path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(path)}
