"""The graphs that come with Shoal: classic, random and simulated ones."""
