"""The Clusters page's views."""
