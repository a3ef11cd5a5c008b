"""What everything else stands on: Graph, settings, errors, progress and the cache."""
