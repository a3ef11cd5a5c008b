"""The Compare page's views."""
