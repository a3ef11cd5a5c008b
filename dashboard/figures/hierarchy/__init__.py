"""Figures of coarse-graining."""
