"""The Lessons page's views."""
