"""Graph formats that are not tables."""
