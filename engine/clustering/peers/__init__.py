"""The methods that CeeGCN is held against."""
