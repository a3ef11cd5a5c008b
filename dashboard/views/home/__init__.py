"""The Home page's views."""
