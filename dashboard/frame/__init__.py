"""What every page stands on: access, the workspace, links, controls and background work."""
