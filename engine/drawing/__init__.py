"""What every picture needs, with no plotting library: positions, projections and colours."""
