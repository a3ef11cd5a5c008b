"""What is kept on disk: libraries of graphs with their runs and studies, a class's passes, and lessons."""
