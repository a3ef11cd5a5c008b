"""The Hierarchy page's views, and the controls that they share."""
