"""A finished clustering, and reading it out again at another K."""
