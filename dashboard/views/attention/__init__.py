"""The Attention page's views."""
