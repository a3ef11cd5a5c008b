"""Tables in files: their dialect, their cells, and their reading as edge lists, matrices and node tables."""
