"""The Contraction page's views."""
