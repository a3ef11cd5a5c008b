"""What everything else stands on: Graph, Result, settings, errors, progress and the cache."""
