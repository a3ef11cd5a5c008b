"""The Library page's views."""
