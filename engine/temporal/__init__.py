"""Clusters through time: a graph is split into periods, each is clustered, and its clusters are followed."""
