"""Many runs at once: comparisons, stability, the shuffle test, the paper's experiments and sweeps."""
