"""Timings and quality tables. Run each from the repository root, as in `python -m benchmarks.speed`."""
