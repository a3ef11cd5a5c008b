"""The Sweep page's views."""
