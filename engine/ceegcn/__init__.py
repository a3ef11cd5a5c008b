"""CeeGCN: contraction, weight-aware entmax attention, fuzzy c-means and their training."""
