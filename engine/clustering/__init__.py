"""Clustering a graph by any method, and the evidence for trusting the result."""

from engine.clustering.pipeline import cluster, contract

__all__ = ["cluster", "contract"]
