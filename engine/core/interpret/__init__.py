"""What tables of edges and nodes mean: which columns are the ends, the weight and the label.

Files and other libraries' objects all pass through here, so all follow the same rules. It gives plain parts, and knows
nothing of `Graph` or of files.
"""
